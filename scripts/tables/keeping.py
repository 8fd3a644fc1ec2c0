"""What each keep pegs on average, and so what players keep and throw."""

from itertools import combinations, combinations_with_replacement
from math import comb, prod
from typing import NamedTuple

import numpy as np
from tqdm import tqdm

from engine.cards import DECK
from engine.strategy.beliefs import FLUSH_CHANCE, likely_keeps
from engine.strategy.ranks import (
    ADD,
    COUNTS,
    EMPTY,
    HAND_SIZE,
    HANDS,
    JACK_INDEX,
    NUMBER,
    OF_SIZE,
    RANKS,
    SUITS,
    Array,
    unseen_ranks,
    ways_to_draw,
)
from engine.strategy.search import PEG_LIMIT, Position, Stakes, lay_values, waiting_value
from engine.strategy.shows import HIGHER_THROWN, LOWER_THROWN
from engine.strategy.tables import DEALER, FRESH, PONE, Tables, other_role

# A throw that is worse by this many points is made e times less often. Suits and the board move a
# choice by about so much, and ranks alone cannot show them.
_TEMPERATURE = 0.25
# How many times each role answers the other's throws.
_ANSWERS = 6
_NEWTON_STEPS = 60
# The cards that could be the starter, for a player who has seen only its own six.
_STARTERS = 46
_KEEPS = HANDS[OF_SIZE[HAND_SIZE]]
_THROWS = HANDS[OF_SIZE[2]]


class AveragePegs(NamedTuple):
    """[role, keep]: what a player with that keep pegs on average, and what its opponent does."""

    mine: Array
    theirs: Array


def stakes_for_points() -> Stakes:
    """Return the stakes that make the search play for points, with no thought of the board.

    A payoff's real part is what I peg less what they peg. Its imaginary part is what I peg.
    """
    # Their show makes no difference, so the last axis has one entry, and every hand points to it.
    mine, theirs, _ = np.indices((PEG_LIMIT, PEG_LIMIT, 1))
    payoff = (mine - theirs + 1j * mine).astype(np.complex64)
    return Stakes(payoff, shows=np.zeros(len(_KEEPS), np.uint8))


def average_pegs(tables: Tables) -> AveragePegs:
    """Search the whole play for every keep in both roles, and return what each player pegs."""
    stakes = stakes_for_points()
    values = np.zeros((2, len(_KEEPS)), complex)
    for place, keep in enumerate(tqdm(_KEEPS, "keeps", leave=False)):
        by_first_card = lay_values(tables, _start_of_play(tables, PONE, keep), stakes)
        values[PONE, place] = max(by_first_card.values(), key=lambda value: value.real)
        values[DEALER, place] = waiting_value(tables, _start_of_play(tables, DEALER, keep), stakes)
    lead = values.real
    mine = values.imag
    return AveragePegs(mine, theirs=mine - lead)


def _start_of_play(tables: Tables, role: int, keep: tuple[int, ...]) -> Position:
    their_role = other_role(role)
    weights = likely_keeps(tables, their_role, unseen_ranks(keep))
    return Position(their_role, FRESH, held=NUMBER[keep], they_laid=EMPTY, weights=weights)


def tilted(overall: Array, means: Array) -> Array:
    """Return [mean, points]: the chances nearest to `overall` [points] that have each mean.

    They are `overall` times exp(tilt * points), with each tilt found by Newton's method.
    """
    points = np.arange(len(overall))
    tilt = np.zeros((len(means), 1))
    for _ in range(_NEWTON_STEPS):
        chances: Array = overall * np.exp(tilt * points)
        chances /= chances.sum(axis=1, keepdims=True)
        mean = (chances * points).sum(axis=1)
        variance = (chances * points**2).sum(axis=1) - mean**2
        # Short steps keep the method from overshooting.
        tilt += np.clip((means - mean) / (variance + 1e-6), -0.2, 0.2)[:, None]
    return chances


