"""A restart with ten thousand games just moved in, and clicks from the moment that it connects."""

import time
from collections.abc import AsyncIterator, Callable, Iterator
from itertools import cycle
from pathlib import Path

from benchmarks.standin.limits import Limiter, Limits
from benchmarks.standin.players import Club, Options
from benchmarks.standin.process import BotProcess
from benchmarks.standin.server import LATENCY, StandIn
from benchmarks.standin.world import Interaction
from benchmarks.trials.copies import open_games
from benchmarks.trials.crowd import Crowd, at_rate
from benchmarks.trials.meter import measure
from benchmarks.trials.plan import MOST_MEMORY, Finding, Plan, at_most

RATE = 20
KINDS: list[Options] = [
    {},
    {"pace": "live", "length": 61},
    {"muggins": True},
    {"thread": True},
    {"level": "easy"},
    {"level": "medium", "muggins": True},
    {"level": "expert"},
    {"best_of": 3},
    {"level": "medium", "players": 3},
    {"level": "expert", "players": 4},
]


async def run(plan: Plan, folder: Path) -> AsyncIterator[Finding]:
    async with StandIn(latency=0) as discord:
        club = Club(discord)
        crowd = Crowd(club, await open_games(club, folder, plan.restart_games, KINDS))
        discord.latency, discord.limiter = LATENCY, Limiter(Limits())

        def command() -> Interaction:
            match = club.chance.choice(crowd.matches)
            name = club.chance.choice(["hand", "stats", "leaderboard", "rules"])
            return discord.command(match.users[0], match.channel, name)

        turns: Iterator[Callable[[], Interaction | None]] = cycle([command, *[crowd.click] * 3])

        async def from_the_first_moment() -> list[Interaction]:
            first = command()
            rest = await at_rate(lambda: next(turns)(), RATE, plan.restart_seconds, "Restarted")
            return [first, *rest]

        start = time.monotonic()
        async with BotProcess(discord, folder) as bot:
            name = f"Restart with {plan.restart_games:,} open games"
            yield Finding(f"{name}: on the gateway in", f"{time.monotonic() - start:.1f} s")
            ours = await measure(discord, bot, from_the_first_moment())
            yield Finding(f"{name}: answered", ours.answered, "all", ours.all_taken)
            yield Finding("Restart: median, p99, slowest answer", ours.spread)
            yield Finding("Restart: share of one core", f"{ours.share_of_a_core:.1%}")
            peak = bot.mebibytes(peak=True)
            yield at_most("Restart: memory at its peak", peak, MOST_MEMORY, " MiB")
