"""The background jobs: their order, their limits, their retries and their stop."""

import asyncio
import logging
import math
from types import SimpleNamespace

import pytest

from bot import workers
from bot.workers import ExpectedFailure, Priority, Workers

AN_HOUR = 3600


@pytest.fixture(autouse=True)
def never_behind(monkeypatch):
    """Or jobs would pause whenever the machine that runs the tests is busy."""
    monkeypatch.setattr(workers, "BEHIND", math.inf)


async def let_jobs_run():
    for _ in range(50):
        await asyncio.sleep(0)


class Jobs:
    """Work that goes on until the test ends it."""

    def __init__(self, at_once=10, per_group=None):
        self.workers = Workers(str, self._work, at_once=at_once, per_group=per_group)
        self.started, self.running = [], {}

    async def _work(self, key):
        self.started.append(key)
        self.running[key] = asyncio.Future()
        try:
            await self.running[key]
        finally:
            del self.running[key]

    async def wake(self, *keys, **how):
        for key in keys:
            self.workers.wake(key, **how)
        await let_jobs_run()

    async def finish(self, *keys):
        for key in keys:
            self.running[key].set_result(None)
            await let_jobs_run()

    async def fail(self, key, error=None):
        self.running[key].set_exception(error or ExpectedFailure("an outage"))
        await let_jobs_run()


async def test_any_number_of_wakes_during_a_run_add_one_more_run():
    jobs = Jobs()
    await jobs.wake("a")
    await jobs.wake("a", "a", "a")
    assert jobs.started == ["a"]
    await jobs.finish("a", "a")
    assert jobs.started == ["a", "a"] and not jobs.running


async def test_only_so_many_run_at_once_and_the_rest_follow_in_order():
    jobs = Jobs(at_once=2)
    await jobs.wake("a", "b", "c", "d")
    assert list(jobs.running) == ["a", "b"]
    await jobs.finish("b")
    assert list(jobs.running) == ["a", "c"]


async def test_a_full_group_holds_back_only_its_own():
    jobs = Jobs(per_group=2)
    await jobs.wake("a", "b", "c", group="busy channel")
    await jobs.wake("d", group="quiet channel")
    assert list(jobs.running) == ["a", "b", "d"]
    await jobs.finish("a")
    assert list(jobs.running) == ["b", "d", "c"]


async def test_the_more_urgent_start_first():
    jobs = Jobs(at_once=1)
    await jobs.wake("running")
    await jobs.wake("idle", priority=Priority.IDLE)
    await jobs.wake("usual")
    await jobs.wake("first", priority=Priority.FIRST)
    await jobs.finish("running", "first", "usual", "idle")
    assert jobs.started == ["running", "first", "usual", "idle"]


@pytest.mark.parametrize(
    "priorities", [(Priority.FIRST, Priority.IDLE), (Priority.IDLE, Priority.FIRST)]
)
async def test_a_key_that_is_woken_twice_runs_once_at_the_more_urgent(priorities):
    jobs = Jobs(at_once=1)
    await jobs.wake("running", "usual")
    for priority in priorities:
        await jobs.wake("twice", priority=priority)
    await jobs.finish("running", "twice", "usual")
    assert jobs.started == ["running", "twice", "usual"]


async def test_idle_jobs_run_one_at_a_time():
    jobs = Jobs()
    await jobs.wake("a", "b", priority=Priority.IDLE)
    await jobs.wake("usual")
    await jobs.finish("usual")
    assert list(jobs.running) == ["a"]
    await jobs.finish("a")
    assert list(jobs.running) == ["b"]


async def test_a_bug_is_retried_once_for_each_back_off_and_then_waits_for_a_wake(monkeypatch):
    monkeypatch.setattr(workers, "BACK_OFF", (0, 0))
    jobs = Jobs()
    await jobs.wake("a")
    for _ in range(3):
        await jobs.fail("a", KeyError())
    assert not jobs.running
    await jobs.wake("a")
    await jobs.fail("a", KeyError())
    assert list(jobs.running) == ["a"]  # with its retries counted afresh


async def test_a_failure_that_will_pass_is_retried_until_it_does(monkeypatch):
    monkeypatch.setattr(workers, "BACK_OFF", (0, 0))
    jobs = Jobs()
    await jobs.wake("a")
    for _ in range(10):
        await jobs.fail("a")
    await jobs.finish("a")
    assert jobs.started == ["a"] * 11


