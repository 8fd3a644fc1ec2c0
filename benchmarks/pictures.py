"""Measures the file size and CPU time of each kind of picture: python -m benchmarks.pictures"""

import argparse
import random
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import accumulate
from statistics import fmean
from typing import NamedTuple

from tqdm import tqdm

from bot.render.pictures import (
    Picture,
    bracket_picture,
    card_emoji,
    chances_chart,
    hand_picture,
    rating_chart,
    table_picture,
)
from engine.cards import DECK
from engine.game import apply
from engine.moves import Deal, Declare, Lay, Move, Throw
from engine.rules import Rules
from engine.scoring import score_show
from engine.state import Phase, State, opening
from engine.tournament.knockout import Knockout
from engine.views import TableView, table_view

# A function that draws one particular picture. An emoji comes back as bytes.
Drawing = Callable[[], Picture | bytes]

NAMES = ("Alice", "Bob", "Zoë Ångström", "Владимир", "山田太郎", "The Right Honourable Muggins III")


class _Measurement(NamedTuple):
    """What one picture cost: the size of its file, and the CPU time to draw it."""

    kilobytes: float
    milliseconds: float


def tables_of_a_game(rules: Rules, seed: int) -> Iterator[TableView]:
    """Play a game at random, and yield the table after each show and at the result."""
    chance = random.Random(seed)
    state = opening(rules, dealer=seed % 2)
    while not state.won:
        state, _ = apply(state, _any_move(state, chance))
        if state.phase in (Phase.DEAL, Phase.OVER):
            yield table_view(state)


def knockout_after(players: int, ties: int, chance: random.Random) -> Knockout:
    """Return a knockout in which up to `ties` ties have been decided at random."""
    knockout = Knockout.drawn(range(players))
    for _ in range(min(ties, players - 1)):
        first_wins = chance.random() < 0.5
        tie = knockout.due()[0]
        knockout = knockout.forfeit(tie.number, [tie.players[first_wins]], excused=False)
    return knockout


def _any_move(state: State, chance: random.Random) -> Move:
    """Choose a legal move at random."""
    if state.phase is Phase.DEAL:
        return Deal(tuple(chance.sample(DECK, len(DECK))))
    seat = state.to_move[0]
    if state.phase is Phase.DISCARD:
        return Throw(seat, tuple(chance.sample(state.held[seat], state.rules.cards_thrown)))
    if state.phase is Phase.PLAY:
        return Lay(seat, chance.choice(state.playable(seat)))
    return Declare(seat, chance.randrange(9))


def _drawings(games: int) -> dict[str, Sequence[Drawing]]:
    """Return the drawings to measure, by the name of their row in the report."""
    chance = random.Random(0)

    def tables(rules: Rules) -> list[Drawing]:
        return [
            partial(table_picture, table, chance.choices(NAMES, k=rules.seats))
            for seed in range(games)
            for table in tables_of_a_game(rules, seed)
        ]

    def bracket() -> Drawing:
        knockout = knockout_after(64, ties=chance.randrange(64), chance=chance)
        names = dict(enumerate(chance.choices(NAMES, k=64)))
        return partial(bracket_picture, knockout, names)

    def hand() -> Drawing:
        starter, *cards = chance.sample(DECK, 5)
        return partial(hand_picture, tuple(cards), starter, score_show(cards, starter).points)

    def ratings() -> Drawing:
        changes = [chance.uniform(-16, 16) for _ in range(chance.randrange(1, 400))]
        return partial(rating_chart, list(accumulate(changes, initial=1500.0)))

    def chances() -> Drawing:
        walk = accumulate((chance.gauss(0, 0.05) for _ in range(100)), initial=0.5)
        clamped = [min(max(step, 0), 1) for step in walk]
        return partial(chances_chart, clamped, deal_starts=range(0, 100, 10))

    return {
        "table to 121": tables(Rules()),
        "table to 61": tables(Rules(61)),
        "table of 3": tables(Rules(seats=3)),
        "table of 4": tables(Rules(seats=4)),
        "bracket of 64": [bracket() for _ in range(games)],
        "hand": [hand() for _ in range(games)],
        "rating chart": [ratings() for _ in range(games)],
        "chances chart": [chances() for _ in range(games)],
        "emoji": [partial(card_emoji, card) for card in DECK],
    }


def _measure(drawing: Drawing) -> _Measurement:
    """Draw a picture once, and return what it cost."""
    start = time.process_time()
    result = drawing()
    spent = time.process_time() - start
    data = result if isinstance(result, bytes) else result.data
    return _Measurement(kilobytes=len(data) / 1000, milliseconds=spent * 1000)


def main() -> None:
    """Draw every picture twice, and print a row of figures for each kind."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=30, help="games to draw at each length")
    kinds = _drawings(parser.parse_args().games)
    print("Cold is the worst of a first pass, which fills the caches; the rest is a second pass.")
    print(f"{'':14}{'pictures':>9}{'mean kB':>9}{'worst kB':>9}", end="")
    print(f"{'mean ms':>9}{'worst ms':>9}{'cold ms':>9}")
    for kind, drawings in kinds.items():
        both_passes = tqdm([*drawings, *drawings], kind, leave=False, disable=None)
        measurements = [_measure(drawing) for drawing in both_passes]
        sizes = [measurement.kilobytes for measurement in measurements]
        times = [measurement.milliseconds for measurement in measurements]
        cold = times[: len(drawings)]
        warm = times[len(drawings) :]
        figures = (fmean(sizes), max(sizes), fmean(warm), max(warm), max(cold))
        print(f"{kind:14}{len(drawings):9}" + "".join(f"{figure:9.1f}" for figure in figures))


if __name__ == "__main__":
    main()
