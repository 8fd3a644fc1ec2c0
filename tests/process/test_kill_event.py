"""kill -9 between a game's result and the next pairing."""

import asyncio
import re
import time

import pytest

from benchmarks.standin.players import find_button
from tests.process.rig import PATIENCE, says


def public(rig):
    return [message for message in rig.discord.world.messages.values() if not message.reader]


def offering(rig, label):
    return [message for message in public(rig) if find_button(message, label)]


async def until(rig, found):
    deadline = time.monotonic() + PATIENCE
    while not (result := found()):
        assert time.monotonic() < deadline, f"The night is stuck.\n{rig.evidence()}"
        await asyncio.sleep(0.01)
    return result


async def press(rig, user, message, label):
    await rig.discord.click(user, message, find_button(message, label)).over


async def deal(rig):
    """Returns the first player, and their question of whether to resign."""
    [pairing] = await until(rig, lambda: offering(rig, "Ready"))
    players = rig.club.named_in(pairing)
    for player in players:
        await press(rig, player, pairing, "Ready")
    asked = rig.discord.command(players[0], pairing.channel, "resign")
    await asked.over
    return players[0], asked.message


@pytest.mark.parametrize(
    ("moment", "delivered"),
    [("resign", False), ("press **ready**", True)],
    ids=["nothing sent", "pairing posted but not recorded"],
)
async def test_a_night_loses_and_doubles_nothing(rig, moment, delivered):
    players = [rig.club.member() for _ in range(3)]
    opened = rig.discord.command(players[0], rig.channel, "tournament", length=61)
    await opened.over
    for player in players:
        await press(rig, player, opened.message, "Join")
    await press(rig, players[0], opened.message, "Start")

    losers = []
    for game in range(3):
        loser, question = await deal(rig)
        losers.append(loser.name)
        if game == 0:
            await until(rig, lambda: offering(rig, "My hand") and not rig.discord.in_flight)
            rig.kill_at(lambda call: moment in says(call).lower(), delivered=delivered)
            rig.discord.click(loser, question, find_button(question, "Resign"))
            await until(rig, lambda: not rig.bot.running)
            assert bool(offering(rig, "Ready")) == delivered
            await rig.restart()
        else:
            await press(rig, loser, question, "Resign")

    await until(rig, lambda: len(offering(rig, "Verify")) == 3 and offering(rig, "My card"))
    await until(rig, lambda: "Final standings" in offering(rig, "My card")[0].text)
    [standings] = offering(rig, "My card")
    points = dict(re.findall(r"(Player\d+) · \*\*(\d+)\*\*", standings.text))
    assert points == {each.name: str(4 - 2 * losers.count(each.name)) for each in players}
    assert sum(" plays " in message.text for message in public(rig)) == 3
    assert sum(bool(channel.parent_id) for channel in rig.discord.world.channels.values()) == 3
    assert sum("**Club night**!" in message.text for message in public(rig)) == 1
    assert "Traceback" not in rig.bot.log
