"""A seat's chance of winning a game of two, from the points that each player still needs."""

import numpy as np

from engine.moves import other
from engine.strategy.ranks import Array
from engine.strategy.tables import Tables
from engine.views import TableView

# What a point is worth for its own sake, as a chance of winning. It keeps the play sensible where
# the game is as good as decided.
POINT_WORTH = 2e-5
# More than the most that one player can score in a deal.
_DEAL_TOTALS = 128


def needs_of(table: TableView, seat: int) -> tuple[int, int]:
    """Return the points that a seat needs to win, and the points that its opponent needs."""
    length = table.rules.length
    return length - table.scores[seat], length - table.scores[other(seat)]


def chance_before_deal(tables: Tables, needs: tuple[int, int], dealing: bool) -> float:
    """Return my chance of winning before the cards are dealt. `needs` is mine, then theirs."""
    my_need, their_need = needs
    if dealing:
        return float(tables.odds[my_need, their_need])
    return float(1 - tables.odds[their_need, my_need])


def after_show(tables: Tables, needs: tuple[int, int], dealing: bool) -> Array:
    """Return [my points, theirs]: my chance of winning if this deal brings each of us so many.

    It assumes that nobody wins during the play, so pone wins if both reach the last hole.
    """
    my_need, their_need = needs
    points = np.arange(_DEAL_TOTALS)
    my_needs = np.maximum(my_need - points, 0)[:, None]
    their_needs = np.maximum(their_need - points, 0)
    # This deal's pone deals next, so its need is the table's first index. The table gives the game
    # to that index when both need nothing, which is right, because pone counts first.
    chances: Array
    if dealing:
        chances = 1 - tables.odds[their_needs, my_needs]
    else:
        chances = tables.odds[my_needs, their_needs]
    return chances
