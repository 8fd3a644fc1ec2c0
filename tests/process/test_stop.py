"""SIGTERM."""

import asyncio
import sqlite3
import time
from contextlib import closing

from benchmarks.standin.process import until

PROMISED = 10


async def test_a_stop_refuses_new_clicks_and_finishes_what_is_in_flight(rig):
    await rig.reach_the_play()
    release, held = asyncio.Event(), []

    async def hold_edits(call, proceed):
        if call.route == "edit":
            held.append(call)
            await release.wait()
        return await proceed()

    rig.discord.fault = hold_edits
    await rig.play_clicks(1)
    await until(lambda: held)
    await rig.play_clicks(1)  # so that the table needs one more edit than the one in flight
    saved = await rig.saved()

    rig.bot.terminate()
    stopped_at = time.monotonic()
    while "restarting" not in (await rig.ask("rules")).text:  # until the signal has arrived
        assert time.monotonic() - stopped_at < PROMISED
    await rig.play_clicks(1)
    assert "restarting" in rig.match.last.message.text
    assert rig.bot.running
    release.set()

    assert await rig.bot.exit_code() == 0
    assert time.monotonic() - stopped_at < PROMISED
    assert not rig.bot.database.with_name("cribbage.db-wal").exists(), "it was not closed"
    assert (await rig.saved()).logged == saved.logged
    assert await rig.shows_saved_game()
    await rig.restart()
    await rig.finish()


async def test_a_stop_does_not_wait_for_ever_on_discord(rig):
    await rig.reach_the_play()

    async def hang(call, proceed):
        await asyncio.Event().wait()

    rig.discord.fault = hang
    rig.match.act()
    await until(lambda: rig.discord.in_flight >= 3)  # the answer, the table and the other hand
    rig.bot.terminate()

    assert await rig.bot.exit_code(patience=PROMISED) == 0
    assert "Traceback" not in rig.bot.log


async def test_a_stop_answers_everyone_who_is_waiting_on_a_locked_database(rig):
    await rig.ask("rules")
    with closing(sqlite3.connect(rig.bot.database)) as other_program:
        other_program.execute("BEGIN IMMEDIATE")
        asked = [rig.discord.command(rig.club.member(), rig.channel, "practice") for _ in range(20)]
        await until(lambda: "database is locked" in rig.bot.log)
        rig.bot.terminate()
        assert await rig.bot.exit_code() == 0

    assert sum(bool(each.message and "couldn't save" in each.message.text) for each in asked) == 20
    assert "Traceback" not in rig.bot.log
