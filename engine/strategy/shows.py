"""What hands and cribs score in the show, worked out for many hands and starters at once."""

from collections.abc import Sequence

import numpy as np

from engine.cards import Cards, Rank
from engine.strategy.ranks import (
    ADD,
    HAND_SIZE,
    HANDS,
    OF_SIZE,
    SUITS,
    Array,
    number_of,
    place_of,
    ranks_of,
)
from engine.strategy.tables import Tables

# A flush in the hand alone, and one that the starter joins.
FOUR_CARD_FLUSH = 4
FIVE_CARD_FLUSH = 5

# [throw]: the lower rank and the higher rank of every throw of two cards.
LOWER_THROWN, HIGHER_THROWN = np.array(HANDS[OF_SIZE[2]]).T


def hand_points(
    tables: Tables, keeps: Sequence[Cards], starters: Cards, *, suits: bool = True
) -> Array:
    """Return [keep, starter]: what each hand of four cards scores with each starter.

    Without `suits`, flushes and nobs are left out.
    """
    by_starter_rank = tables.show[[place_of(keep) for keep in keeps]]
    points: Array = by_starter_rank[:, ranks_of(starters)].astype(np.intp)
    if suits:
        by_starter_suit = nobs_points(keeps) + flush_points(keeps, crib=False)
        points += by_starter_suit[:, suits_of(starters)]
    return points


def crib_points(tables: Tables, throws: Sequence[Cards]) -> Array:
    """Return [my throw, their throw, starter's rank]: the crib's fifteens, pairs and runs.

    `throws` are mine. Theirs are every two ranks, by place.
    """
    mine = np.array([number_of(ranks_of(throw)) for throw in throws])
    cribs = ADD[ADD[mine[:, None], LOWER_THROWN], HIGHER_THROWN]
    points: Array = tables.show[cribs - OF_SIZE[HAND_SIZE].start]
    return points


def nobs_points(hands: Sequence[Cards]) -> Array:
    """Return [hand, starter's suit]: 1 if the hand has the jack of that suit, and otherwise 0."""
    points = np.zeros((len(hands), SUITS), np.intp)
    for row, hand in enumerate(hands):
        for card in hand:
            if card.rank is Rank.JACK:
                points[row, card.suit] = 1
    return points


def flush_points(hands: Sequence[Cards], *, crib: bool) -> Array:
    """Return [hand, starter's suit]: the points for a flush. A crib's must include the starter.

    For part of a hand, such as a throw, it is the points if the other cards match its suit.
    """
    points = np.zeros((len(hands), SUITS), np.intp)
    for row, hand in enumerate(hands):
        if len({card.suit for card in hand}) == 1:
            points[row] = 0 if crib else FOUR_CARD_FLUSH
            points[row, hand[0].suit] = FIVE_CARD_FLUSH
    return points


def suits_of(cards: Cards) -> Array:
    """Return [card]: each card's suit, as an index."""
    return np.array([card.suit for card in cards], np.intp)
