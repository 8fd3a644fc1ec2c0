"""This file plays computer players against each other, to measure which is stronger.

Each series of decks is played twice with the seats swapped, so that most of the luck cancels out.
"""

import random
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from math import sqrt
from statistics import fmean, stdev
from typing import NamedTuple

from tqdm import trange

from benchmarks.rivals import Player
from engine.cards import DECK
from engine.game import apply
from engine.happenings import Happening, Laid, TookGo
from engine.log import Entry, replay
from engine.moves import Deal, Lay, Move
from engine.rules import Rules
from engine.state import Phase, State
from engine.views import seat_view

START = State(Rules(), dealer=0)


class Estimate(NamedTuple):
    """An average, with its margin of error."""

    mean: float
    # Half the width of the 95% interval.
    margin: float


class Result(NamedTuple):
    """How one player did against a rival: its share of the wins, and its average final lead."""

    games: int
    wins: Estimate
    spread: Estimate
    # Each game, with the seat that the player had in it.
    logs: list[tuple[int, list[Entry]]]


def play(players: Sequence[Player], seed: str, start: State = START) -> list[Entry]:
    """Play one whole game, and return its log. The decks depend on the seed alone."""
    shuffler, rng = random.Random(seed), random.Random(f"{seed}/players")
    state, log = start, []
    while not state.won:
        move: Move
        if state.phase is Phase.DEAL:
            move = Deal(tuple(shuffler.sample(DECK, len(DECK))))
        else:
            seat = state.to_move[0]
            move = players[seat](seat_view(state, seat), rng)
        state, _ = apply(state, move)
        log.append(Entry(move, state.scores))
    return log


def duel(player: Player, rival: Player, pairs: int, seed: int, title: str = "") -> Result:
    """Play pairs of games with the seats swapped, and return how `player` did against `rival`.

    A pair of games is one sample, since the two share their luck.
    """
    wins, spreads, logs = [], [], []
    for pair in trange(pairs, desc=title, unit="pair", leave=False):
        first, second = (play(two, f"{seed}/{pair}") for two in ((player, rival), (rival, player)))
        (mine, theirs), (theirs_again, mine_again) = first[-1].scores, second[-1].scores
        leads = (mine - theirs, mine_again - theirs_again)
        logs += [(0, first), (1, second)]
        wins.append(fmean(lead > 0 for lead in leads))
        spreads.append(fmean(leads))
    return Result(2 * pairs, estimate(wins), estimate(spreads), logs)


def pegs_gained(
    log: Sequence[Entry], seat: int, instead: Player, rival: Player, rng: random.Random
) -> Iterator[int]:
    """Yield, for each deal, how much better a seat pegged than the player `instead` would have.

    That is the seat's lead in the play, less the lead that `instead` would have had. The two share
    every card up to the first that they differ on, so little of this is luck.
    """
    lays = (step for step in replay(START, log) if isinstance(step.move, Lay))
    for _, deal in groupby(lays, key=lambda step: step.before.deal):
        steps = list(deal)
        played = other_way = steps[-1].after
        for state, move, _, _ in steps:
            if state.turn == seat and (other_move := instead(seat_view(state, seat), rng)) != move:
                other_way, _ = apply(state, other_move)
                break
        while other_way.phase is Phase.PLAY:
            player = instead if other_way.turn == seat else rival
            other_way, _ = apply(other_way, player(seat_view(other_way, other_way.turn), rng))
        yield _lead(played.happenings, seat) - _lead(other_way.happenings, seat)


def _lead(happenings: Iterable[Happening], seat: int) -> int:
    """Return the points that a seat pegged in the play, less those that its opponent pegged."""
    pegged = (happening for happening in happenings if isinstance(happening, Laid | TookGo))
    return sum(each.points if each.seat == seat else -each.points for each in pegged)


def estimate(samples: list[float]) -> Estimate:
    """Return the mean of the samples, with its 95% margin of error."""
    return Estimate(fmean(samples), 1.96 * stdev(samples) / sqrt(len(samples)))
