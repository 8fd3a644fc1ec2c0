"""Names an event's players: it tells namesakes apart, and cuts names to fit a message or a line."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from bot.model.event import Event
from bot.render.names import Namer
from bot.render.words import counted, discord_length, isolated, listed, literal, one_line

# The 4,000 characters that a message holds, less some for its heading and its small print.
_MOST_CHARACTERS = 3700
# The longest name that Discord allows.
_WHOLE_NAME_LENGTH = 32
# The lengths that `fit_names` cuts names to, in turn: in the usual wording, and then in the terse.
_USUAL_NAME_LENGTHS = (_WHOLE_NAME_LENGTH, 20)
_TERSE_NAME_LENGTHS = (_WHOLE_NAME_LENGTH, 20, 16, 12, 8, 4)
# A button's label holds 80 characters, where an emoji counts as two. This leaves room for a word.
_MOST_IN_A_LABEL = 60
# Shared places can give an event any number of winners, so a sentence names only this many.
_MOST_LISTED = 8


class _Name(NamedTuple):
    """A player's name, and what follows it however short it is cut: " (2)", or nothing."""

    text: str
    suffix: str

    def cut(self, max_length: int) -> str:
        """Return the name with its suffix. One of over `max_length` characters ends in "…"."""
        if len(self.text) <= max_length:
            return self.text + self.suffix
        return f"{self.text[: max_length - 1].rstrip()}…{self.suffix}"

    def length_within(self, pixels: float) -> int:
        """Return the greatest length to cut the name to, so that it is no wider than this."""
        if width(self.text + self.suffix) <= pixels:
            return len(self.text)
        room = pixels - width(f"…{self.suffix}")
        widths = accumulate(map(_character_width, self.text))
        return len([each for each in widths if each <= room]) + 1


def plain_names(event: Event) -> dict[int, str]:
    """Return each player's name, by player id and not escaped. A namesake is "Sam (2)"."""
    return {each: name.cut(_WHOLE_NAME_LENGTH) for each, name in _names(event).items()}


def has_namesake(event: Event, player_id: int) -> bool:
    """Return whether another of an event's players has the same name."""
    return bool(_names(event)[player_id].suffix)


def labels(event: Event) -> dict[int, str]:
    """Return each player's name for a button or a menu, which have no formatting to escape."""
    found = {}
    for player_id, name in _names(event).items():
        too_long = discord_length(name.text) > _MOST_IN_A_LABEL
        found[player_id] = isolated(name.cut(_MOST_IN_A_LABEL // 2 if too_long else len(name.text)))
    return found


def namer(event: Event, max_length: int = _WHOLE_NAME_LENGTH) -> Namer:
    """Return a function from a player's id to their name, cut to `max_length` and escaped."""
    names = _names(event)
    return lambda player_id: literal(names[player_id].cut(max_length))


def bold_names(event: Event, player_ids: Sequence[int]) -> str:
    """Return the players' names in bold, as a sentence lists them. A long list is cut short."""
    name = namer(event)
    names = [f"**{name(player_id)}**" for player_id in player_ids[:_MOST_LISTED]]
    if others := len(player_ids) - len(names):
        names.append(counted(others, "other"))
    return listed(names)


def narrow_namer(event: Event, room: dict[int, float], max_length: int) -> Namer:
    """Return a `namer` that also cuts each name to the pixels that `room` gives for its player.

    A name that would then read the same as another is not cut for width.
    """
    names = _names(event)
    narrow = {
        player_id: name.cut(min(max_length, name.length_within(room[player_id])))
        for player_id, name in names.items()
    }
    uses = Counter(narrow.values())
    for player_id, text in narrow.items():
        if uses[text] > 1:
            narrow[player_id] = names[player_id].cut(max_length)
    return lambda player_id: literal(narrow[player_id])


def fit_names(event: Event, write: Callable[[Namer], str], room: int = _MOST_CHARACTERS) -> str:
    """Return the text that `write` makes, with the players' names cut until it fits a message.

    `write` is given a function that names a player. `room` is for a smaller message.
    """
    return fit(lambda max_length, _terse: write(namer(event, max_length)), room)


def fit(write: Callable[[int, bool], str], room: int = _MOST_CHARACTERS) -> str:
    """Return the first text from `write` that fits a message, or else its last.

    `write` is given the length to cut names to, and whether to use fewer words. It is asked for
    fewer words before any name is cut very short.
    """
    attempts = [(max_length, False) for max_length in _USUAL_NAME_LENGTHS]
    attempts += [(max_length, True) for max_length in _TERSE_NAME_LENGTHS]
    for max_length, terse in attempts:
        text = write(max_length, terse)
        if discord_length(text) <= room:
            break
    return text


def fits(text: str) -> bool:
    """Return whether a text leaves room in a message for a heading and some small print."""
    return discord_length(text) <= _MOST_CHARACTERS


def width(text: str) -> float:
    """Estimate how many pixels wide a text is in a message. It errs on the wide side."""
    return sum(_character_width(character) for character in text)


@lru_cache(maxsize=1024)
def _character_width(character: str) -> float:
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):  # accents and joiners
        return 0
    if unicodedata.category(character) == "So":  # emojis
        return 22
    if unicodedata.east_asian_width(character) in ("W", "F") or character in "mwMW@%…":
        return 16
    if character in " \N{NO-BREAK SPACE}·.,:;'!|ijl":
        return 4.3
    if character in "()-frtIJ":
        return 6
    return 11.5 if character.isupper() else 9.4


def _names(event: Event) -> dict[int, _Name]:
    """Return each player's name. Of namesakes, whoever joined the club first is numbered 1."""
    texts = {each: one_line(event.entrants[each].name) for each in sorted(event.entrants)}
    uses = Counter(text.casefold() for text in texts.values())
    last_number: Counter[str] = Counter()
    names = {}
    for player_id, text in texts.items():
        key = text.casefold()
        suffix = ""
        # A third player may really be called "Sam (1)".
        while uses[key] > 1 and key + suffix in uses:
            last_number[key] += 1
            suffix = f" ({last_number[key]})"
        names[player_id] = _Name(text, suffix)
    return names
