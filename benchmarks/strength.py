"""The computer's strength, and its speed in processor time: python -m benchmarks.strength"""

import argparse
import random
import subprocess
from functools import partial
from statistics import fmean
from time import thread_time

from benchmarks.arena import duel, estimate, pegs_gained
from benchmarks.rivals import club, forgetful, greedy
from engine.cards import DECK
from engine.moves import Move
from engine.strategy.discards import throws_best_first
from engine.strategy.levels import Level, choose
from engine.views import SeatView

RIVALS = {"greedy": greedy, "club": club, "forgetful": forgetful}
PLAYERS = RIVALS | {level.value: partial(choose, level) for level in Level}
MATCHES = ("easy:greedy", "medium:club", "expert:club", "expert:greedy")

_PYPI_DISCARD = """
import time
from cribbage.card import Deck
from cribbage.players import EnumerativeAIPlayer
player = EnumerativeAIPlayer()
player.hand = list(Deck().draw(6))
began = time.process_time()
player.ask_for_discards()
print(time.process_time() - began)
"""


def match(name: str, rival: str, pairs: int, seed: int, *, learning: bool) -> None:
    """Play two named players against each other, and print the first one's results and speed.

    With `learning`, also print what Expert gains by learning, which takes as long again.
    """
    seconds = []

    def timed(view: SeatView, rng: random.Random) -> Move:
        began = thread_time()
        move = PLAYERS[name](view, rng)
        # Forced cards take no thought, and would flatter the average.
        if len({card.rank for card in view.playable}) != 1:
            seconds.append(thread_time() - began)
        return move

    games, wins, spread, logs = duel(timed, PLAYERS[rival], pairs, seed, f"{name} v {rival}")
    print(
        f"{name} v {rival}, {games:,} games: wins {wins.mean:.1%} ± {100 * wins.margin:.1f},"
        f" by {spread.mean:+.1f} ± {spread.margin:.1f} points a game;"
        f" {1000 * fmean(seconds):.1f} ms a choice, {1000 * max(seconds):.0f} ms at worst",
        flush=True,
    )
    if learning and name == "expert":
        rng = random.Random(seed)
        games_gains = (pegs_gained(log, seat, forgetful, PLAYERS[rival], rng) for seat, log in logs)
        gains = [float(gain) for deals in games_gains for gain in deals]
        mean, margin = estimate(gains)
        print(f"  learning: {mean:+.3f} ± {margin:.3f} points a deal, {len(gains):,} deals")


def discard_speed(pypi_python: str | None, seed: int) -> None:
    """Print the time taken to rank a hand's throws, and PyPI's cribbage's if a Python is given."""
    rng = random.Random(seed)
    hands = [tuple(rng.sample(DECK, 6)) for _ in range(1000)]
    began = thread_time()
    for number, hand in enumerate(hands):
        throws_best_first(hand, own_crib=number % 2 == 0)
    ours = (thread_time() - began) / len(hands)
    print(f"discard analysis: {1000 * ours:.2f} ms a hand")
    if pypi_python:
        theirs = float(subprocess.check_output([pypi_python, "-I", "-c", _PYPI_DISCARD], text=True))
        print(f"PyPI's cribbage: {theirs:.1f} s a hand, so ours is {theirs / ours:,.0f}x as fast")


def _pairing(text: str) -> tuple[str, str]:
    """Return the two names in an argument such as `expert:club`."""
    name, _, rival = text.partition(":")
    if name not in PLAYERS or rival not in PLAYERS:
        raise argparse.ArgumentTypeError(f"give two of {', '.join(PLAYERS)}, as in expert:club")
    return name, rival


def main() -> None:
    """Time the discard, and play the matches that the command line asks for."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--matches",
        nargs="*",
        type=_pairing,
        default=[_pairing(text) for text in MATCHES],
        metavar="PLAYER:RIVAL",
        help=f"default: {' '.join(MATCHES)}",
    )
    parser.add_argument("--pairs", type=int, default=1000, help="of games, for each match")
    parser.add_argument("--learning", action="store_true", help="measure what Expert learns, too")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument(
        "--pypi-python", help="a Python that has cribbage==1.3.2, to time its discard as well"
    )
    args = parser.parse_args()
    if args.pairs < 2:
        parser.error("an interval takes at least 2 pairs")
    discard_speed(args.pypi_python, args.seed)
    for name, rival in args.matches:
        match(name, rival, args.pairs, args.seed, learning=args.learning)


if __name__ == "__main__":
    main()
