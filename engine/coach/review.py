"""Reviews a finished game for one seat: its choices, its luck and its chances of winning."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from engine.cards import Cards
from engine.coach.costs import CHANCE_PER_POINT
from engine.coach.decision import Decision, is_choice, judge
from engine.coach.luck import Luck, luck
from engine.log import Entry, replay
from engine.moves import Deal, Lay, Throw
from engine.state import State
from engine.strategy import odds, tables
from engine.strategy.family import race
from engine.views import seat_view, table_view

# Mistakes are ranked by the chance of winning that they cost. Points count a little too, to rank
# the mistakes in a game that is nearly decided, where none of them changes the chance.
_POINTS_WEIGHT = CHANCE_PER_POINT / 10


class Moment(NamedTuple):
    """One of the player's decisions, with the cards that every seat held just before it."""

    decision: Decision
    # The cards by seat. For a throw, they are all the cards dealt. The other seats' cards are
    # secret, so this may be shown only after the game.
    held: tuple[Cards, ...]


class Review(NamedTuple):
    """All that the coach has to say about one seat's part in a finished game."""

    # Every throw, and every card that was laid from a choice of ranks, in the order of play.
    moments: tuple[Moment, ...]
    # Both players' luck, by seat. It is empty at a table of three or four.
    luck: tuple[Luck, ...]
    # The seat's chance of winning as each deal began and after each of its throws and cards.
    # The last figure is the result: 1 for a win and 0 for a loss.
    chances: tuple[float, ...]
    # The index in `chances` at which each deal begins.
    deal_starts: tuple[int, ...]

    @property
    def mistake_indexes(self) -> list[int]:
        """The indexes in `moments` of the mistakes, the costliest first."""
        seriousness: dict[int, float] = {}
        for index, moment in enumerate(self.moments):
            cost = moment.decision.cost
            if cost.is_mistake:
                seriousness[index] = cost.chance + _POINTS_WEIGHT * cost.points
        return sorted(seriousness, key=lambda index: seriousness[index], reverse=True)

    @property
    def given_up_in_discards(self) -> float:
        """The points that the player's throws gave up against Expert's, over the whole game."""
        return self._points_given_up(Throw)

    @property
    def given_up_in_play(self) -> float:
        """The points that the cards laid gave up against Expert's, over the whole game."""
        return self._points_given_up(Lay)

    def _points_given_up(self, move_type: type[Throw | Lay]) -> float:
        points = [
            moment.decision.cost.points
            for moment in self.moments
            if isinstance(moment.decision.made.move, move_type)
        ]
        return sum(points, 0.0)


def review(start: State, log: Sequence[Entry], seat: int) -> Review:
    """Replay a finished game from `start`, and judge each throw and card of one seat.

    If the player left the game, the moves that the computer then made for them are neither judged
    nor counted in the chances. Raises ValueError if the game is not finished.
    """
    steps = list(replay(start, log))
    end = steps[-1].after if steps else start
    if not end.won:
        raise ValueError("only a finished game can be reviewed")

    moments: list[Moment] = []
    chances: list[float] = []
    deal_starts: list[int] = []
    for step in steps:
        before, move = step.before, step.move
        if before.has_left(seat):
            break
        if isinstance(move, Deal):
            deal_starts.append(len(chances))
            chances.append(_chance_before_deal(step.after, seat))
        elif isinstance(move, Throw | Lay) and move.seat == seat:
            view = seat_view(before, seat)
            decision = judge(view, move)
            chances.append(_clamp_chance(decision.made.chance))
            if is_choice(view):
                held = before.dealt if isinstance(move, Throw) else before.held
                moments.append(Moment(decision, held))

    if not chances:
        # The game ended for this seat before the first deal.
        chances.append(_chance_before_deal(start, seat))
    won = end.won.side == start.rules.side_of(seat) and not end.has_left(seat)
    chances.append(1.0 if won else 0.0)
    return Review(
        moments=tuple(moments),
        luck=(luck(steps, 0), luck(steps, 1)) if start.rules.seats == 2 else (),
        chances=tuple(chances),
        deal_starts=tuple(deal_starts),
    )


def _clamp_chance(chance: float) -> float:
    """Return the chance limited to between 0 and 1, which rounding errors can take it outside."""
    return min(max(chance, 0.0), 1.0)


def _chance_before_deal(state: State, seat: int) -> float:
    """Return a seat's chance of winning, judged only by the scores and by who deals."""
    rules = state.rules
    if rules.seats > 2:
        # `race.chances` takes many sets of scores at once, one a column. This is a single column.
        needed = rules.length - np.array(state.scores)[:, None]
        chances = race.chances(rules, state.dealer, rules.side_of(seat), needed)
        return _clamp_chance(float(chances[0]))
    needs = odds.needs_of(table_view(state), seat)
    return _clamp_chance(odds.chance_before_deal(tables.load(), needs, seat == state.dealer))
