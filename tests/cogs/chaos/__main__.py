"""Plays seeded scenarios of a whole club under faults, and checks each.

A seed's last digit is its kind of scenario, from plans.py. Ctrl-C ends the run with its counts so
far. `python -m tests.cogs.chaos.without_fixes` shows that the checks can fail.
"""

import argparse
import signal
import sys
import time
import traceback
from collections import Counter
from contextlib import suppress
from functools import partial
from itertools import groupby
from multiprocessing import Pool

from tqdm import tqdm

from tests.cogs.chaos.journal import Journal
from tests.cogs.chaos.plans import kind_of
from tests.cogs.chaos.run import play


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.cogs.chaos", description=__doc__)
    parser.add_argument("scenarios", type=int)
    parser.add_argument("first_seed", type=int, nargs="?", default=0)
    parser.add_argument(
        "strength", type=int, nargs="?", default=1, help="multiplies brief faults; 0 is no faults"
    )
    parser.add_argument("--jobs", type=int, default=1, help="how many processes to use")
    parser.add_argument(
        "--timeline", action="store_true", help="print every call, click, fault and post"
    )
    options = parser.parse_args()
    seeds = range(options.first_seed, options.first_seed + options.scenarios)
    counts, failed, played = Counter(), [], 0
    pool = Pool(options.jobs, signal.signal, (signal.SIGINT, signal.SIG_IGN))  # Ctrl-C is ours
    with suppress(KeyboardInterrupt), pool:
        results = pool.imap(partial(_play, options), seeds)
        for seed, lines, problems, met in tqdm(results, total=len(seeds), disable=None):
            for line in lines + [f"{seed} ({kind_of(seed)}) {each:.1500}" for each in problems]:
                tqdm.write(line)
            played += 1
            counts += met
            failed += [seed] * bool(problems)
    _print_counts(counts)
    print(f"{played - len(failed)} of {played} scenarios right. Failed seeds: {failed or 'none'}")
    return bool(failed)


def _play(options, seed):
    started = time.process_time()
    try:
        journal = play(seed, options.strength)
    except Exception:
        journal = Journal()
        journal.problems.append(f"harness: {traceback.format_exc()[-1400:]}")
    journal.counts["played: seconds of CPU"] = round(time.process_time() - started)
    return seed, journal.timeline if options.timeline else [], journal.problems, journal.counts


def _print_counts(counts):
    for heading, names in groupby(sorted(counts), key=lambda name: name.partition(":")[0]):
        print(heading.capitalize())
        for name in names:
            print(f"{counts[name]:9,} {name.partition(': ')[2]}")


if __name__ == "__main__":
    sys.exit(main())
