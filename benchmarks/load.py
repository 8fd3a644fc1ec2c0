"""The real bot under load, against a stand-in for Discord: python -m benchmarks.load

Linux only. docs/performance.md has the method. It exits 1 if a trial fails or a target is missed.
"""

import argparse
import asyncio
import os
import sys
import time
import traceback
from pathlib import Path
from tempfile import TemporaryDirectory

from tqdm import tqdm

from benchmarks.trials import experts, history, memory, night, restart, traffic
from benchmarks.trials.plan import SHORT, Plan

TRIALS = {
    "traffic": traffic.run,
    "restart": restart.run,
    "experts": experts.run,
    "history": history.run,
    "night": night.run,
    "memory": memory.run,
}


def _print(measure: str, figure: str) -> None:
    tqdm.write(f"{measure:52}{figure}")
    sys.stdout.flush()


def _seconds_stolen() -> float:
    """Return how long a virtual machine's cores have waited for its host, since it started."""
    steal = Path("/proc/stat").read_text().split()[8]
    return int(steal) / os.sysconf("SC_CLK_TCK")


async def _run(name: str, plan: Plan, root: Path) -> bool:
    all_met, start, stolen_before = True, time.monotonic(), _seconds_stolen()
    try:
        async for measure, figure, target, met in TRIALS[name](plan, root / name):
            verdict = "" if met is None else f"  [{target}: {'met' if met else 'MISSED'}]"
            _print(measure, figure + verdict)
            all_met &= met is not False
    except Exception as error:
        traceback.print_exc()
        _print(f"The {name} trial FAILED", repr(error)[:200])
        all_met = False
    took, load = time.monotonic() - start, os.getloadavg()[0]
    stolen = _seconds_stolen() - stolen_before
    _print(f"({name})", f"took {took:.0f} s; load average {load:.2f}; {stolen:.1f} s stolen\n")
    return all_met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--only", choices=TRIALS, action="append", help="run this trial; repeatable"
    )
    parser.add_argument("--short", action="store_true", help="shorter stretches, and fewer games")
    parser.add_argument("--keep", type=Path, help="a new folder for the databases and logs")
    for name, size in Plan()._asdict().items():
        parser.add_argument(f"--{name.replace('_', '-')}", type=int, help=f"default {size:,}")
    options = parser.parse_args()
    sizes = {name: size for name in Plan._fields if (size := getattr(options, name)) is not None}
    plan = (SHORT if options.short else Plan())._replace(**sizes)
    with TemporaryDirectory() as scratch:
        root = (options.keep or Path(scratch)).resolve()
        met = [asyncio.run(_run(name, plan, root)) for name in options.only or TRIALS]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
