"""Holds what the coach remembers of a person: their daily try, and the points they give up."""

from typing import NamedTuple

from engine.cards import Cards


class Try(NamedTuple):
    """A person's one try at a day's problem. A day is counted from 1970, in UTC."""

    day: int
    throw: Cards
    solved: bool
    # How many tries its streak has, this one included, and how many of them were solved.
    streak: int
    solved_in_streak: int
    made_at: float


class Trend(NamedTuple):
    """The points that a player gave up against the best play, in each of their last games."""

    # Oldest first, each as for a game to 121.
    points: tuple[float, ...]
    # Whether any was a shorter game, and so was scaled up.
    scaled: bool
    # How many games have yet to be reviewed.
    waiting: int
