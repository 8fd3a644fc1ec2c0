"""Runs a scenario on simulated time, in one thread, so that it is quick and a seed repeats itself.

Whenever every task is waiting, the event loop moves its clock to the next timer. So the bot keeps
its real time-outs, back-offs and sweep, and players and faults simply call `asyncio.sleep`.
"""

import asyncio
import selectors
import time
from contextlib import contextmanager
from datetime import timedelta
from unittest.mock import Mock, patch

import aiosqlite.core
from simcord import Env, _runtime
from simcord._clock import Clock

# Seconds. The clock goes this far past each timer, or rounding could leave it just short for ever.
_NUDGE = 1e-6


class Clocks(Clock):
    """The true time, which is Discord's, and the clocks of the bot's machine."""

    def __init__(self):
        super().__init__()
        # Seconds by which the machine's time of day is wrong.
        self.step = 0.0
        self._leapt = 0.0

    def leap(self, seconds):
        """Pass time at once. The bot sees the date move, and does not think that it was frozen."""
        self.elapsed += seconds
        self._leapt += seconds

    def on_the_machine(self):
        return self.now() + timedelta(seconds=self.step)

    def perf_counter(self):
        return self.elapsed - self._leapt

    def time(self):
        return self._epoch.timestamp() + self.perf_counter() + self.step


class _Selector(selectors.SelectSelector):
    """Moves the clock where a real selector would wait."""

    def __init__(self, clocks):
        super().__init__()
        self._clocks = clocks

    def select(self, timeout=None):
        assert timeout is not None, "every task is waiting for another"
        if timeout > 0:
            self._clocks.advance(timeout + _NUDGE)
        return []


class _Loop(asyncio.SelectorEventLoop):
    def __init__(self, clocks):
        self._clocks = clocks
        super().__init__(_Selector(clocks))

    def time(self):
        return self._clocks.elapsed

    def run_in_executor(self, executor, function, *args):
        future = self.create_future()
        self.call_soon(_run_now, future, lambda: function(*args))
        return future


class _SqlQueue:
    """Stands in for the queue to aiosqlite's thread. Each statement runs at the next turn."""

    def put_nowait(self, job):
        future, function = job
        future.get_loop().call_soon(_run_now, future, function)


def _run_now(future, function):
    try:
        result = function()
    except Exception as error:
        aiosqlite.core.set_exception(future, error)
    else:
        aiosqlite.core.set_result(future, result)


def _untracked(_work, schedule, callback, args, *, context, schedule_args=(), **_):
    """Leave the bot's timers to the event loop. SimCord would keep them itself."""
    return schedule(*schedule_args, callback, *args, context=context)


async def _settle(_env, **_):
    await asyncio.sleep(0.001)  # time moves only once nothing is ready to run


@contextmanager
def simulated_time():
    """Yield an `asyncio.Runner` in which SimCord, SQLite and every clock keep simulated time."""
    clocks = Clocks()
    with (
        patch("simcord.backend.ops.base.Clock", lambda: clocks),
        patch.object(_runtime, "_track_callback", _untracked),
        patch.multiple(Env, _settle_internal=_settle, now=lambda _: clocks.on_the_machine()),
        patch.multiple(time, time=clocks.time, perf_counter=clocks.perf_counter),
        patch.multiple(aiosqlite.core, SimpleQueue=_SqlQueue, Thread=Mock()),
        asyncio.Runner(loop_factory=lambda: _Loop(clocks)) as runner,
    ):
        yield runner
