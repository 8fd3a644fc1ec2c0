"""Holds the house rules, the order of the seats, and what counts as a skunk.

A seat holds cards, and a side holds a score. Both are numbered from 0. With four players, seats 0
and 2 are partners on side 0, and seats 1 and 3 on side 1. Otherwise each seat is its own side.
"""

from dataclasses import dataclass
from enum import IntEnum

# The scores that a game can be played to.
LENGTHS = (121, 61)
TABLE_SIZES = (2, 3, 4)
# The cards that each player keeps after the throw. The crib has as many.
HAND_SIZE = 4

# A loser who ends at least this many points short of the game's length is skunked.
_SKUNK_GAP = 31
# In a game to 121, the highest score that is double skunked.
_DOUBLE_SKUNK_LINE = 60


class Margin(IntEnum):
    """The size of a win. The value is what the win is worth in game points."""

    WIN = 1
    SKUNK = 2
    DOUBLE_SKUNK = 3

    @property
    def label(self) -> str:
        """The margin in words, such as `double skunk`."""
        return self.name.lower().replace("_", " ")


@dataclass(frozen=True, slots=True)
class Rules:
    """The rules that one game is played under. Impossible ones raise a ValueError."""

    # The score that wins the game.
    length: int = 121
    # With muggins, players count their own hands, and the opponent scores any mistake.
    muggins: bool = False
    seats: int = 2

    def __post_init__(self) -> None:
        if self.length not in LENGTHS:
            raise ValueError(f"a game is played to 121 or 61, not {self.length}")
        if self.seats not in TABLE_SIZES:
            raise ValueError(f"a game is for 2, 3 or 4 players, not {self.seats}")
        if self.muggins and self.seats > 2:
            raise ValueError("muggins is for two players")

    @property
    def sides(self) -> int:
        """The number of separate scores. Four players make two sides, as they play in pairs."""
        return 3 if self.seats == 3 else 2

    @property
    def cards_dealt(self) -> int:
        """The number of cards dealt to each seat."""
        return 6 if self.seats == 2 else 5

    @property
    def cards_thrown(self) -> int:
        """The number of cards that each seat throws to the crib."""
        return self.cards_dealt - HAND_SIZE

    def side_of(self, seat: int) -> int:
        """Return the side that a seat scores for."""
        return seat % self.sides

    def seats_of(self, side: int) -> tuple[int, ...]:
        """Return the seats that score for a side."""
        return tuple(range(side, self.seats, self.sides))

    def seat_after(self, seat: int) -> int:
        """Return the seat on this seat's left, which is the next to play."""
        return (seat + 1) % self.seats

    def round_from(self, seat: int) -> tuple[int, ...]:
        """Return every seat in playing order, starting on this seat's left and ending with it."""
        return (*range(seat + 1, self.seats), *range(seat + 1))

    @property
    def skunk_line(self) -> int:
        """The highest score at which a loser is still skunked."""
        return self.length - _SKUNK_GAP

    def margin(self, winner_score: int, loser_score: int) -> Margin:
        """Return whether these final scores make a plain win, a skunk or a double skunk.

        Three players have no skunks, and a game to 61 has no double skunk.
        """
        if self.sides == 3:
            return Margin.WIN
        # A game that is left early is a skunk only if the winner has passed the skunk line.
        if winner_score <= self.skunk_line or loser_score > self.skunk_line:
            return Margin.WIN
        if self.length == 121 and loser_score <= _DOUBLE_SKUNK_LINE:
            return Margin.DOUBLE_SKUNK
        return Margin.SKUNK
