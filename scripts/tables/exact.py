"""The tables that follow from the rules alone, worked out with the engine's own scorer."""

from math import comb
from typing import NamedTuple

import numpy as np

from engine.cards import DECK, Card, Cards, Rank, Suit
from engine.scoring import MAX_COUNT, count_of, score_play, score_ranks
from engine.strategy.ranks import HAND_SIZE, HANDS, OF_SIZE, PIPS, RANKS, SUITS, Array
from engine.strategy.tables import FRESH, PASS

# [rank]: a card of that rank, to give to the scorer.
_CARDS = [Card(rank, Suit.CLUBS) for rank in Rank]


class _Series(NamedTuple):
    """All that matters to the rest of a count about the cards laid in it so far."""

    total: int
    # The last ranks laid, as far back as a pair or a run could still reach.
    tail: tuple[int, ...]


_FRESH_SERIES = _Series(total=0, tail=())


class SeriesTables(NamedTuple):
    """The tables about the play. All but `totals` are described in `Tables`."""

    # [series]: its count.
    totals: Array
    fits: Array
    follows: Array
    pegs: Array

    @property
    def last_pegs(self) -> Array:
        """`Tables.last_pegs`: each card's points, with 1 for the last card unless it makes 31."""
        points = self.pegs.copy()
        points[self.fits & (self.follows != FRESH)] += 1
        return points

    @property
    def threat(self) -> Array:
        """`Tables.threat`: the average best score on each series from a hand of each size."""
        # [cards, ranks]: the chance that so many cards all come from so many ranks.
        all_from = np.zeros((HAND_SIZE + 1, RANKS + 1))
        for cards, ranks in np.ndindex(all_from.shape):
            all_from[cards, ranks] = comb(SUITS * ranks, cards) / comb(len(DECK), cards)
        pegs = self.pegs[:, :RANKS]
        # The average of the best score is the sum of the chances that it is over 0, over 1, ...
        chances_of_more = []
        for points in range(pegs.max()):
            ranks_scoring_no_more = (pegs <= points).sum(axis=1)  # [series]
            chances_of_more.append(1 - all_from[:, ranks_scoring_no_more])
        averages: Array = np.sum(chances_of_more, axis=0).astype(np.float16)
        return averages


def show_table() -> Array:
    """Return `Tables.show`: the fifteens, pairs and runs of every four ranks with every starter."""
    hands = HANDS[OF_SIZE[HAND_SIZE]]
    table = np.zeros((len(hands), RANKS), np.uint8)
    for place, hand in enumerate(hands):
        for starter in range(RANKS):
            # Five of a kind cannot happen, and is left at zero.
            if hand.count(starter) < SUITS:
                table[place, starter] = score_ranks(_cards((*hand, starter))).points
    return table


def series_tables() -> SeriesTables:
    """Return the tables for every series that the play can reach, merging those that play alike."""
    every = _every_series()
    kept, merged = _merge_alike(np.column_stack([every.totals, every.pegs]), every.follows)
    return SeriesTables(
        totals=every.totals[kept],
        fits=every.fits[kept],
        follows=merged[every.follows[kept]].astype(np.uint16),
        pegs=every.pegs[kept].astype(np.uint8),
    )


def _every_series() -> SeriesTables:
    """Find and number the series by laying every rank on each one found, from a fresh count on."""
    found = [_FRESH_SERIES]
    numbers = {_FRESH_SERIES: FRESH}
    fits = []
    follows = []
    pegs = []
    # `found` grows during this loop, which ends when no card leads to a new series.
    for number, series in enumerate(found):
        # The row starts as if no card fitted.
        fits.append([False] * (PASS + 1))
        follows.append([number] * (PASS + 1))
        pegs.append([0] * (PASS + 1))
        for rank in range(RANKS):
            total = series.total + _CARDS[rank].pips
            if total > MAX_COUNT:
                break
            tail = (*series.tail, rank)
            after = _FRESH_SERIES if total == MAX_COUNT else _Series(total, _live_tail(total, tail))
            if after not in numbers:
                numbers[after] = len(found)
                found.append(after)
            fits[number][rank] = True
            follows[number][rank] = numbers[after]
            pegs[number][rank] = _last_card_points(total, tail)
    totals = [series.total for series in found]
    return SeriesTables(np.array(totals), np.array(fits), np.array(follows), np.array(pegs))


def _merge_alike(traits: Array, follows: Array) -> tuple[Array, Array]:
    """Group the series that no later cards can tell apart, as in minimising a state machine.

    They are split by `traits` [series, trait], and then by the groups that each card leads to,
    until no group splits further. Return [group]: one series from it, and [series]: its group.
    """
    group_count = 0
    while True:
        _, examples, groups = np.unique(traits, axis=0, return_index=True, return_inverse=True)
        groups = groups.ravel()
        if len(examples) == group_count:
            return examples, groups
        group_count = len(examples)
        traits = np.column_stack([groups, groups[follows]])


def _cards(ranks: tuple[int, ...]) -> Cards:
    return tuple(_CARDS[rank] for rank in ranks)


def _last_card_points(total: int, tail: tuple[int, ...]) -> int:
    """Return what the last rank of `tail` pegs when it brings the count to `total`."""
    cards = _cards(tail)
    # The scorer takes the tail's own count for the count of the whole series, so that is undone.
    pairs_and_runs = score_play(cards).points - _points_for_count(count_of(cards))
    return pairs_and_runs + _points_for_count(total)


def _points_for_count(count: int) -> int:
    return 2 if count in (15, MAX_COUNT) else 0


def _live_tail(total: int, tail: tuple[int, ...]) -> tuple[int, ...]:
    """Return the longest end of `tail` that could still be part of a pair or a run."""
    room = MAX_COUNT - total
    for start in range(len(tail)):
        if _can_score(tail[start:], room):
            return tail[start:]
    return ()


def _can_score(tail: tuple[int, ...], room: int) -> bool:
    """Return whether more cards, of at most `room` pips, could pair or run with all of these."""
    low = min(tail)
    high = max(tail)
    if low == high and len(tail) > 1:
        # Only another of the same rank can score with them.
        return len(tail) < SUITS and bool(PIPS[low] <= room)
    if len(set(tail)) < len(tail):
        return False
    # A run needs its gaps filled. With no gap, it needs the lowest card that would add to it.
    gaps = [rank for rank in range(low, high) if rank not in tail]
    if gaps:
        needed = gaps
    elif low > 0:
        needed = [low - 1]
    elif len(tail) > 1:
        needed = [high + 1]
    else:
        needed = [low]  # A lone ace can be paired.
    enough_cards = len(tail) + len(needed) <= 2 * HAND_SIZE
    return enough_cards and max(needed) < RANKS and bool(PIPS[needed].sum() <= room)
