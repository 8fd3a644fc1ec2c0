"""A simple model of sound pegging, and a way to run thousands of plays with it at once.

A player lays the card for which two figures, both in points, add up to the most. The *liking*
depends only on the card and the series. The *taste* belongs to one card in one player's hand.
Unlike the liking in tables.py, these are added and not multiplied.

As an axis, "play" is one simulated run of the play, to its last card. expert.py calls it a trial.
"""

from collections.abc import Sequence
from functools import cache
from itertools import cycle
from typing import NamedTuple

import numpy as np

from engine.rules import Rules
from engine.strategy.ranks import HAND_SIZE, PIPS, RANKS, Array
from engine.strategy.tables import FRESH, PASS, load

# The winner of a game that is not over.
NOBODY = -1
# A taste so strong that the card is the very next one laid.
LAY_AT_ONCE = 50
# In points: how much safer a card is for each card of its rank that the player has seen.
SAFETY_PER_CARD_SEEN = 0.13
# In points: the standard deviation of the random part of a taste.
_TASTE_DEVIATION = 0.1

# For speed, `play_out` packs three things about a card into one integer:
#
#     (liking + taste, in hundredths of a point) * 64  +  rank * 4  +  its slot in the hand
#
# The greatest integer in a hand then names its own card, and `max` is much faster than numpy's
# `argmax`. The slot makes sure that no two cards in a hand are equal.
_STEPS_PER_POINT = 100
_WORTH_UNIT = 64
_RANK_UNIT = HAND_SIZE
# What a card that does not fit is packed as: a pass, and worth less than any card that does fit.
_PACKED_PASS = -(2**24) + PASS * _RANK_UNIT


class Pegged(NamedTuple):
    """How each of many plays came out."""

    # [side, play]: all that it pegs, as if the board had no end.
    points: Array
    # [play]: the first side to peg out, or NOBODY.
    winner: Array


@cache
def likings(sides: int) -> Array:
    """Return [series, rank]: a card's points, less the average best reply from three random cards.

    With three sides, the reply counts half. A card that does not fit gets minus infinity.
    """
    tables = load()
    pegs = tables.pegs[:, :RANKS]
    # The chance that each reply, from the worst up, is the best of the three.
    chance_of_best = np.diff(np.linspace(0, 1, RANKS + 1, dtype=np.float32) ** 3)
    risk = np.einsum("sr,r->s", np.sort(pegs, axis=1), chance_of_best) / (sides - 1)  # [series]
    # Other things being equal, a high card goes first.
    tie_break = PIPS.astype(np.float32) / 200
    liking = pegs - risk[tables.follows[:, :RANKS]] + tie_break
    return np.where(tables.fits[:, :RANKS], liking, -np.inf)


def random_tastes(sides: int, hand: Array, seen: Array, rng: np.random.Generator) -> Array:
    """Draw [card, play]: a player's taste for each of the ranks `hand` [card, play].

    A card is safer to lay when the player holds or has seen others of its rank, since fewer are
    left to pair it. `seen` is [rank]: how many cards of that rank are face up.
    """
    same_rank = (hand[:, None] == hand).sum(axis=0, dtype=np.int8) + seen[hand]
    noise = rng.standard_normal(hand.shape, np.float32)
    tastes: Array = (SAFETY_PER_CARD_SEEN * same_rank + _TASTE_DEVIATION * noise) / (sides - 1)
    return tastes


def play_out(
    rules: Rules,
    hands: Sequence[Array],
    tastes: Sequence[Array],
    series: int,
    turn: int,
    needs: Array,
) -> Pegged:
    """Finish many plays from the same `series`, with the seat `turn` to lay first.

    `hands` holds each seat's ranks as [card, play], `tastes` the same cards' tastes, and `needs`
    the points to go as [side, play]. The turn goes round in all the plays together: a seat with no
    card that fits lays PASS, which changes nothing.
    """
    tables = load()
    packed_likings = _packed_likings(rules.sides)
    packed_tastes = [_packed_tastes(taste) for taste in tastes]
    # These are copies, in which a card becomes PASS once it is laid.
    hands = [hand.astype(np.int8) for hand in hands]
    # [seat, play]: its lowest rank, or PASS if it has no cards.
    lowest = np.array([hand.min(axis=0, initial=PASS) for hand in hands])
    # [play]: its series, kept as the index where that row starts in a flattened table. Then
    # `table.take(row_start + rank)` is table[series, rank], but faster.
    row_length = tables.fits.shape[1]
    play_count = needs.shape[1]
    row_start = np.full(play_count, series * row_length)
    points = np.zeros(needs.shape, np.int16)
    winner = np.full(play_count, NOBODY, np.int8)
    for side in range(rules.sides):
        winner[needs[side] <= 0] = side

    seat_before = (turn - 1) % rules.seats
    turns = cycle(rules.round_from(seat_before))
    while lowest.min() < PASS:
        seat = next(turns)
        if lowest[seat].min() == PASS:
            continue
        hand = hands[seat]
        packed = packed_likings.take(row_start + hand) + packed_tastes[seat]  # [card, play]
        best = packed.max(axis=0)
        # The mask is a fast `% _WORTH_UNIT`.
        rank = (best & (_WORTH_UNIT - 1)) // _RANK_UNIT
        is_laid = (packed == best) & (rank != PASS)
        # This is a fast `hand[is_laid] = PASS`. It works because PASS is above every rank.
        np.maximum(hand, is_laid * np.int8(PASS), out=hand)
        lowest[seat] = hand.min(axis=0)

        cell = row_start + rank
        row_start = tables.follows.take(cell).astype(np.intp) * row_length
        anyone_can_lay = tables.fits.take(row_start + lowest.min(axis=0))
        # A count of 31 has had its points, and has already become a fresh one.
        takes_go = ~anyone_can_lay & (row_start != FRESH)
        side = rules.side_of(seat)
        points[side] += tables.pegs.take(cell) + takes_go  # True adds the one point for a go.
        # FRESH is 0, so multiplying by False starts a new count.
        row_start *= anyone_can_lay
        winner[(points[side] >= needs[side]) & (winner == NOBODY)] = side
    return Pegged(points, winner)


@cache
def _packed_likings(sides: int) -> Array:
    """Return [series, rank or PASS]: the liking and the rank, packed into one integer."""
    fits = load().fits
    packed = np.full(fits.shape, _PACKED_PASS, np.int32)
    # These two list the cells that fit, in the same order.
    steps = np.rint(likings(sides)[fits[:, :RANKS]] * _STEPS_PER_POINT).astype(np.int32)
    _, ranks = fits.nonzero()
    packed[fits] = steps * _WORTH_UNIT + ranks * _RANK_UNIT
    return packed


def _packed_tastes(tastes: Array) -> Array:
    """Return [card, play]: the taste and the card's slot in the hand, packed into one integer."""
    slots = np.arange(len(tastes), dtype=np.int32)[:, None]
    packed: Array = (tastes * _STEPS_PER_POINT).astype(np.int32) * _WORTH_UNIT + slots
    return packed
