"""Expert's chance of winning a game of two after each of its 15 possible throws.

For each throw, it works out how likely each player is to peg and to show each number of points.
An array of such chances, whose last axis is the points, is called `totals` here. The chance of
winning is then averaged over the scores that those totals lead to.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from engine.cards import Cards
from engine.happenings import Heels
from engine.strategy import beliefs, odds
from engine.strategy.discards import ThrowOutcomes, throw_outcomes
from engine.strategy.figures import MixedThrow, ThrowPoints
from engine.strategy.ranks import (
    HAND_SIZE,
    JACK_INDEX,
    RANKS,
    SHOW_TOTALS,
    SUITS,
    Array,
    place_of,
    ranks_of,
    unseen_ranks,
)
from engine.strategy.shows import FOUR_CARD_FLUSH
from engine.strategy.tables import DEALER, Tables, other_role
from engine.views import SeatView

# A hand and a crib together are followed from 0 points to one less than this.
_DEALER_TOTALS = 48


class ThrowValues(NamedTuple):
    """The 15 throws, and what each is worth."""

    throws: list[Cards]
    # [choice]: my chance of winning the game.
    chances: Array
    # [choice]: my average hand and pegging less their pegging, with the crib for or against me.
    points: Array
    # The same points, by where they come from.
    parts: list[ThrowPoints]


class _BothTotals(NamedTuple):
    """The chance that I score each number of points, and the same for the opponent."""

    mine: Array
    theirs: Array


def value_throws(tables: Tables, view: SeatView) -> ThrowValues:
    """Return every throw from a seat's six cards, with its chance of winning and its points."""
    role = beliefs.role_of(view)
    dealing = role == DEALER
    outcomes = throw_outcomes(tables, view.dealt, own_crib=dealing)
    pegging = _pegging_totals(tables, role, outcomes.keeps)
    points = outcomes.nets(dealing) + _average(pegging.mine) - _average(pegging.theirs)
    hands = outcomes.hand_points.mean(axis=1)
    cribs = outcomes.crib_averages() * (1 if dealing else -1)
    pegs = _average(pegging.mine) - _average(pegging.theirs)
    parts = [ThrowPoints(*row) for row in np.column_stack([hands, cribs, pegs]).tolist()]
    return ThrowValues(outcomes.throws, _chances(tables, view, outcomes, pegging), points, parts)


def chances_of_mixes(tables: Tables, view: SeatView, mixes: Sequence[MixedThrow]) -> Array:
    """Return [mix]: my chance of winning after each of some imagined throws."""
    role = beliefs.role_of(view)
    real = throw_outcomes(tables, view.dealt, own_crib=role == DEALER)
    hand_rows = [real.throws.index(mix.hand) for mix in mixes]
    crib_rows = [real.throws.index(mix.crib) for mix in mixes]
    mixed = real._replace(
        hand_points=real.hand_points[hand_rows],
        crib_points=real.crib_points[crib_rows],
        crib_suit_points=real.crib_suit_points[crib_rows],
    )
    keeps = [real.keeps[real.throws.index(mix.pegging)] for mix in mixes]
    return _chances(tables, view, mixed, _pegging_totals(tables, role, keeps))


def chances_of_pegging_enough(tables: Tables, view: SeatView, keep: Cards) -> tuple[float, float]:
    """Return the chance that I peg all that I need with these cards, and the chance that they do.

    Each is for a play that goes on to its last card, so both may happen.
    """
    pegging = _pegging_totals(tables, beliefs.role_of(view), [keep])
    my_need, their_need = odds.needs_of(view.table, view.seat)
    return float(pegging.mine[0, my_need:].sum()), float(pegging.theirs[0, their_need:].sum())


