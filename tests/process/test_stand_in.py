"""The stand-in refuses what Discord's documents do, as seen through discord.py itself."""

import discord
import pytest
from discord.http import Route

from benchmarks.standin.payloads import APPLICATION_ID
from benchmarks.standin.rest import DEFER_EDIT
from benchmarks.standin.server import StandIn
from tests.process.rig import GUILD_ID


@pytest.fixture
async def stand_in():
    async with StandIn(latency=0) as server:
        yield server


@pytest.fixture
async def client(stand_in, monkeypatch):
    monkeypatch.setattr(Route, "BASE", f"http://127.0.0.1:{stand_in.port}/api/v10")
    async with discord.Client(intents=discord.Intents.none()) as client:
        await client.login(stand_in.token)
        yield client


def layout(text):
    return discord.ui.LayoutView().add_item(discord.ui.TextDisplay(text))


async def code_of(request):
    with pytest.raises(discord.HTTPException) as refused:
        await request
    return refused.value.code


async def test_plain_text_can_become_components_v2_and_never_go_back(stand_in, client):
    channel = await client.fetch_channel(stand_in.world.add_channel(GUILD_ID).id)
    buttons = discord.ui.View().add_item(discord.ui.Button(label="Accept", custom_id="a"))
    sent = await channel.send("Your move", view=buttons)
    assert (await channel.fetch_message(sent.id)).content == "Your move"

    assert await code_of(sent.edit(view=layout("Game on"))) == 50035
    await sent.edit(content=None, view=layout("Game on"))
    assert stand_in.world.messages[sent.id].text == "Game on"
    assert await code_of(sent.edit(content="Your move", view=None)) == 50035


async def test_a_closed_dm_opens_but_takes_no_message(stand_in, client):
    user = stand_in.world.add_member("Alice")
    dm = await client.create_dm(discord.Object(user.id))
    assert stand_in.world.messages[(await dm.send("Hello")).id].reader == user
    stand_in.world.closed_dms.add(user.id)
    assert await code_of(dm.send("Hello")) == 50007


async def test_members_of_a_server_and_of_a_thread(stand_in, client):
    user = stand_in.world.add_member("Alice")
    channel = await client.fetch_channel(stand_in.world.add_channel(GUILD_ID).id)
    thread = await channel.create_thread(name="A game", message=await channel.send("Challenge"))
    assert await code_of(thread.fetch_member(user.id)) == 10007
    await thread.add_user(discord.Object(user.id))
    assert (await thread.fetch_member(user.id)).id == user.id

    assert (await channel.guild.fetch_member(user.id)).display_name == "Alice"
    del stand_in.world.members[user.id]
    assert await code_of(channel.guild.fetch_member(user.id)) == 10007


async def test_a_token_reaches_its_original_and_its_own_follow_ups_and_nothing_else(
    stand_in, client
):
    user, channel = stand_in.world.add_member("Alice"), stand_in.world.add_channel(GUILD_ID)
    first, second = (stand_in.click_old(user, channel, "click") for _ in range(2))
    for click in (first, second):
        answer = Route("POST", f"/interactions/{click.id}/{click.token}/callback")
        await client.http.request(answer, json={"type": DEFER_EDIT})

    def request(method, click, path=""):
        route = Route(method, f"/webhooks/{APPLICATION_ID}/{click.token}{path}")
        return client.http.request(route, json={})

    follow_up = (await request("POST", first))["id"]
    await request("PATCH", first, "/messages/@original")
    await request("PATCH", first, f"/messages/{follow_up}")
    for method in ("PATCH", "DELETE"):
        assert await code_of(request(method, first, f"/messages/{first.message.id}")) == 10008
        assert await code_of(request(method, second, f"/messages/{follow_up}")) == 10008
