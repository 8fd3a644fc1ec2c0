"""The figures behind Expert's ranking, which the coach reads to say why one move beats another.

They are the same at every size of table. "Their" points are the opponent's, or the other pair's.
With three players they are the average of the two opponents'.
"""

from typing import NamedTuple

from engine.cards import Cards


class ThrowPoints(NamedTuple):
    """The three parts of what a throw is worth, in average points. More is better in each."""

    hand: float
    # Below zero if the crib is theirs.
    crib: float
    # What my side pegs in the play, less what they peg.
    pegging: float


class MixedThrow(NamedTuple):
    """An imagined throw, which takes its hand, its crib and its pegging each from a real throw.

    Changing one of the three shows how much that part does for the chance of winning.
    """

    hand: Cards
    crib: Cards
    pegging: Cards


class PlayOutlook(NamedTuple):
    """What Expert expects from the rest of the play after one card."""

    # The chance that my side reaches the last hole before the show, and the chance that they do.
    i_peg_out: float
    they_peg_out: float
    # The points that my side goes on to peg, on average, with this card's.
    my_points: float
