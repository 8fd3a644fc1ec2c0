import asyncio
from types import SimpleNamespace

from cogs.wire import pacer
from cogs.wire.pacer import BURST, RATE  # as shipped: the other tests turn pacing off


async def test_no_second_has_over_fifty_requests_even_when_the_loop_stalls(monkeypatch):
    clock, alarms = SimpleNamespace(now=0.0), []
    clock.perf_counter = lambda: clock.now

    def sleep(seconds):
        alarms.append((clock.now + seconds, asyncio.Future()))
        return alarms[-1][1]

    monkeypatch.setattr(pacer, "time", clock)
    monkeypatch.setattr(pacer, "asyncio", SimpleNamespace(sleep=sleep))
    monkeypatch.setattr(pacer, "RATE", RATE)
    monkeypatch.setattr(pacer, "BURST", BURST)
    paced, times = pacer.Pacer(), []

    async def requests():
        for _ in range(15):
            await paced.wait_for_slot()
            times.append(clock.now)

    sending = asyncio.gather(*(requests() for _ in range(20)))
    while not sending.done():
        await asyncio.sleep(0)
        clock.now += 0.5 if 2 < clock.now < 2.02 else 0.01
        for at, alarm in alarms:
            if at <= clock.now and not alarm.done():
                alarm.set_result(None)
    assert max(sum(start <= at <= start + 1 for at in times) for start in times) <= 50
    assert times[-1] < 300 / 35
