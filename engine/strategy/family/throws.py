"""What each of five cards is worth as the throw, and so what a sound player keeps."""

from functools import cache
from typing import NamedTuple

import numpy as np

from engine.rules import Rules
from engine.strategy.ranks import (
    COUNTS,
    HAND_SIZE,
    HANDS,
    JACK_INDEX,
    OF_SIZE,
    RANKS,
    SUITS,
    Array,
    places_of_fours,
    places_with_rank_added,
    unseen_ranks,
    ways_to_draw,
)
from engine.strategy.tables import load

_CARDS_DEALT = 5
# The cards that could be the starter, for a player who has seen only its own five.
_STARTERS = 47
# About so many of those share a suit with a jack in the hand, and so make it nobs.
_STARTERS_FOR_NOBS = 11
# A throw that is worse by this many points is made e times less often.
_TEMPERATURE = 0.25
# The share of throws that ranks do not explain: for a flush, for the board, or on a whim.
_ODD_THROW_CHANCE = 0.08


class ThrowingHabits(NamedTuple):
    """How much a player favours each keep and each throw. Only the ratios in each array matter."""

    # [four ranks]
    keeps: Array
    # [rank]
    throws: Array


def worth_to(rules: Rules, seat: int, scorer: int) -> float:
    """Return what a point for the seat `scorer` is worth to `seat`.

    It is 1 for the seat's own side. An opponent's is -1, or -0.5 when there are three sides.
    """
    if rules.side_of(seat) == rules.side_of(scorer):
        return 1
    return -1 / (rules.sides - 1)


@cache
def crib_averages() -> Array:
    """Return [rank]: the average crib that holds it, if the other cards and the starter are random.

    Flushes are left out.
    """
    counts = COUNTS[OF_SIZE[HAND_SIZE]]
    averages = []
    for rank in range(RANKS):
        # [three other ranks]: the place of the whole crib.
        cribs = places_with_rank_added(3)[:, rank]
        starters_left = SUITS - counts[cribs]
        # [three other ranks, starter's rank]
        weights = ways_to_draw(3, unseen_ranks([rank]))[:, None] * starters_left
        # A jack is nobs if the starter is one of the 12 of its suit among the other 51 cards.
        nobs = counts[cribs, JACK_INDEX] * 12 / 51
        averages.append(np.average(load().show[cribs] + nobs[:, None], weights=weights))
    return np.array(averages)


def throw_values(dealt: Array, crib_worth: float) -> Array:
    """Return [card, hand]: the average points of the hand and the crib if that card is thrown.

    `dealt` is [card, hand]: the five ranks of each of many hands. `crib_worth` is what a point in
    the crib is worth to the player, from `worth_to`. Flushes are left out.
    """
    show = load().show
    # [four ranks]: its points, added up over all 52 cards as the starter.
    over_whole_deck = SUITS * show.sum(axis=1, dtype=np.intp)
    values = []
    for slot, thrown in enumerate(dealt):
        keep = np.delete(dealt, slot, axis=0)
        places = places_of_fours(keep)
        # None of the five cards dealt can be the starter.
        total = over_whole_deck[places] - show[places, dealt].sum(axis=0, dtype=np.intp)
        total += _STARTERS_FOR_NOBS * (keep == JACK_INDEX).sum(axis=0)
        values.append(total / _STARTERS + crib_worth * crib_averages()[thrown])
    return np.array(values)


@cache
def throwing_habits(crib_worth: float) -> ThrowingHabits:
    """Return what a sound player tends to keep and throw, over every five ranks it could be dealt.

    `crib_worth` is what a point in the crib is worth to the player, from `worth_to`.
    """
    keeps = np.array(HANDS[OF_SIZE[HAND_SIZE]], np.int8)
    # [card, hand]: a hand for every keep with every fifth rank, which is put first.
    fifth_ranks = np.tile(np.arange(RANKS, dtype=np.int8), len(keeps))
    dealt = np.vstack([fifth_ranks, keeps.repeat(RANKS, axis=0).T])
    appeal = np.exp(throw_values(dealt, crib_worth) / _TEMPERATURE)
    # [hand]: the chance that the fifth rank is the one thrown.
    by_value = (1 - _ODD_THROW_CHANCE) * appeal[0] / appeal.sum(axis=0)
    chance = by_value + _ODD_THROW_CHANCE / _CARDS_DEALT
    # [keep, throw], counting each way to be dealt that fifth card.
    weights = chance.reshape(-1, RANKS) * (SUITS - COUNTS[OF_SIZE[HAND_SIZE]])
    ways_to_deal_keep = ways_to_draw(HAND_SIZE, unseen_ranks([]))
    return ThrowingHabits(
        keeps=weights.sum(axis=1), throws=np.einsum("k,kt->t", ways_to_deal_keep, weights)
    )
