"""Compute engine/strategy/tables.npz from the rules and self-play: python -m scripts.make_tables"""

import argparse
import random
from pathlib import Path

import numpy as np
from tqdm import tqdm

from engine.strategy.ranks import Array
from engine.strategy.tables import DEALER, PATH, PONE, Tables, other_role
from scripts.tables import exact, keeping, opponent, outcomes, self_play


def make(rounds: int, deals: int, seed: int) -> Tables:
    """Compute every table, from so many rounds of so many deals of self-play.

    Each round plays against a model fitted to all the rounds before it, which keeps it steady.
    """
    rng = random.Random(seed)
    show = exact.show_table()
    series = exact.series_tables()
    # [role, keep]: the average lead in the play. It is taken as zero until the last round.
    net_pegs = np.zeros((2, len(show)))
    keeps, throws = keeping.keeps_and_throws(show, net_pegs)
    liking, habit = opponent.first_guess(series)
    not_yet = np.zeros(0)
    tables = Tables(
        show=show,
        fits=series.fits,
        follows=series.follows,
        pegs=series.pegs,
        last_pegs=series.last_pegs,
        threat=series.threat,
        keeps=keeps,
        throws=throws,
        liking=liking,
        habit=habit,
        pegging=not_yet,
        odds=not_yet,
        par=not_yet,
    )
    played: list[self_play.SelfPlayDeal] = []
    for number in tqdm(range(rounds), "rounds"):
        # Searching every keep is the slow step, so it waits until the model has all but converged.
        if number == rounds - 1:
            average_pegs = keeping.average_pegs(tables)
            net_pegs = average_pegs.mine - average_pegs.theirs
            keeps, throws = keeping.keeps_and_throws(show, net_pegs)
            tables = tables._replace(keeps=keeps, throws=throws)
        played += self_play.play(tables, net_pegs, deals, rng)
        liking, habit = opponent.fit(series, [lay for deal in played for lay in deal.lays])
        tables = tables._replace(liking=liking, habit=habit)
    happenings = [deal.happenings for deal in played]
    return tables._replace(
        pegging=_pegging_table(outcomes.pegging_totals(happenings), average_pegs),
        odds=outcomes.winning_odds(happenings),
        par=self_play.par(tables, rounds * deals, rng),
    )


def _pegging_table(overall: Array, averages: keeping.AveragePegs) -> Array:
    """Return `Tables.pegging`: the chances `overall` [role, points], fitted to each keep."""
    by_role = []
    for role in (PONE, DEALER):
        mine = keeping.tilted(overall[role], averages.mine[role])
        theirs = keeping.tilted(overall[other_role(role)], averages.theirs[role])
        by_role.append([mine, theirs])
    # The table has the keep before the player.
    return np.array(by_role, dtype=np.float16).swapaxes(1, 2)


def main() -> None:
    """Compute the tables with the settings on the command line, and write them to a file."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--deals", type=int, default=8000, help="of self-play, each round")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--output", type=Path, default=PATH)
    args = parser.parse_args()
    if min(args.rounds, args.deals) < 1:
        parser.error("it takes at least one round of one deal")
    tables = make(args.rounds, args.deals, args.seed)
    np.savez_compressed(args.output, **tables._asdict())
    print(f"Wrote {args.output}: {args.output.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
