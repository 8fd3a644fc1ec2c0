"""Writes the names of a game's players for a message, with the coloured peg of each side."""

import copy
from collections.abc import Callable, Iterable, Sequence
from typing import Self

from bot.model.game import GameInfo
from bot.render.words import listed, literal, one_line
from engine.happenings import Departure, Happening, Scores

# By side.
PEGS = ("🔴", "🟦", "🔶")

# A function that returns a player's name, ready to be shown. It takes the number that the player
# goes by: their seat in a game, or their player id in an event.
Namer = Callable[[int], str]


def short_names(info: GameInfo, longest: int) -> list[str]:
    """Return each seat's name in at most so many characters, not yet made safe for a message.

    Names that start alike keep the place where they differ, as in "Medium…X" and "Medium…Y".
    """
    names = [one_line(name) for name in info.names]
    short = []
    for name in names:
        start = name[: longest - 1]
        alike = {other for other in names if other.startswith(start)}
        if len(name) <= longest:
            short.append(name)
        elif len(alike) == 1:
            short.append(f"{start.rstrip()}…")
        else:
            differs_at = 0
            while len({other[differs_at : differs_at + 1] for other in alike}) == 1:
                differs_at += 1
            short.append(f"{name[: longest - 3].rstrip()}…{name[differs_at : differs_at + 2]}")
    return short


class Names:
    """The names of one game's players, by seat, escaped so that they are safe in a message.

    For a private message, `reader` is the seat of the player who will read it. They are "You".
    With `longest`, each name is cut to so many characters.
    """

    def __init__(
        self, info: GameInfo, reader: int | None = None, longest: int | None = None
    ) -> None:
        self._info = info
        self._rules = info.terms.rules
        self._reader = reader
        names = short_names(info, longest) if longest else info.names
        self._names = [literal(name) for name in names]

    def __getitem__(self, seat: int) -> str:
        """Return a seat's name for the start of a sentence: "Ann" or "You"."""
        return "You" if seat == self._reader else self._names[seat]

    def as_object(self, seat: int) -> str:
        """Return a seat's name for the middle of a sentence: "Ann" or "you"."""
        return "you" if seat == self._reader else self._names[seat]

    def whose(self, seat: int, *, capital: bool = False) -> str:
        """Return "Ann's" or "your", or with `capital`, "Your"."""
        if seat == self._reader:
            return "Your" if capital else "your"
        return f"{self._names[seat]}'s"

    def bold(self, *seats: int) -> str:
        """Return the seats' names in bold: "**Ann** and **you**"."""
        return listed([f"**{self.as_object(seat)}**" for seat in seats])

    def mention(self, *seats: int) -> str:
        """Return the seats' players as Discord mentions. One with no user id is named in bold."""
        mentions = []
        for seat in seats:
            user_id = self._info.seats[seat].user_id
            mentions.append(f"<@{user_id}>" if user_id else self.bold(seat))
        return listed(mentions)

    def rivals(self, seat: int) -> list[int]:
        """Return the seats that play against this one, in playing order from its left."""
        side = self._rules.side_of(seat)
        return [each for each in self._rules.round_from(seat) if self._rules.side_of(each) != side]

    def side(self, side: int) -> str:
        """Return the names of a side's players, with the reader first: "You & Ann"."""
        seats = sorted(self._rules.seats_of(side), key=lambda seat: seat != self._reader)
        return " & ".join(self[seat] for seat in seats)

    def after(self, left: Iterable[Departure]) -> Self:
        """Return a copy in which each player who left is named "Ann's stand-in".

        A player who left has no part in what their seat does afterwards. The names in a two-player
        game stay as they are, since that game ends when a player leaves.
        """
        names = list(self._names)
        if self._info.family:
            for leaver in left:
                names[leaver.seat] = f"{self._names[leaver.seat]}'s stand-in"
        renamed = copy.copy(self)
        renamed._names = names
        return renamed

    def at_each(
        self, happenings: Sequence[Happening], left: Iterable[Departure]
    ) -> list[tuple[Happening, Self]]:
        """Pair each happening of a deal with the names as they then were.

        `left` holds everyone who had left by the end of these happenings.
        """
        gone = [leaver for leaver in left if leaver not in happenings]
        names = self.after(gone)
        pairs = []
        for happening in happenings:
            if isinstance(happening, Departure):
                gone.append(happening)
                names = self.after(gone)
            pairs.append((happening, names))
        return pairs

    def wins(self, side: int) -> str:
        """Return "Ann wins", "You win" or "Ann & Bob win"."""
        seats = self._rules.seats_of(side)
        verb = "win" if len(seats) > 1 or self._reader in seats else "wins"
        return f"{self.side(side)} {verb}"

    def peg(self, seat: int) -> str:
        """Return the emoji for the peg of a seat's side."""
        return PEGS[self._rules.side_of(seat)]

    def scores(self, scores: Scores, *, on_one_line: bool = False) -> str:
        """Return each side's peg, names and score: "🔴 Ann **12** · 🟦 Bob **9**"."""
        has_partners = self._rules.seats > self._rules.sides
        # Partners' names are too long for two sides to share a line on a phone.
        separator = "\n" if has_partners and not on_one_line else " · "
        return separator.join(
            f"{PEGS[side]} {self.side(side)} **{score}**" for side, score in enumerate(scores)
        )

    def matchup(self) -> str:
        """Return who plays whom: "🔴 **Ann** v 🟦 **Bob**"."""
        sides = range(self._rules.sides)
        return " v ".join(f"{PEGS[side]} **{self.side(side)}**" for side in sides)
