"""A thousand open games under Discord's limits: steady play, a burst, and an overload."""

import time
from collections.abc import AsyncIterator
from pathlib import Path

from benchmarks.standin import audit
from benchmarks.standin.limits import Limiter, Limits
from benchmarks.standin.players import Club
from benchmarks.standin.process import BotProcess
from benchmarks.standin.server import LATENCY, StandIn
from benchmarks.standin.world import Interaction
from benchmarks.trials.copies import open_games
from benchmarks.trials.crowd import Crowd, at_rate
from benchmarks.trials.meter import Reading, measure, quiet, waits_of
from benchmarks.trials.plan import GUILD_ID, MOST_MEMORY, Finding, Plan, at_most

STEADY_RATE = 40
# Seconds. The first clicks after a start have a bound of their own, since caches are cold.
FIRST_SECONDS = 30
BURST_RATE = 200
# The overload is this much more than would fill a core, at the burst's cost for a click.
OVERLOAD = 1.5
# Longer than a channel's bucket takes to refill, so no edit can still be waiting on one.
_SETTLED = 6


async def run(plan: Plan, folder: Path) -> AsyncIterator[Finding]:
    async with StandIn(latency=0) as discord:
        club = Club(discord)
        crowd = Crowd(club, await open_games(club, folder, plan.games, [{}]))
        discord.latency, discord.limiter = LATENCY, Limiter(Limits())
        baseline = await _baseline(plan, folder / "baseline") if plan.steady_seconds else None
        async with BotProcess(discord, folder) as bot:
            await crowd.wake_up()
            await quiet(discord, 2)
            if baseline:
                yield Finding("Memory of the baseline", f"{baseline[1]:.1f} MiB")
                async for finding in _steady(plan, crowd, bot, baseline[0]):
                    yield finding
            rate: float = BURST_RATE
            for name, seconds in (
                ("Burst", plan.burst_seconds),
                ("Overload", plan.overload_seconds),
            ):
                if seconds:
                    clicking = at_rate(crowd.click, rate, seconds, name)
                    ours = await measure(discord, bot, clicking)
                    async for finding in _aftermath(name, crowd, bot, ours):
                        yield finding
                    rate = OVERLOAD * len(ours.waits) / ours.cpu_seconds


async def _baseline(plan: Plan, folder: Path) -> tuple[Reading, float]:
    async with StandIn(limits=Limits()) as discord:
        button = {"type": 2, "style": 1, "label": "Click", "custom_id": "click"}
        body = {"components": [{"type": 1, "components": [button]}]}
        message = discord.world.post(discord.world.add_channel(GUILD_ID), body)
        user = discord.world.add_member("Clicker")
        async with BotProcess(discord, folder, "--baseline") as bot:
            measured_for = min(FIRST_SECONDS, plan.steady_seconds) / 2
            for seconds in (2, measured_for):  # the first pass warms it up
                clicking = at_rate(
                    lambda: discord.click(user, message, button), STEADY_RATE, seconds, "Baseline"
                )
                reading = await measure(discord, bot, clicking)
            return reading, bot.mebibytes()


async def _steady(
    plan: Plan, crowd: Crowd, bot: BotProcess, baseline: Reading
) -> AsyncIterator[Finding]:
    clicking = at_rate(crowd.click, STEADY_RATE, plan.steady_seconds, "Steady play")
    clicks: list[Interaction] = []

    async def play() -> list[Interaction]:
        clicks.extend(await clicking)
        return clicks

    ours = await measure(crowd.club.discord, bot, play())
    yield Finding("Steady: clicks answered", ours.answered, "all", ours.all_taken)
    first = ours._replace(waits=waits_of(clicks[: STEADY_RATE * FIRST_SECONDS]))
    bare = baseline.wait_ms(99)
    for stretch, reading, most in (
        (f"the first {min(FIRST_SECONDS, plan.steady_seconds)} s", first, 1.5),
        (f"all {plan.steady_seconds} s", ours, 1.25),
    ):
        p99 = reading.wait_ms(99)
        detail = f"{p99:.1f} ms to {bare:.1f} ms"
        yield at_most(f"Steady: p99 to the answer, over {stretch}", p99 / bare, most, "x", detail)
    yield Finding("Steady: median", f"{ours.wait_ms(50):.1f} ms to {baseline.wait_ms(50):.1f} ms")
    cpu, bare = ours.cpu_ms_a_request, baseline.cpu_ms_a_request
    yield at_most("Steady: CPU a request", cpu / bare, 1.6, "x", f"{cpu:.2f} ms to {bare:.2f} ms")
    yield Finding("Steady: share of one core", f"{ours.share_of_a_core:.1%}")
    every, limited = ours.served.total(), ours.requests("post", "edit", "delete")
    each = f"{every / len(ours.waits):.2f}, {limited / len(ours.waits):.2f} of them to a channel"
    yield Finding("Steady: requests a click", f"{each} ({ours.refused(429)} got a 429)")


async def _aftermath(
    name: str, crowd: Crowd, bot: BotProcess, ours: Reading
) -> AsyncIterator[Finding]:
    discord, clicks = crowd.club.discord, len(ours.waits)
    before, ended = discord.served.copy(), time.monotonic()
    yield Finding(f"{name}: clicks a second", f"{clicks / ours.seconds:.0f}")
    met = not ours.missed if name == "Overload" else ours.all_taken
    yield Finding(f"{name}: clicks answered", ours.answered, "all", met)
    yield Finding(f"{name}: median, p99, slowest answer", ours.spread)
    each = f"{1000 * ours.cpu_seconds / clicks:.2f} ms a click"
    yield Finding(f"{name}: share of one core", f"{ours.share_of_a_core:.1%} ({each})")
    await quiet(discord, _SETTLED)
    whole = ours._replace(served=ours.served + (discord.served - before))
    refused, every = whole.refused(429), whole.served.total()
    yield at_most(f"{name}: 429s", 100 * refused / every, 1, "%", f"{refused} of {every:,}")
    yield Finding(f"{name}: table edits a click", f"{whole.requests('edit') / clicks:.2f}")
    yield at_most(f"{name}: memory at its peak", bot.mebibytes(peak=True), MOST_MEMORY, " MiB")
    caught_up = discord.last_served - ended
    saved = {game.info.seats[0].user_id: game for game in await audit.saved_games(bot.database)}
    begun = [(match, saved.get(match.users[0].id)) for match in crowd.matches]
    current = [audit.table_is_current(match, game) for match, game in begun if game and game.salt]
    figure = f"{sum(current):,} of {len(current):,} (quiet {caught_up:.0f} s after it)"
    yield Finding(f"{name}: tables caught up", figure, "all", all(current))
