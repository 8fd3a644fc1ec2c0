"""Where a game is played: threads, busy channels, and places that the bot can't post in."""

import asyncio
from types import SimpleNamespace

import discord
import pytest
from simcord.http.client import FakeWebhookAdapter

from bot import workers
from bot.model.pace import MINUTE
from cogs.wire import requests
from tests.cogs.test_faults import POSTS


async def busy(club):
    for number in range(3):
        first, second = club.join(f"A{number}"), club.join(f"B{number}")
        await club.start(first, second)
        assert not club.channel.threads
        await club.move(first)


async def test_a_busy_channel_gives_a_game_a_thread_and_gets_its_result(club):
    await busy(club)
    challenge = await club.alice.type("cribbage", opponent=club.bob)
    await club.bob.press("Accept")
    [thread] = club.channel.threads
    assert "in a thread" in challenge.text and club.having("My hand", thread)
    club.bob.channel = thread
    await club.bob.press("Resign", await club.bob.type("resign"))
    [challenge] = [seen for seen in club.public() if seen.id == challenge.id]
    assert "Alice wins by resignation" in challenge.text
    assert len(club.having("Verify", thread)) == 1 and not club.having("Verify")


async def test_a_busy_channel_yields_to_the_challenge_the_settings_and_time(club):
    async def threaded(**options):
        challenge = await club.alice.type("cribbage", opponent=club.bob, **options)
        await club.bob.press("Decline", challenge)
        return "in a thread" in challenge.text

    manager = club.join("Mo", manager=True)
    await busy(club)
    await manager.type("cribbage-settings", length=61)
    assert await threaded() and not await threaded(thread=False)
    await club.permit(create_public_threads=False)
    assert not await threaded()
    await club.permit(create_public_threads=True)
    await manager.type("cribbage-settings", thread=False)
    assert not await threaded()
    club.sql("DELETE FROM servers")
    await club.wait(5 * MINUTE + 1)
    assert not await threaded()


@pytest.mark.parametrize(("outside", "cure"), [("bot", "Mention me"), ("bob", "Mention them")])
async def test_a_private_thread_that_someone_has_not_joined(club, outside, cure):
    backend = club.env.backend
    await club.permit(manage_threads=False)
    thread = backend.create_thread(club.channel.id, "private", club.alice.id, type=12)
    backend.add_thread_member(thread.id, club.bob.id if outside == "bot" else club.the_bot.id)
    await club.env.settle()
    [club.alice.channel] = club.channel.threads
    answer = await club.alice.type("cribbage", opponent=club.bob)
    assert answer.private and cure in answer.text and "permission" not in answer.text
    backend.add_thread_member(thread.id, club.the_bot.id if outside == "bot" else club.bob.id)
    assert "Accept" in (await club.alice.type("cribbage", opponent=club.bob)).live


async def test_a_voice_channel_without_connect(club):
    club.channel = club.alice.channel = club.guild.create_voice_channel("lounge")
    await club.permit(connect=False)
    assert "the Connect permission" in (await club.alice.type("cribbage")).text


async def test_an_app_that_was_added_without_its_bot(club, monkeypatch):
    monkeypatch.setattr(club.env.bot, "get_guild", lambda _: None)
    answer = await club.alice.type("cribbage", opponent=club.bob)
    assert answer.private and "my commands but not me" in answer.text
    assert "scope=bot+applications.commands" in answer.raw


async def test_a_reopened_thread_resumes_delivery(club):
    leader, _ = await club.to_the_play()
    club.env.inject_error("*", "/channels/*", status=403, code=160005, times=None)
    await club.move(leader)
    assert "thread is locked" in leader.hand.text
    club.env.backend.faults.clear()
    await club.dispatch("thread_join", SimpleNamespace(guild=club.guild, id=club.channel.id))
    assert "Count 0" not in club.table.text and "locked" not in leader.hand.text


@pytest.mark.parametrize(("refusals", "shown"), [(3, True), (4, False)])
async def test_a_show_that_is_refused_goes_as_plain_text_or_not_at_all(club, refusals, shown):
    await club.to_the_play()
    club.env.inject_error("POST", POSTS, status=400, code=50035, times=refusals)
    await club.play_deal()
    assert any("crib:" in seen.lock_screen for seen in club.public()) == shown
    assert "Deal 2" in club.table.text
    await club.bob.press("Resign", await club.bob.type("resign"))
    assert "Alice wins" in club.result.text


async def test_a_challenge_whose_answer_is_lost_on_the_way_back_is_posted_once(club, monkeypatch):
    real = FakeWebhookAdapter.request

    async def lossy(adapter, route, *args, **kwargs):
        answer = await real(adapter, route, *args, **kwargs)
        if route.path.endswith("/callback"):
            raise TimeoutError
        return answer

    with monkeypatch.context() as patch:
        patch.setattr(FakeWebhookAdapter, "request", lossy)
        await club.alice.type("cribbage", opponent=club.bob)
    assert len(club.public()) == 1
    await club.bob.press("Accept")
    assert not club.having("Accept") and club.alice.hand


async def test_the_emojis_outlast_a_long_wait_and_a_failure(club, monkeypatch):
    club.env.backend.application_emojis.popitem()
    club.env.inject_error("POST", "/applications/*/emojis", status=503)
    create = discord.Client.create_application_emoji

    async def slowly(client, **emoji):
        await asyncio.sleep(0.3)
        return await create(client, **emoji)

    with monkeypatch.context() as patch:
        patch.setattr(requests, "TIMEOUT", 0.1)
        patch.setattr(workers, "BACK_OFF", (0.001,))  # so the wait must not count as a failure
        patch.setattr(discord.Client, "create_application_emoji", slowly)
        await club.restart()
    await club.start()
    assert all("emoji" in club.alice.hand.buttons[card] for card in club.alice.hand.cards)