@pytest.mark.parametrize("woken_while_running", [False, True])
@pytest.mark.parametrize("group", [None, "channel", "another channel"])
async def test_only_a_move_to_another_group_shortens_a_back_off(
    monkeypatch, group, woken_while_running
):
    monkeypatch.setattr(workers, "BACK_OFF", (AN_HOUR,))
    jobs = Jobs()
    await jobs.wake("a", group="channel")
    if woken_while_running:
        await jobs.wake("a", group=group)
    await jobs.fail("a")
    if not woken_while_running:
        await jobs.wake("a", group=group)
    assert bool(jobs.running) == (group == "another channel")


async def test_a_failure_frees_its_place(monkeypatch):
    monkeypatch.setattr(workers, "BACK_OFF", (AN_HOUR,))
    jobs = Jobs(at_once=1)
    await jobs.wake("a", "b", group="channel", priority=Priority.IDLE)
    await jobs.fail("a")
    assert list(jobs.running) == ["b"]


async def test_only_a_bug_is_logged_as_an_error_and_only_once_with_its_traceback(
    monkeypatch, caplog
):
    monkeypatch.setattr(workers, "BACK_OFF", (0, 0))
    jobs = Jobs()
    await jobs.wake("game 7")
    await jobs.fail("game 7", KeyError("seat"))
    await jobs.fail("game 7", KeyError("seat"))
    await jobs.wake("game 8")
    for _ in range(3):
        await jobs.fail("game 8", ExpectedFailure("an outage"))
    assert [(each.levelno, each.message, bool(each.exc_info)) for each in caplog.records] == [
        (logging.ERROR, "game 7 failed: KeyError('seat')", True),
        (logging.ERROR, "game 7 failed: KeyError('seat')", False),
        (logging.WARNING, "game 8 failed, and will be tried again: an outage", False),
    ]


async def test_a_later_wake_waits_for_its_delay():
    jobs = Jobs()
    jobs.workers.wake_later("soon", 0)
    jobs.workers.wake_later("soon", 0)
    jobs.workers.wake_later("late", AN_HOUR)
    await let_jobs_run()
    await jobs.finish("soon")
    assert jobs.started == ["soon"]
    jobs.workers.wake_later("soon", 0)
    await let_jobs_run()
    assert jobs.started == ["soon", "soon"]


async def test_waiting_for_a_run_ends_with_the_run_or_the_time_and_cancels_nothing():
    jobs = Jobs()
    await jobs.wake("a")
    await jobs.workers.wait_for("a", 0)
    waiting = asyncio.create_task(jobs.workers.wait_for("a", AN_HOUR))
    await let_jobs_run()
    assert not waiting.done()
    await jobs.finish("a")
    assert waiting.done()


async def test_a_stop_finishes_the_queue_but_not_idle_jobs_or_new_ones():
    jobs = Jobs(at_once=1)
    await jobs.wake("running", "queued")
    await jobs.wake("idle", priority=Priority.IDLE)
    closing = asyncio.create_task(jobs.workers.close(AN_HOUR))
    await let_jobs_run()
    await jobs.wake("new")
    await jobs.finish("running", "queued")
    assert closing.done() and jobs.started == ["running", "queued"]


async def test_a_stop_cancels_what_takes_too_long():
    jobs = Jobs(at_once=1)
    await jobs.wake("hangs", "queued")
    await jobs.workers.close(0)
    assert not jobs.running
    await let_jobs_run()
    assert jobs.started == ["hangs"]


@pytest.mark.parametrize(("slow_passes", "pauses"), [(0, 0), (3, 3), (1000, 10)])
async def test_jobs_pause_while_the_loop_is_behind_but_not_for_ever(
    monkeypatch, slow_passes, pauses
):
    loop = SimpleNamespace(now=0, slow_passes=slow_passes, pauses=0)

    async def sleep(seconds):
        if seconds:
            loop.pauses += 1
        elif loop.slow_passes:
            loop.slow_passes -= 1
            loop.now += 2

    monkeypatch.setattr(workers, "BEHIND", 1)
    monkeypatch.setattr(workers, "time", SimpleNamespace(perf_counter=lambda: loop.now))
    monkeypatch.setattr(workers, "asyncio", SimpleNamespace(sleep=sleep))
    await workers.yield_to_clicks()
    assert loop.pauses == pauses
