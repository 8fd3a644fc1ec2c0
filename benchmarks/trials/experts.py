"""People's clicks beside a hundred games against Expert, whose players never pause."""

import asyncio
from collections.abc import AsyncIterator
from pathlib import Path

from benchmarks.standin.limits import Limiter, Limits
from benchmarks.standin.players import Club
from benchmarks.standin.process import BotProcess
from benchmarks.standin.server import LATENCY, StandIn
from benchmarks.trials.copies import open_games
from benchmarks.trials.crowd import Crowd, at_rate
from benchmarks.trials.meter import measure
from benchmarks.trials.plan import Finding, Plan, at_most

OTHER_GAMES = 20
OTHERS_RATE = 10


async def run(plan: Plan, folder: Path) -> AsyncIterator[Finding]:
    async with StandIn(latency=0) as discord:
        club = Club(discord, patience=10)
        practice = Crowd(club, await open_games(club, folder, plan.experts, [{"level": "expert"}]))
        others = Crowd(club, await open_games(club, folder, OTHER_GAMES, [{}]))
        discord.latency, discord.limiter = LATENCY, Limiter(Limits())
        async with BotProcess(discord, folder) as bot:
            for crowd in (practice, others):
                await crowd.wake_up()
            seconds = plan.expert_seconds
            theirs, ours = await asyncio.gather(
                measure(discord, bot, practice.play_for(seconds, "Against Expert")),
                measure(discord, bot, at_rate(others.click, OTHERS_RATE, seconds, "The others")),
            )
            peak = bot.mebibytes(peak=True)
            await bot.stop()
    name = f"{plan.experts} Experts"
    yield Finding(f"{name}: their players' clicks", theirs.answered, "all", theirs.all_taken)
    yield Finding(f"{name}: other people's clicks", ours.answered, "all", ours.all_taken)
    yield at_most(f"{name}: of those, deferred", 100 * ours.deferred / len(ours.waits), 1, "%")
    yield Finding(f"{name}: their median, p99, slowest", ours.spread)
    yield Finding(f"{name}: share of one core", f"{ours.share_of_a_core:.1%}")
    yield Finding(f"{name}: memory at its peak", f"{peak:.1f} MiB")
