"""Decides whether a fact about Expert's choice may be given as its reason."""

from collections.abc import Callable
from typing import Generic, NamedTuple, TypeVar

from engine.views import SeatView

# A throw or a card that has been tried out.
Trial = TypeVar("Trial")


class Comparison(NamedTuple, Generic[Trial]):
    """Expert's choice, set against a clearly worse option that the reason will name."""

    view: SeatView
    better: Trial
    worse: Trial
    # This is `worse` again, unless the runner-up is a toss-up with `better` and so was passed over.
    # A reason must not praise something in which the runner-up does better.
    runner_up: Trial

    def has_more(self, measure: Callable[[Trial], float], by: float = 1) -> bool:
        """Return whether `better` beats `worse` by so much, and at least equals the runner-up."""
        figure = measure(self.better)
        return figure >= measure(self.worse) + by and figure >= measure(self.runner_up)

    def has_less(self, measure: Callable[[Trial], float], by: float = 1) -> bool:
        """Return the same as `has_more`, for a measure in which less is better."""
        return self.has_more(lambda trial: -measure(trial), by)
