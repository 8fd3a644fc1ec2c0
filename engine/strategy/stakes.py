"""What each way for the play to end is worth to Expert, which is what its search plays for."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from engine.cards import Card, Rank
from engine.scoring import score_show
from engine.strategy import beliefs, odds
from engine.strategy.ranks import SHOW_TOTALS, Array, rank_of, ranks_of, unseen_ranks
from engine.strategy.search import PEG_LIMIT, Position, Stakes
from engine.strategy.shows import crib_points
from engine.strategy.tables import DEALER, Tables, other_role
from engine.views import SeatView


def stakes_for_winning(tables: Tables, view: SeatView, position: Position) -> Stakes:
    """Return the stakes that make the search play for the best chance of winning the game.

    A payoff's real part is that chance, plus `POINT_WORTH` for each point by which I outpeg the
    opponent from here on. Its imaginary part is that lead itself.
    """
    starter = view.table.starter
    assert starter
    needs = odds.needs_of(view.table, view.seat)
    chances = _chances_after_play(tables, view, position, starter)
    # Their pegging and their show add up. A sliding window gives them an axis each, so that
    # payoff[mine, theirs, show] is chances[mine, theirs + show].
    payoff = sliding_window_view(chances, SHOW_TOTALS, axis=1)[:, :PEG_LIMIT].astype(np.complex64)
    # Whoever pegs out wins before the show.
    my_need, their_need = needs
    payoff[my_need:] = 1
    payoff[:, their_need:] = 0
    lead = np.arange(PEG_LIMIT)[:, None] - np.arange(PEG_LIMIT)  # [mine, theirs]
    payoff += (lead * (odds.POINT_WORTH + 1j)).astype(np.complex64)[:, :, None]
    return Stakes(payoff, shows=tables.show[:, rank_of(starter)], needs=needs)


def _chances_after_play(tables: Tables, view: SeatView, position: Position, starter: Card) -> Array:
    """Return [points that I peg, points that they peg and show]: my chance of winning.

    Their show here is only their hand's fifteens, pairs and runs, since the search knows no more.
    My hand, the crib, and their flush and nobs are already allowed for.
    """
    dealing = beliefs.role_of(view) == DEALER
    needs = odds.needs_of(view.table, view.seat)
    keep = [card for card in view.dealt if card not in view.thrown]
    my_hand = score_show(keep, starter).points
    # My hand is certain, so the rows start from its points.
    chances = odds.after_show(tables, needs, dealing)[my_hand:]
    crib = _crib_totals(tables, view, starter)
    their_extra = beliefs.their_suit_points(view, position)
    if dealing:
        rows_needed = PEG_LIMIT + len(crib) - 1
        chances = _with_points_to_come(chances[:rows_needed], crib, axis=0)
    else:
        # Convolving the chances of two independent scores gives the chances of their sum.
        their_extra = np.convolve(their_extra, crib)
    return _with_points_to_come(chances[:PEG_LIMIT], their_extra, axis=1)


def _with_points_to_come(chances: Array, to_come: Array, axis: int) -> Array:
    """Average `chances` [my points, theirs] over further points for me (axis 0) or them (axis 1).

    `to_come` is [points]: the chance of so many more. The axis gets shorter by the most of them.
    """
    windows = sliding_window_view(chances, len(to_come), axis=axis)  # [mine, theirs, more points]
    averaged: Array = np.einsum("mtp,p->mt", windows, to_come.astype(chances.dtype))
    return averaged


def _crib_totals(tables: Tables, view: SeatView, starter: Card) -> Array:
    """Return [points]: the chance that the crib scores so many. A flush is left out."""
    seen = beliefs.seen_cards(view)
    # `likely_by_starter` takes the starter out of the deck itself.
    unseen = unseen_ranks(ranks_of(card for card in seen if card != starter))
    their_role = other_role(beliefs.role_of(view))
    rank = rank_of(starter)
    # Both are [their throw].
    their_throws = beliefs.likely_by_starter(tables.throws[their_role], 2, unseen)[:, rank]
    points = crib_points(tables, [view.thrown])[0, :, rank]
    without_nobs = np.bincount(points, weights=their_throws, minlength=SHOW_TOTALS)
    jack = Card(Rank.JACK, starter.suit)
    if jack in seen:
        nobs = 1.0 if jack in view.thrown else 0.0
    else:
        nobs = float(beliefs.chance_of_nobs(their_throws, 2, unseen))
    return np.convolve(without_nobs, [1 - nobs, nobs])
