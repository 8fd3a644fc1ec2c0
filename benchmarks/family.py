"""The computer's strength and speed at tables of three and four: python -m benchmarks.family"""

import argparse
import random
from statistics import fmean
from time import thread_time

from tqdm import trange

from benchmarks.arena import estimate, play
from benchmarks.rivals import Player
from engine.cards import Card
from engine.moves import Lay, Move
from engine.rules import Rules
from engine.scoring import score_play
from engine.state import opening
from engine.strategy.family.throws import worth_to
from engine.strategy.levels import Level, choose
from engine.strategy.medium import average_best_reply, replies
from engine.views import SeatView


def steady(view: SeatView, rng: random.Random) -> Move:
    """Return the move of Steady, the fixed opponent at a table of three or four.

    It throws as Medium does. In the play it allows for the best reply from the seat on its left,
    even if that seat has said go.
    """
    if not view.playable:
        return choose(Level.MEDIUM, view, rng)
    table = view.table
    left = table.rules.seat_after(view.seat)

    def worth(card: Card) -> tuple[float, int]:
        reply = average_best_reply(replies(view, card), table.cards_left[left])
        points = score_play((*table.series, card)).points
        return points + worth_to(table.rules, view.seat, left) * reply, card.pips

    return Lay(view.seat, max(view.playable, key=worth))


def share_won(player: Player, rules: Rules, seed: str) -> float:
    """Return the share of games that `player` wins when it plays the same decks on each side.

    Steady plays the other seats.
    """
    won = []
    for side in range(rules.sides):
        players = [
            player if seat in rules.seats_of(side) else steady for seat in range(rules.seats)
        ]
        won.append(play(players, seed, opening(rules, dealer=0))[-1].scores[side] == rules.length)
    return fmean(won)


def match(level: Level, rules: Rules, games: int, seed: int) -> None:
    """Play one level against Steady, and print how often it wins and how long it thinks."""
    seconds = []

    def timed(view: SeatView, rng: random.Random) -> Move:
        began = thread_time()
        move = choose(level, view, rng)
        # Forced cards take no thought, and would flatter the average.
        if len({card.rank for card in view.playable}) != 1:
            seconds.append(thread_time() - began)
        return move

    title = f"{level.value} v steady, {rules.seats} seats"
    runs = trange(games // rules.sides, desc=title, unit="run", leave=False)
    wins = estimate([share_won(timed, rules, f"{seed}/{run}") for run in runs])
    print(
        f"{title}, {len(runs) * rules.sides:,} games:"
        f" wins {wins.mean:.1%} ± {100 * wins.margin:.1f};"
        f" {1000 * fmean(seconds):.1f} ms of processor time a choice,"
        f" {1000 * max(seconds):.0f} ms at worst",
        flush=True,
    )


def main() -> None:
    """Play the matches that the command line asks for."""
    parser = argparse.ArgumentParser(description=__doc__)
    levels = [level.value for level in Level]
    parser.add_argument("--levels", nargs="+", choices=levels, default=levels)
    parser.add_argument("--seats", nargs="+", type=int, choices=(3, 4), default=(3, 4))
    parser.add_argument("--games", type=int, default=450, help="for each level and size")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    if args.games < 6:
        parser.error("an interval takes at least 6 games")
    for level in args.levels:
        for seats in args.seats:
            match(Level(level), Rules(seats=seats), args.games, args.seed)


if __name__ == "__main__":
    main()
