"""Seeded games for the strategy tests, each played once however many tests read it."""

from functools import cache, partial

from benchmarks.arena import play
from benchmarks.rivals import greedy
from engine.log import replay
from engine.moves import Lay, Throw
from engine.state import State
from engine.strategy.levels import Level, choose
from engine.views import seat_view
from tests.engine.table import DEALER, STANDARD

START = State(STANDARD, DEALER)


def at_random(view, rng):
    if view.playable:
        return Lay(view.seat, rng.choice(view.playable))
    return Throw(view.seat, tuple(sorted(rng.sample(view.held, 2))))


PLAYERS = {"random": at_random, "greedy": greedy} | {
    level.value: partial(choose, level) for level in Level
}


@cache
def game(first, second, number, start=START):
    return tuple(play((PLAYERS[first], PLAYERS[second]), f"tests/{number}", start))


def turns(log, start=START):
    """Each throw and card of a game: the state before it, the mover's view, and the move."""
    for state, move, _, _ in replay(start, log):
        if isinstance(move, Throw | Lay):
            yield state, seat_view(state, move.seat), move
