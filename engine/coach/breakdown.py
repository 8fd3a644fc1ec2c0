"""Divides what one throw gains on another between the hand, the crib and the pegging."""

from enum import Enum
from itertools import product

import numpy as np

from engine.coach.candidates import cards_of, ranks_in
from engine.strategy import family, tables, throw_chances
from engine.strategy.expert import Candidate
from engine.strategy.figures import MixedThrow
from engine.views import SeatView


class Part(Enum):
    """One of the three things that a throw changes, in the order of `ThrowPoints`."""

    HAND = "hand"
    CRIB = "crib"
    PEGGING = "pegging"


# What one throw gains on another in each part. A loss is below zero.
Breakdown = dict[Part, float]


def points_by_part(throw: Candidate, other: Candidate) -> Breakdown:
    """Return the average points that `throw` gains on `other` in each part, to one decimal."""
    assert throw.parts and other.parts
    return {
        part: round(mine - others, 1)
        for part, mine, others in zip(Part, throw.parts, other.parts, strict=True)
    }


def points_gained(option: Candidate, other: Candidate) -> float:
    """Return the average points that `option` gains on `other`, as every screen writes them.

    For a throw it is the sum of the rounded parts, so that the figures shown add up.
    """
    if option.parts:
        return round(sum(points_by_part(option, other).values()), 1)
    return round(option.points - other.points, 1)


def chances_by_part(view: SeatView, throw: Candidate, other: Candidate) -> Breakdown:
    """Return the chance of winning that `throw` gains on `other` in each part.

    Expert values the eight ways to take each part from one throw or the other. A part's gain is
    the average difference that it makes to them.
    """
    both = (cards_of(throw.move), cards_of(other.move))
    # Suits do not score in the play, so throws of the same ranks peg alike.
    pegging = (both[0], both[0]) if ranks_in(throw) == ranks_in(other) else both
    mixes = [MixedThrow(*sources) for sources in product(both, both, pegging)]
    if view.table.rules.seats > 2:
        chances = family.chances_of_mixes(view, mixes)
    else:
        chances = throw_chances.chances_of_mixes(tables.load(), view, mixes)
    # [hand, crib, pegging], where 0 takes that part from `throw` and 1 takes it from `other`.
    by_source = chances.reshape(2, 2, 2)
    return {
        part: float(np.mean(by_source.take(0, axis) - by_source.take(1, axis)))
        for axis, part in enumerate(Part)
    }


def deciding_part(gains: Breakdown) -> Part:
    """Return the part that puts the better throw ahead.

    That is the one that gains most. But the hand and the crib are traded against each other, and
    when the trade gains nothing, the pegging decides however small it is.
    """
    if gains[Part.HAND] + gains[Part.CRIB] <= 0 < gains[Part.PEGGING]:
        return Part.PEGGING
    return max(Part, key=lambda part: gains[part])
