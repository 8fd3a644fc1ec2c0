"""Memory and disk, while a thousand games are open and a thousand more are played through."""

import asyncio
import math
import sqlite3
from collections.abc import AsyncIterator
from contextlib import closing
from pathlib import Path
from statistics import mean

from benchmarks.standin.players import Club
from benchmarks.standin.process import BotProcess
from benchmarks.standin.server import StandIn
from benchmarks.trials.copies import open_games
from benchmarks.trials.crowd import Crowd
from benchmarks.trials.meter import Reading, measure
from benchmarks.trials.plan import MOST_MEMORY, Finding, Plan, at_most

LENGTH = 61
_STAGES = 8


async def run(plan: Plan, folder: Path) -> AsyncIterator[Finding]:
    async with StandIn(latency=0) as discord:
        club = Club(discord, patience=30)
        crowd = Crowd(club, await open_games(club, folder, plan.games, [{"length": LENGTH}]))
        async with BotProcess(discord, folder, "--no-limits") as bot:
            await crowd.wake_up()
            sizes, readings = [bot.mebibytes()], []
            yield at_most(f"Memory with {plan.games:,} open games", sizes[0], 120, " MiB")
            games_a_stage = math.ceil(plan.more_games / _STAGES)
            for stage in range(1, _STAGES + 1):
                playing = crowd.play_out(games_a_stage, f"Stage {stage} of {_STAGES}")
                measuring = asyncio.create_task(measure(discord, bot, playing))
                sizes.append(await _mean_mebibytes(bot, measuring))
                readings.append(await measuring)
                figure = f"{sizes[-1]:.1f} MiB on average, and {bot.mebibytes():.1f} at the end"
                yield Finding(f"Memory in the stage up to {crowd.finished:,} ended", figure)
            growth = 100 * (sizes[-1] / sizes[_STAGES // 2] - 1)
            yield at_most("Memory: growth in the second half", growth, 2, "%")
            yield at_most("Memory at its peak", bot.mebibytes(peak=True), MOST_MEMORY, " MiB")
            await bot.stop()
    clicks = sum(len(reading.waits) for reading in readings)
    rate = clicks / sum(reading.seconds for reading in readings)
    missed = sum(reading.missed for reading in readings)
    yield Finding("Limits off: clicks a second", f"{rate:.0f} ({clicks:,} clicks, {missed} missed)")
    yield _disk(bot.database)


async def _mean_mebibytes(bot: BotProcess, stage: asyncio.Task[Reading]) -> float:
    """Return the bot's mean memory, read once a second until the stage is over.

    One reading would not do, since it depends on how lately the bot has given memory back.
    """
    sizes = []
    while not stage.done():
        await asyncio.wait([stage], timeout=1)
        sizes.append(bot.mebibytes())
    return mean(sizes)


def _disk(database: Path) -> Finding:
    """The whole file is charged to the moves in it, and a finished game pays for its own."""
    with closing(sqlite3.connect(database)) as db:
        [(games, moves, all_moves)] = db.execute(
            """SELECT count(DISTINCT game_id), count(*), (SELECT count(*) FROM moves)
               FROM results JOIN moves USING (game_id)"""
        )
    each = database.stat().st_size * moves / all_moves / games / 1000
    return Finding(f"Disk for a finished game to {LENGTH}", f"{each:.1f} kB ({games:,} games)")
