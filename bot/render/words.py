"""Small pieces of wording that all messages share, and the escaping of text that people typed."""

import re
import string
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise

from bot.model.pace import DAY, HOUR, MINUTE
from bot.model.terms import Terms
from engine.cards import Card
from engine.feats import COMEBACK, Feat

# After a suit sign this asks for the text form, which takes the text's colour on any theme.
AS_TEXT = "\N{VARIATION SELECTOR-15}"
# The direction of the text between these two has no effect on the text around them.
START_ISOLATE = "\N{FIRST STRONG ISOLATE}"
END_ISOLATE = "\N{POP DIRECTIONAL ISOLATE}"

_LEFT_TO_RIGHT_MARK = "\N{LEFT-TO-RIGHT MARK}"
_ZERO_WIDTH_SPACE = "\N{ZERO WIDTH SPACE}"
# Some scripts and emojis need these in order to be drawn correctly.
_JOINERS = "\N{ZERO WIDTH NON-JOINER}\N{ZERO WIDTH JOINER}"
# Letters and signs with no ink: the Hangul fillers and the blank Braille pattern.
_BLANKS = "\u115f\u1160\u3164\uffa0\u2800"

# The first letters of Unicode's categories for controls, separators and combining marks.
_INKLESS_CATEGORIES = "CZM"
# Unicode's categories for control characters and for invisible formatting characters.
_CONTROL_CATEGORIES = ("Cc", "Cf")
# Unicode's direction classes for Hebrew and the like, Arabic letters, and Arabic digits.
_RIGHT_TO_LEFT_CLASSES = ("R", "AL", "AN")

# What Markdown reads as formatting: the first group anywhere, and the second at the start.
_MARKDOWN_SIGN = re.compile(r"[\\*_~`|\[\]]|^[-#>+]")
# A name such as "1. Bob" would start a numbered list.
_LIST_NUMBER = re.compile(r"^(\d+)\.(?= |$)")
# What a mention, an emoji or a link is recognised by.
_MENTION_OR_LINK_SIGN = re.compile("[@<:/]")
_SUIT_SIGN = re.compile("[♣♦♥♠]")

# By place.
MEDALS = {1: "🥇", 2: "🥈", 3: "🥉"}

FEATS = {
    Feat.TWENTY_NINE: "a perfect 29",
    Feat.TWENTY_EIGHT: "a 28 hand",
    Feat.TWENTY_FOUR: "a 24 hand",
    Feat.FOUR_OF_A_KIND: "four of a kind in the play",
    Feat.DOUBLE_SKUNK: "a double skunk",
    Feat.COMEBACK: f"a win from {COMEBACK} behind",
}

_ZERO_TO_TWENTY = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen twenty"
)
_UNITS = ((DAY, "day"), (HOUR, "hour"), (MINUTE, "minute"), (1, "second"))
# A time is rounded to one unit if that changes it by no more than this, so 58 minutes is "1 hour".
_CLOSE_ENOUGH = 0.05


def visible(text: str) -> bool:
    """Return whether the text has at least one character that can be seen."""
    return any(
        unicodedata.category(character)[0] not in _INKLESS_CATEGORIES and character not in _BLANKS
        for character in text
    )


def without_control_characters(text: str, *, keep: str = "") -> str:
    """Return the text without control or invisible formatting characters, except those in `keep`.

    That removes line feeds, and the marks that reverse the text after them.
    """
    return "".join(
        character
        for character in text
        if unicodedata.category(character) not in _CONTROL_CATEGORIES or character in keep
    )


def has_right_to_left(text: str) -> bool:
    """Return whether any of the text is in a script that is written from right to left."""
    return any(unicodedata.bidirectional(character) in _RIGHT_TO_LEFT_CLASSES for character in text)


def one_line(text: str) -> str:
    """Return someone's text on one line, with single spaces and no control characters.

    Text in which nothing can be seen becomes "Unnamed".
    """
    if not visible(text):
        return "Unnamed"
    words = without_control_characters(text, keep=_JOINERS + string.whitespace).split()
    return " ".join(words)


