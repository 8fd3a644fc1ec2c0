"""Runs background jobs: one at a time for each key, a few at a time in all, and after clicks."""

import asyncio
import logging
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Hashable
from enum import IntEnum
from typing import Generic, NamedTuple, TypeVar

log = logging.getLogger(__name__)

K = TypeVar("K", bound=Hashable)

# Seconds before each retry. The last is repeated for as long as the failure is one that will pass.
# After any other failure, the job then waits to be woken again.
BACK_OFF = (0.5, 3, 15, 45)
# The bot is behind when one pass of its event loop takes this many seconds.
BEHIND = 0.02
# Jobs pause for clicks so many times at most, so that they are late and never starved.
_MOST_PAUSES = 10
_PAUSE_SECONDS = 0.1


class ExpectedFailure(Exception):
    """A failure that happens now and then, such as an outage. It is logged without a traceback."""

    # Whether it is sure to end by itself, so that the job is tried until it works.
    will_pass = True
    # Whether the failure log has it already, so that it is not logged again for each job.
    counted = False


class Priority(IntEnum):
    """Which waiting jobs start first."""

    FIRST = 0
    USUAL = 1
    # One at a time, and only when nothing else can start.
    IDLE = 2


class _Job(NamedTuple):
    group: Hashable
    priority: Priority
    failures: int
    # Whether the log has been told that it failed, and so should hear that it has worked.
    logged: bool = False


class _Retry(NamedTuple):
    group: Hashable
    timer: asyncio.TimerHandle


