"""The demo's server, and its clock."""

import asyncio
import json

from bot import demo
from bot.demo import clock
from scripts.simulator import Visitor


async def test_one_of_five_manages_and_a_reminder_reaches_the_page_by_itself(monkeypatch):
    now, stopped = [0.0], asyncio.Lock()
    monkeypatch.setattr(clock, "monotonic", lambda: now[0])
    monkeypatch.setattr(clock, "TICK", 0.01)
    # The clicks below do not go through the page, so the test holds the lock itself.
    monkeypatch.setattr(clock, "make_clicks_wait_for_lock", lambda _: stopped)
    async with demo.simulated() as env, demo.open_club(env) as preview:
        refresh, refreshed = preview.refresh, asyncio.Event()

        async def note_refresh():
            await refresh()
            refreshed.set()

        monkeypatch.setattr(preview, "refresh", note_refresh)
        async with stopped:
            members, channel = preview.viewers, preview.channel
            manages = ["cribbage-settings" in each.available_commands(channel) for each in members]
            assert manages == [True, False, False, False, False]
            alice, bob = (Visitor(env, member, channel) for member in members[:2])
            await bob.press("Accept", await alice.type("cribbage", opponent=bob))
        await asyncio.sleep(0.05)
        assert not refreshed.is_set() and not alice.find("Take my turn")

        now[0] += 150
        await asyncio.wait_for(refreshed.wait(), 30)
        async with stopped:
            assert "Take my turn" in json.dumps(await preview.snapshot())


async def test_a_tournament_is_played_in_the_one_channel_that_the_page_shows(monkeypatch):
    monkeypatch.setattr(clock, "TICK", 3600)
    async with demo.simulated() as env, demo.open_club(env) as preview:
        players = [Visitor(env, member, preview.channel) for member in preview.viewers]
        await players[0].type("tournament")
        for player in players:
            await player.press("Join")
        await players[0].press("Start")
        assert players[0].find("Ready") and not preview.channel.threads