def _chances(
    tables: Tables, view: SeatView, outcomes: ThrowOutcomes, pegging: _BothTotals
) -> Array:
    """Return [choice]: my chance of winning with each choice's hand, crib and pegging."""
    dealing = beliefs.role_of(view) == DEALER
    shows = _show_totals(tables, view, outcomes)
    needs = odds.needs_of(view.table, view.seat)
    # A jack gives the dealer two for his heels, so the jacks are valued apart from other starters.
    is_jack = outcomes.starter_ranks == JACK_INDEX
    chances = np.zeros(len(outcomes.hand_points))
    for in_group, to_go in ((~is_jack, needs), (is_jack, _needs_after_heels(needs, dealing))):
        dealer_has_won = min(to_go) <= 0
        if dealer_has_won:
            if dealing:
                chances += np.count_nonzero(in_group)
        elif in_group.any():
            # [choice, my show, their show], added up over the group's starters.
            both = np.einsum("csm,cst->cmt", shows.mine[:, in_group], shows.theirs[:, in_group])
            chances += _summed_chances(tables, to_go, dealing, pegging, both)
    chances /= len(outcomes.starter_ranks)
    return chances


def _needs_after_heels(needs: tuple[int, int], dealing: bool) -> tuple[int, int]:
    my_need, their_need = needs
    if dealing:
        return my_need - Heels.points, their_need
    return my_need, their_need - Heels.points


def _average(totals: Array) -> Array:
    """Return [choice]: the average points, from totals [choice, points]."""
    averages: Array = (totals * np.arange(totals.shape[1])).sum(axis=1)
    return averages


def _pegging_totals(tables: Tables, role: int, keeps: list[Cards]) -> _BothTotals:
    """Return each player's totals in the play, as [choice, points]."""
    totals = tables.pegging[role, [place_of(keep) for keep in keeps]].astype(np.float32)
    # They are stored with few digits, so they do not quite add up to 1.
    totals /= totals.sum(axis=2, keepdims=True)
    return _BothTotals(mine=totals[:, 0], theirs=totals[:, 1])


def _show_totals(tables: Tables, view: SeatView, outcomes: ThrowOutcomes) -> _BothTotals:
    """Return each player's totals in the show, crib included, as [choice, starter, points]."""
    their_hand = _their_hand_totals(tables, view)
    # [choice, starter's rank, points]
    cribs = np.array(
        [_totals_by_starter(points, outcomes.their_throws) for points in outcomes.crib_points]
    )
    # The crib's average for nobs and a flush is treated as the chance of one more point. That keeps
    # the mean right, but the average can be above 1, and then some "chances" are below zero.
    if beliefs.role_of(view) == DEALER:
        mine = _crib_plus_my_hand(cribs, outcomes)
        mine = _with_chance_of_more(mine, outcomes.crib_suit_points, points=1)
        # Their hand is the same whatever I throw.
        shape = (*outcomes.hand_points.shape, SHOW_TOTALS)
        theirs = np.broadcast_to(their_hand[outcomes.starter_ranks], shape).astype(np.float32)
    else:
        # With a given starter my hand is certain. Row n of the identity matrix says "surely n".
        mine = np.eye(SHOW_TOTALS, dtype=np.float32)[outcomes.hand_points]
        theirs = _crib_plus_their_hand(cribs, their_hand)[:, outcomes.starter_ranks]
        theirs = _with_chance_of_more(theirs, outcomes.crib_suit_points, points=1)
    return _BothTotals(mine, theirs)


def _their_hand_totals(tables: Tables, view: SeatView) -> Array:
    """Return the totals of the opponent's hand, as [starter's rank, points]."""
    their_role = other_role(beliefs.role_of(view))
    unseen = unseen_ranks(ranks_of(view.dealt))
    keeps = beliefs.likely_by_starter(tables.keeps[their_role], HAND_SIZE, unseen)
    # [starter's rank]. Nobs needs a starter that is of an unseen jack's suit, and is not a jack.
    nobs = beliefs.chance_of_nobs(keeps, HAND_SIZE, unseen) * unseen[JACK_INDEX] / SUITS
    nobs[JACK_INDEX] = 0
    totals = _totals_by_starter(tables.show, keeps)
    totals = _with_chance_of_more(totals, nobs, points=1)
    return _with_chance_of_more(totals, np.array(beliefs.FLUSH_CHANCE), points=FOUR_CARD_FLUSH)