class Workers(Generic[K]):
    """Runs `work(key)` in the background for each key that is woken, and retries it if it fails.

    The work is expected to bring something up to date, such as one game's messages. So waking a
    key that is already waiting adds nothing, and any number of wakes during a run add one more run.
    Nor does a wake shorten the wait of a job that has failed, or clicks could make it hammer away.
    """

    def __init__(
        self,
        describe: Callable[[K], str],
        work: Callable[[K], Awaitable[None]],
        *,
        at_once: int,
        per_group: int | None = None,
    ) -> None:
        """`describe` names a key in the log. `at_once` and `per_group` limit the running jobs."""
        self._describe = describe
        self._work = work
        self._at_once = at_once
        self._per_group = per_group or at_once
        self._queues: dict[Priority, dict[K, _Job]] = {priority: {} for priority in Priority}
        self._running: dict[K, asyncio.Task[None]] = {}
        self._running_by_group: Counter[Hashable] = Counter()
        self._idle_job_running = False
        self._retries: dict[K, _Retry] = {}
        self._later: set[tuple[K, float]] = set()
        self._closed = False

    def wake(self, key: K, priority: Priority = Priority.USUAL, group: Hashable = None) -> None:
        """Queue a run for this key, unless it is waiting to be retried.

        Jobs in one `group` compete for something, such as a channel. Without one, a key is a
        group by itself. A key that has moved to another group does not wait for its retry.
        """
        retry = self._retries.get(key)
        if not retry or _has_moved(retry.group, group):
            self._enqueue(key, _Job(group, priority, failures=0))

    def wake_later(self, key: K, seconds: float, group: Hashable = None) -> None:
        """Wake this key at idle priority after a delay, unless that same delay is already set."""

        def wake_now() -> None:
            self._later.discard((key, seconds))
            self.wake(key, Priority.IDLE, group)

        if (key, seconds) not in self._later:
            self._later.add((key, seconds))
            asyncio.get_running_loop().call_later(seconds, wake_now)

    async def wait_for(self, key: K, seconds: float) -> None:
        """Wait up to so many seconds for this key's current run to end, if it has one."""
        if task := self._running.get(key):
            await asyncio.wait([task], timeout=seconds)

    async def close(self, seconds: float) -> None:
        """Take no more jobs, give those running or queued so many seconds, and cancel the rest.

        Idle jobs and retries that are waiting are dropped. The next start takes them up.
        """
        self._closed = True
        self._queues[Priority.IDLE].clear()
        for retry in self._retries.values():
            retry.timer.cancel()
        deadline = time.perf_counter() + seconds
        while self._running and (left := deadline - time.perf_counter()) > 0:
            await asyncio.wait(self._running.values(), timeout=left)
        for queue in self._queues.values():
            queue.clear()
        await wait_or_cancel(set(self._running.values()), 0)

    def _enqueue(self, key: K, job: _Job) -> None:
        """Put a key in its queue. It waits in one only: the most urgent that it is given."""
        if retry := self._retries.pop(key, None):
            retry.timer.cancel()
        if self._closed:
            return
        waiting_at = self._waiting_at(key)
        if waiting_at is not None and waiting_at < job.priority:
            return
        if waiting_at is not None and waiting_at > job.priority:
            del self._queues[waiting_at][key]
        self._queues[job.priority][key] = job
        self._start_jobs()

    def _waiting_at(self, key: K) -> Priority | None:
        """Return the priority at which a key is queued, or None if it is not."""
        for priority, queue in self._queues.items():
            if key in queue:
                return priority
        return None

    def _start_jobs(self) -> None:
        while len(self._running) < self._at_once and (ready := self._next_ready()):
            key, job = ready
            del self._queues[job.priority][key]
            self._running_by_group[job.group] += 1
            if job.priority is Priority.IDLE:
                self._idle_job_running = True
            self._running[key] = asyncio.create_task(self._run(key, job))

    def _next_ready(self) -> tuple[K, _Job] | None:
        """Return the first waiting job whose key is not running, and whose group has room."""
        for priority, queue in self._queues.items():
            if priority is Priority.IDLE and self._idle_job_running:
                continue
            for key, job in queue.items():
                full = (
                    job.group is not None and self._running_by_group[job.group] >= self._per_group
                )
                if key not in self._running and not full:
                    return key, job
        return None

    async def _run(self, key: K, job: _Job) -> None:
        try:
            await yield_to_clicks()
            await self._work(key)
        except Exception as error:
            job = job._replace(logged=self._log_failure(key, job, error) or job.logged)
            self._schedule_retry(key, job, error)
        else:
            if job.logged:
                log.info("%s worked at try %d", self._describe(key), job.failures + 1)
        finally:
            del self._running[key]
            self._running_by_group[job.group] -= 1
            if self._running_by_group[job.group] == 0:
                del self._running_by_group[job.group]  # or every group ever seen would be kept
            if job.priority is Priority.IDLE:
                self._idle_job_running = False
            self._start_jobs()

    def _log_failure(self, key: K, job: _Job, error: Exception) -> bool:
        """Log a failure if it is news, and return whether it was.

        Each failure of a bug is. An expected failure may last for hours, so only its first is.
        """
        what = self._describe(key)
        if not isinstance(error, ExpectedFailure):
            log.error("%s failed: %r", what, error, exc_info=job.failures == 0)
        elif error.counted or job.logged:
            return False
        else:
            log.warning("%s failed, and will be tried again: %s", what, error)
        return True

    def _schedule_retry(self, key: K, job: _Job, error: Exception) -> None:
        """Queue a failed job again after its back-off, in place of any wake while it ran."""
        will_pass = isinstance(error, ExpectedFailure) and error.will_pass
        if self._closed or (job.failures >= len(BACK_OFF) and not will_pass):
            return
        if (waiting_at := self._waiting_at(key)) is not None:
            if _has_moved(job.group, self._queues[waiting_at][key].group):
                return
            del self._queues[waiting_at][key]
        wait = BACK_OFF[min(job.failures, len(BACK_OFF) - 1)]
        retry = job._replace(failures=job.failures + 1)
        timer = asyncio.get_running_loop().call_later(wait, self._enqueue, key, retry)
        self._retries[key] = _Retry(job.group, timer)


def _has_moved(old_group: Hashable, new_group: Hashable) -> bool:
    """Return whether a key is known to be in another group than before."""
    return old_group is not None and new_group is not None and old_group != new_group


async def yield_to_clicks() -> None:
    """Wait while the event loop is behind, so that clicks are answered first."""
    for _ in range(_MOST_PAUSES):
        started = time.perf_counter()
        await asyncio.sleep(0)  # this returns after one pass of the loop
        if time.perf_counter() - started < BEHIND:
            return
        await asyncio.sleep(_PAUSE_SECONDS)


async def wait_or_cancel(tasks: set[asyncio.Task[None]], seconds: float) -> None:
    """Wait up to so many seconds for these tasks, and cancel those that take longer."""
    if tasks:
        _, late = await asyncio.wait(tasks, timeout=seconds)
        for task in late:
            task.cancel()
        await asyncio.gather(*late, return_exceptions=True)