def isolated(text: str) -> str:
    """Return the text inside invisible direction marks, if any of it runs from right to left.

    Without them, such text would trade places with the numbers beside it.
    """
    if not has_right_to_left(text):
        return text
    # Some Discord apps ignore the isolate, and the left-to-right mark does the same job in those.
    return f"{_LEFT_TO_RIGHT_MARK}{START_ISOLATE}{text}{END_ISOLATE}{_LEFT_TO_RIGHT_MARK}"


@lru_cache(maxsize=1024)
def literal(text: str) -> str:
    """Return someone's text, such as a name, escaped so that it is safe to put in a message.

    It can then not format, mention, link, reorder the text around it, or be taken for a card.
    """
    text = one_line(text)
    # In each replacement, \g<0> stands for the sign that was found.
    text = _MARKDOWN_SIGN.sub(r"\\\g<0>", text)
    text = _LIST_NUMBER.sub(r"\1\\.", text)
    text = _MENTION_OR_LINK_SIGN.sub(rf"\g<0>{_ZERO_WIDTH_SPACE}", text)
    text = _SUIT_SIGN.sub(rf"\g<0>{AS_TEXT}", text)
    return isolated(text)


def discord_length(text: str) -> int:
    """Return the text's length as Discord counts it: in UTF-16, where most emojis count as two."""
    return len(text.encode("utf-16-le")) // 2


def cards_text(cards: Iterable[Card]) -> str:
    """Return the cards as text, with spaces between them: "5♥ J♦"."""
    return " ".join(map(str, cards))


def hand_line(cards: Iterable[Card], starter: Card | None, total: int | str) -> str:
    """Return a hand, the starter and their points: "5♥ 5♣ 5♠ J♦ + 5♦ = **29**"."""
    return f"{cards_text(cards)} + {starter} = **{total}**"


def spelled(number: int) -> str:
    """Return a number in words. It works up to twenty-nine, which is as high as a hand goes."""
    words = _ZERO_TO_TWENTY.split()
    return words[number] if number <= 20 else f"twenty-{words[number - 20]}"


def counted(number: int, thing: str, things: str | None = None) -> str:
    """Return a number with its noun: "1 win", "2 wins". `things` is an irregular plural."""
    plural = things or f"{thing}s"
    noun = thing if number == 1 else plural
    return f"{number:,} {noun}"


def listed(items: Sequence[str]) -> str:
    """Join the items as a sentence would: "Ann, Bob and Cy"."""
    if not items:
        return ""
    all_but_last = ", ".join(items[:-1])
    return " and ".join(part for part in (all_but_last, items[-1]) if part)


def dotted(*parts: str | None) -> str:
    """Join the parts with " · ", leaving out any that is None or empty."""
    return " · ".join([part for part in parts if part])


def sentence(text: str) -> str:
    """Return the text with a capital first letter, and the rest unchanged."""
    return text[:1].upper() + text[1:]


def duration(seconds: float) -> str:
    """Return a length of time: "3 hours", or "1 day and 12 hours" if one unit would mislead."""
    for (unit, name), (smaller, smaller_name) in pairwise(_UNITS):
        whole = round(seconds / unit)
        if whole and abs(seconds - whole * unit) <= _CLOSE_ENOUGH * seconds:
            return counted(whole, name)
        if seconds > unit:
            whole, rest = divmod(round(seconds / smaller), unit // smaller)
            return f"{counted(whole, name)} and {counted(rest, smaller_name)}"
    return counted(max(1, round(seconds)), "second")


def terms_line(terms: Terms, *, practice: bool = False) -> str:
    """Return one line that lists what a game is played under: its length, house rules and pace."""
    parts = [f"First to {terms.rules.length}"]
    if terms.best_of > 1:
        parts.append(f"best of {terms.best_of}")
    if terms.rules.muggins:
        parts.append("muggins")
    if practice:
        parts.append("practice, no clock")
    else:
        parts.append("rated" if terms.rated else "unrated")
        parts.append(f"{terms.pace.value} pace, {duration(terms.pace.timing.move.limit)} a move")
    if terms.coach:
        parts.append("with a coach")
    if terms.thread:
        parts.append("in a thread")
    return dotted(*parts)
