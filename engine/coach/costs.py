"""Lists a seat's options as Expert ranks them, and works out what a worse option costs."""

from typing import NamedTuple

from engine.coach.breakdown import points_gained
from engine.coach.candidates import TOSS_UP_POINTS, cards_of, ranks_in
from engine.coach.situation import near_the_finish
from engine.strategy import expert, family, tables
from engine.strategy.expert import Candidate
from engine.strategy.figures import MixedThrow
from engine.views import SeatView

# About how much one point adds to the chance of winning a close game. It puts points and chances
# on one scale.
CHANCE_PER_POINT = 0.025
# An option that gives up less than this and than `TOSS_UP_POINTS` is a toss-up with the best.
_TOSS_UP_CHANCE = 0.005
# An option that gives up this many points, or their worth in chance of winning, is a mistake.
_MISTAKE_POINTS = 0.5


class Cost(NamedTuple):
    """What an option gives up against the best one, in points and in chance of winning (0 to 1)."""

    points: float = 0.0
    chance: float = 0.0

    @property
    def size(self) -> float:
        """The cost as one figure: its points, or its chance turned into points if that is more."""
        return max(self.points, self.chance / CHANCE_PER_POINT)

    @property
    def is_mistake(self) -> bool:
        """Whether the cost is large enough for the coach to call the option a mistake."""
        return self.size >= _MISTAKE_POINTS


# The cost of the best option, and of every toss-up with it.
FREE = Cost()


def ranked_candidates(view: SeatView) -> list[Candidate]:
    """Return every throw or card that the seat may choose now, best first, at any size of table.

    Raises ValueError if the seat has nothing to throw or lay.
    """
    if view.table.rules.seats > 2:
        options = family.candidates(view)
        return options if view.thrown else _with_one_pegging_a_rank(view, options)
    return expert.candidates(tables.load(), view)


def cost_of(view: SeatView, best: Candidate, other: Candidate) -> Cost:
    """Return what choosing `other` gives up against `best`, or `FREE` if they are a toss-up."""
    points = _lead(best, other)
    chance = max(best.chance - other.chance, 0.0)
    if near_the_finish(view):
        # Points beyond the winning score, or in a hand that will not be counted, are worth
        # nothing. So points are charged only as far as they cost chances.
        points = min(points, chance / CHANCE_PER_POINT)
    if points < TOSS_UP_POINTS and chance < _TOSS_UP_CHANCE:
        return FREE
    return Cost(points, chance)


def chances_decide(view: SeatView, best: Candidate, rival: Candidate) -> bool:
    """Return whether `best` beats `rival` because of the scores, more than for its points.

    That is so when a side is near the finish, or when `best` gains no points over `rival`.
    """
    return near_the_finish(view) or _lead(best, rival) < TOSS_UP_POINTS


def _with_one_pegging_a_rank(view: SeatView, throws: list[Candidate]) -> list[Candidate]:
    """Return the throws of a table of three or four, with the same pegging for the same ranks.

    Suits do not score in the play. But Expert estimates it from a sample, whose noise would have
    the coach call one of two kings a slip. So each throw takes the pegging of the best of its rank.
    """
    models = [next(one for one in throws if ranks_in(one) == ranks_in(throw)) for throw in throws]
    if models == throws:
        return throws
    mixes = [
        MixedThrow(cards_of(throw.move), cards_of(throw.move), pegging=cards_of(model.move))
        for throw, model in zip(throws, models, strict=True)
    ]
    chances = family.chances_of_mixes(view, mixes).tolist()
    evened = []
    for throw, model, chance in zip(throws, models, chances, strict=True):
        assert throw.parts and model.parts
        points = throw.points + model.parts.pegging - throw.parts.pegging
        parts = throw.parts._replace(pegging=model.parts.pegging)
        evened.append(Candidate(throw.move, chance, points, parts))
    # The first stays first, since it is Expert's move.
    return [evened[0], *expert.best_first(evened[1:])]


def _lead(option: Candidate, other: Candidate) -> float:
    """Return the points by which `option` is ahead, or 0 if the figures shown would not say so."""
    return max(option.points - other.points, 0.0) if points_gained(option, other) > 0 else 0.0
