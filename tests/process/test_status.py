"""`cribbage-bot status`, asked about a real process as its troubles come and go."""

import asyncio
import itertools
import json
import sqlite3
import time
from contextlib import closing

import pytest

from benchmarks.standin.limits import Reply, too_many
from benchmarks.standin.process import until
from benchmarks.trials.meter import full_answer
from bot import status
from bot.__main__ import dispatch
from bot.model.pace import HOUR
from bot.store.file import lock_and_prepare


@pytest.fixture
def ask(idle, monkeypatch, capsys):
    """Return the exit code, the text and the JSON."""
    monkeypatch.chdir(idle.bot.database.parent)
    monkeypatch.setenv("DATABASE_PATH", str(idle.bot.database))

    def ask():
        code, text = dispatch(["status"]), capsys.readouterr().out
        dispatch(["status", "--json"])
        return code, text, json.loads(capsys.readouterr().out)

    return ask


async def test_it_follows_the_connection_and_the_process(rig, ask, monkeypatch):
    await until(lambda: ask()[0] == 0)
    organiser = rig.discord.world.add_member("Olga")
    await full_answer(rig.discord.command(organiser, rig.channel, "tournament", name="Friday"))
    await rig.reach_the_play()
    _, text, facts = ask()
    assert "running and connected" in text and '"Friday" in server' in text
    assert (facts["games_open"], facts["games_active"], facts["failures"]) == (1, 1, [])

    with monkeypatch.context() as patch:
        later = time.time() + HOUR
        patch.setattr(status.time, "time", lambda: later)
        code, text, facts = ask()
    assert code == 1 and "heartbeat has stopped" in text and facts["games_active"] == 0

    barred = rig.discord.gateway.barred[0] = asyncio.Event()
    rig.discord.gateway.drop()
    await until(lambda: "lost its connection" in ask()[1])
    assert ask()[0] == 1
    barred.set()
    await until(lambda: ask()[0] == 0)

    rig.bot.kill()
    code, text, facts = ask()
    assert code == 1 and "not running" in text and facts["games_open"] == 1


async def test_a_bot_that_cannot_log_in_is_running_and_not_connected(rig, ask):
    await until(lambda: ask()[0] == 0)
    rig.bot.kill()

    async def refuse(call, proceed):
        return too_many(299)

    rig.discord.fault = refuse
    rig.bot.spawn()
    await until(lambda: "can't reach Discord (status 429)" in ask()[1])
    code, _, facts = ask()
    assert (code, facts["running"], facts["connected"]) == (1, True, False)


async def test_it_shows_what_is_owed_and_refused_and_no_move_that_downtime_made_recent(rig, ask):
    async def refuse_posts(call, proceed):
        return Reply(403, {"code": 50001}) if call.route == "post" else await proceed()

    rig.discord.fault = refuse_posts
    await rig.play(lambda: "can't post" in rig.bot.log)
    await rig.bot.stop()
    with closing(sqlite3.connect(rig.bot.database)) as db, db:  # as if all that was two hours ago
        db.execute("UPDATE posts SET owed_at = owed_at - 7300")
        db.execute("UPDATE games SET moved_at = moved_at - 7300, played_at = played_at - 7300")
        db.execute("UPDATE notes SET value = value - 7300 WHERE name = 'heartbeat'")
    _, text, _ = ask()
    assert "Posting a message failed: Discord answered 403, code 50001" in text
    await rig.bot.start()
    await until(lambda: ask()[0] == 0)
    _, text, facts = ask()
    assert "the oldest since 2 hours ago" in text and facts["games_active"] == 0


async def test_failures_that_the_library_retries_are_counted(rig, ask):
    tries = itertools.count()

    async def every_other(call, proceed):
        return too_many(0.01) if call.route == "post" and next(tries) % 2 else await proceed()

    rig.discord.fault = every_other
    await rig.reach_the_play()
    await rig.bot.stop()
    assert "x Discord answered a request with 429" in ask()[1]
    assert "rate limited" not in rig.bot.log


async def test_a_bot_that_has_only_just_taken_the_lock_is_not_connected(rig, ask):
    await until(lambda: ask()[0] == 0)
    await rig.bot.stop()
    lock = lock_and_prepare(rig.bot.database)
    code, _, facts = ask()
    lock.release()
    assert (code, facts["running"]) == (1, True)


async def press_test(rig):
    manager = rig.discord.world.add_member("Meg", manager=True)
    settings = rig.discord.command(manager, rig.channel, "cribbage-settings")
    await full_answer(settings)
    await until(lambda: "Connected as" in rig.bot.log)
    return settings, rig.discord.click(manager, settings.message, settings.message.buttons[0])


async def test_a_stop_during_the_channel_test_leaves_no_sample(rig):
    async def slow_to_delete(call, proceed):
        if call.route == "delete":
            rig.bot.terminate()
            await asyncio.sleep(0.7)
        return await proceed()

    rig.discord.fault = slow_to_delete
    await press_test(rig)
    assert await rig.bot.exit_code() == 0 and "never awaited" not in rig.bot.log
    assert [each for each in rig.discord.world.messages.values() if not each.owner] == []


async def test_the_channel_test_passes_over_the_wire(rig):
    settings, click = await press_test(rig)
    await until(lambda: "Removing the samples" in click.message.text)
    assert click.message.text.count("✅") == 12 and len(rig.discord.world.archived) == 1
    assert list(rig.discord.world.messages.values()) == [settings.message, click.message]
