"""Answers simple questions about a seat's place in the game, such as how near it is to winning."""

from typing import NamedTuple

from engine.views import SeatView

# The points that a good deal brings one player, and the points that a good crib adds.
_GOOD_DEAL = 12
_GOOD_CRIB = 7


class PointsNeeded(NamedTuple):
    """The points still needed to win, by a seat's own side and by the leading other side."""

    mine: int
    theirs: int


def points_needed(view: SeatView) -> PointsNeeded:
    """Return how many more points the seat's side needs to win, and the leading other side."""
    rules, scores = view.table.rules, view.table.scores
    my_side = rules.side_of(view.seat)
    their_best = max(score for side, score in enumerate(scores) if side != my_side)
    return PointsNeeded(mine=rules.length - scores[my_side], theirs=rules.length - their_best)


def near_the_finish(view: SeatView) -> bool:
    """Return whether any side is within one good deal of winning. That is only a rough guess."""
    table, rules = view.table, view.table.rules
    for side, score in enumerate(table.scores):
        seats = rules.seats_of(side)
        crib = _GOOD_CRIB if table.dealer in seats else 0
        if score + _GOOD_DEAL * len(seats) + crib >= rules.length:
            return True
    return False


def dealer_must_peg_out(view: SeatView) -> bool:
    """Return whether, before the play, the dealer needs only the 1 that they are sure to peg.

    In a game of two, the dealer always gets a go or the last card if nothing else.
    """
    table = view.table
    return table.rules.seats == 2 and table.scores[table.dealer] == table.rules.length - 1


def is_our_crib(view: SeatView) -> bool:
    """Return whether this deal's crib belongs to the seat or to its partner."""
    rules = view.table.rules
    return rules.side_of(view.seat) == rules.side_of(view.table.dealer)


def counts_first(view: SeatView) -> bool:
    """Return whether the seat's hand is the first to be counted in this deal's show."""
    return view.seat == view.table.rules.seat_after(view.table.dealer)
