"""Holds the coach's reasons to the facts, in as many seeded positions as it is asked for.

    python -m tests.engine.coach.check 10000 --seed 1

It prints the faults by kind, with an example of each, and exits with 1 if there are any.
"""

import argparse
import random
import sys
from collections import Counter
from dataclasses import dataclass, field

from engine.coach.costs import FREE, ranked_candidates
from engine.coach.decision import Decision
from engine.coach.hint import explain
from engine.views import seat_view
from tests.engine.coach import claims
from tests.engine.coach.facts import Position, cards_in
from tests.engine.coach.positions import position


@dataclass
class Report:
    reasons: int = 0
    untrue: int = 0
    # How often each kind of claim was read, and each kind of fault found.
    claims: Counter = field(default_factory=Counter)
    faults: Counter = field(default_factory=Counter)
    examples: dict = field(default_factory=dict)

    def add(self, at, reason):
        made, faults = claims.check(at, reason)
        self.reasons += 1
        self.untrue += bool(faults)
        self.claims.update(made)
        self.faults.update(faults)
        for fault in faults:
            self.examples.setdefault(fault, f"{describe(at)}\n    {reason}")

    def add_position(self, state, seat, chance):
        """Check the hint, and the correction of one worse choice if there is any."""
        view = seat_view(state, seat)
        options = tuple(ranked_candidates(view))
        self.add(Position(state, seat, options), explain(view, options))
        decisions = [Decision(view, options, option) for option in options]
        if worse := [decision for decision in decisions if decision.cost != FREE]:
            decision = chance.choice(worse)
            self.add(Position(state, seat, options, decision.made), decision.reason())


def describe(at):
    def text(cards):
        return " ".join(map(str, cards))

    return (
        f"{at.rules.seats} to {at.rules.length}, {at.state.scores}, seat {at.seat},"
        f" dealer {at.state.dealer}, holding {text(at.view.held)}, laid [{text(at.state.series)}],"
        f" best {text(cards_in(at.best))}"
    )


def check_positions(count, seed):
    report, chance = Report(), random.Random(seed)
    for number in range(count):
        report.add_position(*position(seed, number), chance)
    return report


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("positions", type=int)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    report = check_positions(arguments.positions, arguments.seed)
    for name, times in report.claims.most_common():
        print(f"{times:6} read: {name}")
    for fault, times in report.faults.most_common():
        print(f"{times:6} FAULT: {fault}\n    {report.examples[fault]}")
    print(f"{arguments.positions} positions, {report.reasons} reasons, {report.untrue} with faults")
    return 1 if report.faults else 0


if __name__ == "__main__":
    sys.exit(main())
