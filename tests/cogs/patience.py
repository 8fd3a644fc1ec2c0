"""SimCord gives the bot five seconds by the clock, which a busy machine can use up.

A longer `settle_timeout` is no cure: it also waits, in real time, for every timer within it.
SimCord has no public hook for trying again, so this wraps one private method.
"""

from contextlib import contextmanager, suppress
from unittest.mock import patch

from simcord import Env

TRIES = 24
# Seconds between SimCord's checks of whether the bot is at rest. It sleeps through about six of
# them in a test, so its own 0.05 is slow. Much less than this spends CPU time on checking.
CHECK_EVERY = 0.01


@contextmanager
def patient_simulator():
    real_settle, real_advance = Env._settle_internal, Env.advance_time

    async def settle(env, _deadline=None, **options):
        options["idle"] = CHECK_EVERY
        for _ in range(TRIES):
            try:
                return await real_settle(env, **options)
            except TimeoutError as error:
                unfinished = error
        raise AssertionError("the bot never comes to rest") from unfinished

    async def advance(env, seconds):
        start = env.now()
        while True:
            with suppress(TimeoutError):
                left = seconds - (env.now() - start).total_seconds()
                return await real_advance(env, max(left, 0))

    with patch.multiple(Env, _settle_internal=settle, advance_time=advance):
        yield
