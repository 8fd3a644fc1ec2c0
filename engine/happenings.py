"""Defines happenings: the things that follow from a move, such as a go or a win.

Every happening is public, so none may hold a hidden card.
"""

from dataclasses import dataclass
from enum import Enum
from typing import ClassVar

from engine.cards import Card, Cards
from engine.rules import Margin
from engine.scoring import Score

# Each side's score, by side.
Scores = tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Threw:
    """A seat threw to the crib. The cards are secret, so they are not named."""

    seat: int


@dataclass(frozen=True, slots=True)
class Heels:
    """The starter is a jack, so the dealer scores two "for his heels"."""

    seat: int
    points: ClassVar[int] = 2


@dataclass(frozen=True, slots=True)
class Laid:
    """A seat laid a card in the play."""

    seat: int
    card: Card
    # The running count, with this card in it.
    count: int
    # What this card scored. A point for the go is a separate `TookGo`.
    score: Score

    @property
    def points(self) -> int:
        """The points that the card scored."""
        return self.score.points


@dataclass(frozen=True, slots=True)
class SaidGo:
    """A seat said "go": it holds cards, but each would take the count past 31."""

    seat: int


@dataclass(frozen=True, slots=True)
class TookGo:
    """A seat scored one for laying the last card of a count that stopped short of 31."""

    seat: int
    # True if nobody has a card left, so that the play is over.
    last_card: bool
    points: ClassVar[int] = 1


@dataclass(frozen=True, slots=True)
class CountEnded:
    """The count reached 31, or nobody could add to it. Any next card starts again from 0."""


@dataclass(frozen=True, slots=True)
class Shown:
    """A hand or the crib was counted in the show."""

    seat: int
    crib: bool
    cards: Cards
    starter: Card
    # What the cards are really worth.
    score: Score
    # With muggins, what the player said that they are worth. Without muggins, None.
    declared: int | None
    # The points that the opponent took for a wrong count.
    muggins: int
    # The sides' scores after these points were pegged.
    scores: Scores


class Ending(Enum):
    """The way in which a game ended, or in which a person left it."""

    PEGGED_OUT = "pegged out"
    RESIGNED = "resigned"
    TIMED_OUT = "timed out"


@dataclass(frozen=True, slots=True)
class Departure:
    """A person resigned or ran out of time. If the game goes on, the computer plays the seat."""

    seat: int
    ending: Ending


@dataclass(frozen=True, slots=True)
class Won:
    """A side won, and the game is over."""

    side: int
    ending: Ending
    margin: Margin


Happening = Threw | Heels | Laid | SaidGo | TookGo | CountEnded | Shown | Departure | Won
