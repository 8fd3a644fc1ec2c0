"""Keeps requests to channels under Discord's global limit, which discord.py only reacts to."""

import asyncio
import random
import time

# Slots gained a second, and the most that can be saved up. So one second has at most their sum of
# requests. Discord allows 50.
RATE = 44.0
BURST = 5.0


class Pacer:
    """A token bucket, which hands out one slot for each request. A fallback reuses its slot."""

    def __init__(self) -> None:
        self._slots = BURST
        self._counted_at = time.perf_counter()
        self._waiting = 0

    async def wait_for_slot(self) -> None:
        """Wait until a request may be made.

        Each caller sleeps a random while and looks again. Slots booked ahead would bunch up when
        the event loop is busy.
        """
        self._waiting += 1
        try:
            while not self._take():  # noqa: ASYNC110
                await asyncio.sleep(random.uniform(0.5, self._waiting + 0.5) / RATE)
        finally:
            self._waiting -= 1

    def _take(self) -> bool:
        """Add the slots gained since the last call, and take one. Return False if none is free."""
        now = time.perf_counter()
        self._slots = min(BURST, self._slots + (now - self._counted_at) * RATE)
        self._counted_at = now
        if self._slots < 1:
            return False
        self._slots -= 1
        return True
