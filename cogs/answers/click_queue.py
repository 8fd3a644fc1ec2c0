"""Lets a crowd of clicks begin a few at a time, and turns clicks away when too many are waiting."""

import asyncio

# So many clicks begin at each pass of the event loop. That makes a pass longer than
# `bot.workers.BEHIND`, so background jobs pause whenever there is a queue.
CLICKS_A_PASS = 12
# Half a second of work. Behind a longer queue each click would need a deferral as well as its
# answer, which makes the queue longer still.
MOST_WAITING = 100


class ClickQueue:
    """The queue that every interaction waits in before its handler runs.

    A crowd that began all at once would make each pass of the event loop last a second, and then
    not even a deferral could be sent in time. A click that waits here costs nothing meanwhile.
    """

    def __init__(self) -> None:
        self._places = asyncio.Semaphore(CLICKS_A_PASS)
        self._waiting = 0

    async def wait(self) -> bool:
        """Wait until this click may be handled. Return False at once if the queue is full."""
        if self._waiting >= MOST_WAITING:
            return False
        self._waiting += 1
        try:
            async with self._places:
                await asyncio.sleep(0)  # hold a place for one pass of the loop
        finally:
            self._waiting -= 1
        return True
