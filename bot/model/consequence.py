"""Describes what a player stands to lose, as policy works it out for a confirmation or a threat."""

from enum import IntEnum
from typing import NamedTuple

from engine.rules import Margin


class Stake(IntEnum):
    """How much is lost, from the least. These values go into buttons."""

    # The game goes on, and the computer plays the seat.
    SEAT = 1
    # The game ends. If it is part of a match, that goes on.
    GAME = 2
    MATCH = 3


class Loss(NamedTuple):
    """What leaving a game costs."""

    stake: Stake
    # `Margin.WIN` is a plain loss.
    margin: Margin = Margin.WIN

    def exceeds(self, agreed: "Loss") -> bool:
        """Return whether this is worse, in either way, than what a player has agreed to."""
        return self.stake > agreed.stake or self.margin > agreed.margin


class Threat(NamedTuple):
    """What follows if a player's time runs out."""

    stake: Stake
    # The seats that could claim it. With none, the bot settles it.
    claimants: tuple[int, ...] = ()
    # What both players forfeit if the opponent, who owes a move too, runs out of time as well.
    both_forfeit: Stake | None = None


class Deadline(NamedTuple):
    """When a player's time runs out, and what follows then."""

    at: float
    threat: Threat
