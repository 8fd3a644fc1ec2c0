"""How a newcomer finds the game: /help, the bot's status, and its hello."""

import re

import pytest
from simcord.backend import serializers

from bot.client import create_bot
from scripts.simulator import set_bot_permissions


async def test_help_starts_with_the_one_command_and_mentions_real_ones(club):
    for _ in ("after a sync", "with no sync"):
        shown = await club.alice.type("help")
        assert shown.private and shown.text.startswith("### /cribbage @friend")
        real = {each.name: str(each.id) for each in await club.env.bot.tree.fetch_commands()}
        mentions = re.findall(r"</([\w-]+):(\d+)>", shown.text)
        assert len(mentions) == 7 and set(mentions) <= set(real.items())
        await club.restart()


async def test_help_leads_to_the_rules_and_to_what_is_stored(club):
    stored = await club.alice.press("What's stored about you", await club.alice.type("help"))
    assert "Discord id" in stored.text and "</forget-me:" in stored.text
    assert "How to play" in (await club.alice.press("Rules", await club.alice.press("Back"))).text


async def test_it_links_to_the_hosts_privacy_policy_if_there_is_one(club):
    for url in (None, "https://example.com/privacy"):
        club.env.bot.application.privacy_policy_url = url
        stored = await club.alice.press("What's stored about you", await club.alice.type("help"))
        assert re.findall(r"\(<(.+)>\)", stored.text) == ([url] if url else [])


async def test_help_in_a_dm_offers_only_what_works_there(club):
    assert "leaderboard" not in (await club.alice.dm.type("help")).text


async def test_help_names_commands_in_text_if_discord_would_not_list_them(club):
    club.env.inject_error("*", "/applications/*/commands", status=503, times=None)
    await club.restart()
    assert "`/practice`" in (await club.alice.type("help")).text


async def test_the_bots_status_is_the_command(club):
    bot = create_bot(club.settings)
    assert bot.activity.to_dict()["state"] == "/cribbage @friend"


@pytest.fixture
async def added(club):
    """A new server's system channel, and a function by which Discord says that the bot is in it."""
    guild = club.env.create_guild("New")
    channel = guild.create_text_channel("general")
    await club.env.settle()
    backend = club.env.backend
    backend.guilds[guild.id].system_channel_id = channel.id

    async def announce():
        payload = dict(serializers.guild_create_payload(backend, backend.guilds[guild.id]))
        payload.pop("unavailable", None)
        backend.emit("GUILD_CREATE", payload)
        await club.env.settle()

    return channel, announce


async def test_it_says_hello_once_whatever_discord_announces_again(club, added):
    channel, announce = added
    await announce()
    await announce()
    await club.restart()
    await announce()
    [hello] = club.public(channel)
    assert "/cribbage @friend" in hello.text and "</help:" in hello.text and hello.silent


async def test_a_server_that_had_the_bot_before_the_start_gets_no_hello(club, added):
    channel, announce = added
    await club.restart()
    await announce()
    assert club.public(channel) == []


async def test_it_does_not_try_where_it_may_not_post(club, added):
    channel, announce = added
    await set_bot_permissions(club.env, channel, send_messages=False)
    await announce()
    await set_bot_permissions(club.env, channel, send_messages=True)
    await announce()
    assert not [each for each in club.env.http_requests if str(channel.id) in each.path]
