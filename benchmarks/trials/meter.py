"""Measuring a stretch of clicks."""

import gc
import math
import time
from collections import Counter
from collections.abc import Awaitable
from typing import NamedTuple

from benchmarks.standin.process import BotProcess, until
from benchmarks.standin.rest import DEFER_EDIT, DEFER_SAY
from benchmarks.standin.server import StandIn
from benchmarks.standin.world import LOADING, Interaction
from bot.render.notices import TOO_BUSY


class Reading(NamedTuple):
    # Seconds to each click's answer, in order of size. Infinite if it got none.
    waits: list[float]
    deferred: int
    # Answered only to say that the bot is too busy.
    turned_away: int
    served: Counter[tuple[str, int]]
    cpu_seconds: float
    seconds: float

    @property
    def missed(self) -> int:
        return self.waits.count(math.inf)

    @property
    def all_taken(self) -> bool:
        return not self.missed and not self.turned_away

    @property
    def answered(self) -> str:
        clicks = len(self.waits)
        how = f"{self.deferred:,} deferred, {self.turned_away:,} turned away"
        return f"{clicks - self.missed:,} of {clicks:,} ({how})"

    @property
    def spread(self) -> str:
        slowest = 1000 * self.waits[-1]
        return f"{self.wait_ms(50):.0f}, {self.wait_ms(99):.0f}, {slowest:.0f} ms"

    @property
    def share_of_a_core(self) -> float:
        return self.cpu_seconds / self.seconds

    @property
    def cpu_ms_a_request(self) -> float:
        return 1000 * self.cpu_seconds / self.served.total()

    def wait_ms(self, percentile: float) -> float:
        return 1000 * self.waits[math.ceil(len(self.waits) * percentile / 100) - 1]

    def requests(self, *routes: str) -> int:
        return sum(times for (route, _), times in self.served.items() if route in routes)

    def refused(self, status: int) -> int:
        return sum(times for (_, got), times in self.served.items() if got == status)


async def measure(
    discord: StandIn, bot: BotProcess, clicking: Awaitable[list[Interaction]]
) -> Reading:
    served, cpu, start = discord.served.copy(), bot.cpu_seconds, time.monotonic()
    gc.disable()  # a pause in this process would be charged to the bot
    try:
        clicks = await clicking
    finally:
        gc.enable()
    return Reading(
        waits=waits_of(clicks),
        deferred=sum(click.answer in (DEFER_SAY, DEFER_EDIT) for click in clicks),
        turned_away=sum(bool(c.message and c.message.text == TOO_BUSY) for c in clicks),
        served=discord.served - served,
        cpu_seconds=bot.cpu_seconds - cpu,
        seconds=time.monotonic() - start,
    )


def waits_of(clicks: list[Interaction]) -> list[float]:
    """Return the seconds to each click's answer, in order of size. One with none is infinite."""
    return sorted(math.inf if click.took is None else click.took for click in clicks)


async def full_answer(asked: Interaction, patience: float = 120) -> float:
    """The seconds until an answer, or the end of a deferred one, can be read. Infinite if none."""
    await asked.over
    if asked.took is None:
        return math.inf
    reply = asked.message
    if asked.answer not in (DEFER_SAY, DEFER_EDIT) or not reply:
        return asked.took
    was = reply.text
    await until(
        lambda: not reply.flags & LOADING and (reply.text != was or asked.followups), patience
    )
    return time.monotonic() - asked.sent_at


async def quiet(discord: StandIn, seconds: float, patience: float = 300) -> None:
    """Wait until the bot has asked for nothing for a while."""
    start = time.monotonic()

    def idle() -> float:
        return 0 if discord.in_flight else time.monotonic() - max(start, discord.last_served)

    await until(lambda: idle() >= seconds, patience)
