"""Hands with their suits left out, numbered so that numpy can work on all of them at once.

Here a rank is 0 (ace) to 12 (king), and a hand is any 0 to 4 ranks: 2,380 in all. There are two
ways to refer to a hand:

- Its *number* is its index in `HANDS`, among the hands of every size.
- Its *place* is its index among the hands of its own size. An array about hands of one size, such
  as the 1,820 hands of four, is indexed by place.
"""

from collections.abc import Iterable
from itertools import combinations_with_replacement
from math import comb
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.cards import Card

Array = NDArray[Any]

RANKS = 13
SUITS = 4
# The jack, counted from 0. The engine's `Rank.JACK` is 11.
JACK_INDEX = 10
# How many cards a player keeps.
HAND_SIZE = 4
# [rank]: what a card adds to the count.
PIPS = np.minimum(np.arange(1, RANKS + 1), 10)
# A hand shows 0 to 29 points, so an axis of its possible totals is this long.
SHOW_TOTALS = 30

_SIZES = range(HAND_SIZE + 1)

# Every hand as its sorted ranks, the smallest hands first.
HANDS = [hand for size in _SIZES for hand in combinations_with_replacement(range(RANKS), size)]
NUMBER = {hand: number for number, hand in enumerate(HANDS)}
EMPTY = NUMBER[()]
# OF_SIZE[size] is the slice of numbers that the hands of that size have: all aces to all kings.
OF_SIZE = [slice(NUMBER[(0,) * size], NUMBER[(RANKS - 1,) * size] + 1) for size in _SIZES]
# [hand's number, rank]: how many cards of that rank the hand has.
COUNTS = np.array([[hand.count(rank) for rank in range(RANKS)] for hand in HANDS], dtype=np.int8)
# [hand's number, rank]: the number of the hand with that rank added, for hands of up to three.
ADD = np.array(
    [
        [NUMBER[tuple(sorted((*hand, rank)))] for rank in range(RANKS)]
        for hand in HANDS[: OF_SIZE[HAND_SIZE].start]
    ]
)

# [n, k]: the number of ways to choose k cards from n of one rank.
_CHOOSE = np.array([[comb(n, k) for k in _SIZES] for n in range(SUITS + 1)], dtype=np.float32)


def rank_of(card: Card) -> int:
    """Return a card's rank as this package counts it, from 0 for an ace."""
    return card.rank - 1


def ranks_of(cards: Iterable[Card]) -> list[int]:
    """Return each card's rank as this package counts it, from 0 for an ace."""
    return [card.rank - 1 for card in cards]


def number_of(ranks: Iterable[int]) -> int:
    """Return the index in `HANDS` of the hand with these ranks, given in any order."""
    return NUMBER[tuple(sorted(ranks))]


def place_of(cards: Iterable[Card]) -> int:
    """Return the index of these cards' ranks among the hands of the same size."""
    ranks = ranks_of(cards)
    return number_of(ranks) - OF_SIZE[len(ranks)].start


def places_of_fours(hands: Array) -> Array:
    """Return [hand]: the place of each of many hands of four, given as ranks [card, hand]."""
    numbers = np.array(EMPTY)
    for ranks in hands:
        # This is ADD[numbers, ranks]. Taking from the flattened table is faster.
        numbers = ADD.take(numbers * RANKS + ranks)
    places: Array = numbers - OF_SIZE[HAND_SIZE].start
    return places


def places_with_rank_added(size: int) -> Array:
    """Return [hand of `size`, rank]: the place of the hand that the two make together."""
    places: Array = ADD[OF_SIZE[size]] - OF_SIZE[size + 1].start
    return places


def unseen_ranks(seen: Iterable[int]) -> Array:
    """Return [rank]: how many cards of that rank are left once the `seen` ranks are taken out."""
    return SUITS - np.bincount(np.fromiter(seen, dtype=np.intp), minlength=RANKS)


def ways_to_draw(size: int, unseen: Array) -> Array:
    """Return [hand of `size`]: in how many ways it can be drawn from the unseen cards.

    `unseen` is [rank]: how many cards of that rank there are to draw from.
    """
    by_rank = _CHOOSE[unseen[:, None], COUNTS[OF_SIZE[size]].T]  # [rank, hand]
    by_hand: Array = by_rank.prod(axis=0)
    return by_hand