def _totals_by_starter(points: Array, chances: Array) -> Array:
    """Return totals [starter's rank, points] from the points and chance of each [hand, rank]."""
    # Each rank gets its own run of bins, so that one call adds up the chances for all of them.
    bins = points + np.arange(RANKS) * SHOW_TOTALS
    totals = np.bincount(bins.ravel(), weights=chances.ravel(), minlength=RANKS * SHOW_TOTALS)
    return totals.reshape(RANKS, SHOW_TOTALS)


def _crib_plus_my_hand(cribs: Array, outcomes: ThrowOutcomes) -> Array:
    """Return totals [choice, starter, points] for the crib and my hand together."""
    widened = np.pad(cribs, ((0, 0), (0, 0), (0, _DEALER_TOTALS - SHOW_TOTALS)))
    # Each row is moved along by the hand's points. What would wrap round is all but impossible.
    crib_points = (np.arange(_DEALER_TOTALS) - outcomes.hand_points[..., None]) % _DEALER_TOTALS
    return np.take_along_axis(widened[:, outcomes.starter_ranks], crib_points, axis=2)


def _crib_plus_their_hand(cribs: Array, their_hand: Array) -> Array:
    """Return totals [choice, starter's rank, points] for the crib and their hand together."""
    # This is a convolution for each choice and rank. Reversed windows on the padded rows make
    # shifted[rank, crib's points, total] the chance that their hand makes up the rest of the total.
    padded = np.pad(their_hand, ((0, 0), (SHOW_TOTALS - 1, _DEALER_TOTALS - SHOW_TOTALS)))
    shifted = sliding_window_view(padded, _DEALER_TOTALS, axis=1)[:, ::-1]
    totals: Array = np.einsum("crp,rpt->crt", cribs, shifted)
    return totals


def _with_chance_of_more(totals: Array, chance: Array, points: int) -> Array:
    """Return new totals, for when there is also this `chance` of so many more `points`.

    `chance` is a single value, or has all the axes of `totals` but the last.
    """
    moved = totals[..., :-points] * chance[..., None]
    totals = totals.astype(np.float32)
    totals[..., :-points] -= moved
    totals[..., points:] += moved
    return totals


def _summed_chances(
    tables: Tables, needs: tuple[int, int], dealing: bool, pegging: _BothTotals, shows: Array
) -> Array:
    """Return [choice]: my chance of winning, added up over a group of starters.

    `shows` is [choice, my show, their show]: the chance of both, added up over those starters.
    """
    my_need, their_need = needs
    _, my_show_size, their_show_size = shows.shape
    # [choice, points], cut short before the points that would win during the play.
    my_pegs = pegging.mine[:, :my_need]
    their_pegs = pegging.theirs[:, :their_need]

    # First, the deals in which nobody pegs out. A player's points are its pegging plus its show,
    # and a sliding window splits an axis of points into an axis for each. In the subscripts, c is
    # the choice, p the points pegged, and m and t are my points and theirs.
    my_size = my_show_size + my_pegs.shape[1] - 1
    their_size = their_show_size + their_pegs.shape[1] - 1
    chances = odds.after_show(tables, needs, dealing)[:my_size, :their_size]
    # [my pegging, their points, my show]. A contiguous copy makes einsum faster.
    by_my_pegs = np.ascontiguousarray(sliding_window_view(chances, my_show_size, axis=0))
    after_my_pegs = np.einsum("cp,ptm->ctm", my_pegs, by_my_pegs)
    # [choice, their pegging, my show, their show]
    by_their_pegs = sliding_window_view(after_my_pegs, their_show_size, axis=1)
    after_shows = np.einsum("cpmt,cmt->cp", by_their_pegs, shows)
    win_after_play = (after_shows * their_pegs).sum(axis=1)

    # Then the deals in which I peg out. If both would, the nearer is the likelier to be first.
    i_peg_out = 1 - my_pegs.sum(axis=1)
    they_peg_out = 1 - their_pegs.sum(axis=1)
    they_are_first = my_need / (my_need + their_need)
    win_in_play = i_peg_out * (1 - they_peg_out * they_are_first)
    starter_count = shows.sum(axis=(1, 2))
    total: Array = win_after_play + starter_count * win_in_play
    return total
