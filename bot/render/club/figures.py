"""Wording that leaderboards, stats and history share: wins and losses, best hands, short names."""

import unicodedata
from itertools import accumulate

from bot.render.words import cards_text, counted, isolated, literal, one_line
from engine.cards import from_codes
from engine.tally import Tally

FIRST_GAME = "Try `/cribbage @friend` or `/practice`."
SERVERS_APART = "-# Games played in a server are kept in that server."

# Unicode's categories for combining marks and for invisible formatting characters.
_ZERO_WIDTH_CATEGORIES = ("Mn", "Me", "Cf")
# Unicode's "wide" and "full-width" classes, which hold Chinese characters and most emojis.
_DOUBLE_WIDTH_CLASSES = ("W", "F")
_WIDE_ASCII = "MWmw@"


def wins_and_losses(tally: Tally) -> str:
    """Return a record such as "3 wins, 1 loss"."""
    return f"{counted(tally.wins, 'win')}, {counted(tally.losses, 'loss', 'losses')}"


def best_cards(tally: Tally) -> str | None:
    """Return the cards of the best hand and then its starter, or None if there is no such hand."""
    if not tally.best_cards:
        return None
    *cards, starter = from_codes(tally.best_cards)
    return f"{cards_text(cards)} + {starter}"


def short_name(name: str, max_width: int) -> str:
    """Return a name that is escaped for a message, and cut to the width of so many letters."""
    name = one_line(name)
    # The width of the first character, of the first two, and so on.
    widths = list(accumulate(_width(character) for character in name))
    if widths[-1] <= max_width:
        return literal(name)
    # A start that fills the whole width would leave no room for the ellipsis.
    fitting = sum(1 for width in widths if width < max_width)
    return literal(_cut(name, fitting))


def menu_name(name: str, max_length: int) -> str:
    """Return a name for a menu's option, cut to so many characters before direction marks.

    It is not escaped, because a menu has no formatting.
    """
    name = one_line(name)
    if len(name) > max_length:
        name = _cut(name, max_length - 1)
    return isolated(name)


def _cut(name: str, length: int) -> str:
    """Return the first `length` characters of a name, and an ellipsis."""
    return f"{name[:length].rstrip()}…"


def _width(character: str) -> float:
    """Estimate a character's width on screen, where an ordinary small letter is 1."""
    if unicodedata.category(character) in _ZERO_WIDTH_CATEGORIES:
        return 0
    if unicodedata.east_asian_width(character) in _DOUBLE_WIDTH_CLASSES:
        return 2
    if character in _WIDE_ASCII:
        return 1.6
    return 1.25 if character.isupper() else 1