def keeps_and_throws(show: Array, net_pegs: Array) -> tuple[Array, Array]:
    """Return `Tables.keeps` and `Tables.throws`, over every six ranks that could be dealt.

    The best throw depends on what the opponent throws, so the two roles answer each other several
    times. `net_pegs` is [role, keep]: the average lead in the play.
    """
    sixes = [six for six in combinations_with_replacement(range(RANKS), 6) if _ways_to_deal(six)]
    ways_to_deal = np.array([_ways_to_deal(six) for six in sixes])[:, None]
    # [six, choice]: the numbers of the hands thrown and kept. `combinations` gives them in such an
    # order that the n-th two from the start are the rest of the n-th four from the end.
    throw = np.array([[NUMBER[two] for two in combinations(six, 2)] for six in sixes])
    keep = np.array([[NUMBER[four] for four in combinations(six, 4)][::-1] for six in sixes])
    throw_place = throw - OF_SIZE[2].start
    keep_place = keep - OF_SIZE[HAND_SIZE].start
    # [hand's number]: about one starter in four makes a jack nobs.
    nobs = COUNTS[:, JACK_INDEX] / SUITS
    unseen = np.array([unseen_ranks(six) for six in sixes])
    # [six, choice]: the hand's average.
    hand = np.einsum("scr,sr->sc", show[keep_place], unseen) / _STARTERS + nobs[keep]

    keeps = np.ones((2, len(_KEEPS)))
    throws = np.ones((2, len(_THROWS)))
    for _ in range(_ANSWERS):
        for role in (PONE, DEALER):
            by_throw = crib_averages(show, throws[other_role(role)]) + nobs[OF_SIZE[2]]
            crib = by_throw[throw_place]
            value = hand + crib if role == DEALER else hand - crib
            value += net_pegs[role, keep_place]
            # [six, choice]: in proportion to how often that six is dealt and that choice made.
            frequency = np.exp((value - value.max(axis=1, keepdims=True)) / _TEMPERATURE)
            frequency *= ways_to_deal / frequency.sum(axis=1, keepdims=True)
            keeps[role] = _against_chance(keep, frequency, HAND_SIZE)
            throws[role] = _against_chance(throw, frequency, 2)
    return keeps.astype(np.float32), throws.astype(np.float32)


def _ways_to_deal(ranks: tuple[int, ...]) -> int:
    return prod(comb(SUITS, ranks.count(rank)) for rank in set(ranks))


def _against_chance(hands: Array, frequency: Array, size: int) -> Array:
    """Return [hand of `size`]: how many times likelier than by chance a player chooses it.

    `hands` is [six, choice]: a hand's number, and `frequency` is how often that choice is made.
    """
    chosen = np.bincount(hands.ravel(), frequency.ravel(), len(HANDS))[OF_SIZE[size]]
    by_chance = ways_to_draw(size, np.full(RANKS, SUITS)) / comb(len(DECK), size)
    # A flush is kept whatever its ranks.
    ratios: Array = (1 - FLUSH_CHANCE) * chosen / chosen.sum() / by_chance + FLUSH_CHANCE
    return ratios


def crib_averages(show: Array, their_throws: Array) -> Array:
    """Return [my throw]: the crib's average fifteens, pairs and runs.

    `their_throws` is the opponent's row of `Tables.throws`.
    """
    averages = []
    for mine in _THROWS:
        # [their throw]: the number of the whole crib.
        cribs = ADD[ADD[NUMBER[mine], LOWER_THROWN], HIGHER_THROWN]
        by_throw = ways_to_draw(2, unseen_ranks(mine)) * their_throws
        starters_left = SUITS - COUNTS[cribs]  # [their throw, rank]
        points = show[cribs - OF_SIZE[HAND_SIZE].start]
        averages.append(np.average(points, weights=by_throw[:, None] * starters_left))
    return np.array(averages)
