"""Makes release_2_scenes.json: small servers, each as the second release left it when it stopped.

A scene holds the database's rows and every message that was on a screen. In some, Discord was
failing the bot's requests at the end, so that posts are still owed.

It runs only on the code of that release, commit ac1f77a. From the repository's root:

    git worktree add ../release-2 ac1f77a
    cp tests/cases/make_release_2_scenes.py ../release-2/tests/cases/
    cd ../release-2 && scripts/setup dev
    .venv/bin/python -m tests.cases.make_release_2_scenes FILE
"""

import asyncio
import json
import logging
import random
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

import discord
from simcord import interactions

from tests.cogs.club import no_real_waits, open_club
from tests.cogs.hall import Hall

MINUTE, HOUR = 60, 3600
SCENES = []


def scene(play):
    SCENES.append(play)
    return play


def fail_requests(club, channel="*"):
    """From now on Discord answers 503 to what the bot posts or edits. Clicks still get answers."""
    club.env.inject_error("*", f"/channels/{channel}/*", status=503, times=None)


async def resign(player):
    await player.press("Resign", await player.type("resign"))


async def play_until_alice_is_to_lay(club, alice, bob):
    await club.move(alice)
    await club.move(bob)
    if not alice.hand.playable:
        await club.move(bob)


async def start_with_bob_by_dm(club):
    await club.bob.type("preferences", hand="dm")
    await club.start()
    await play_until_alice_is_to_lay(club, club.alice, club.bob.dm)


async def start_table_of_three(club):
    lobby = await club.alice.type("cribbage", players=3)
    await club.bob.press("Join", lobby)
    await club.carol.press("Join", lobby)


# What was waiting, with nothing owed.


@scene
async def night(club):
    """Two pairings wait in their threads. Ada is ready for hers, and nobody else is."""
    hall = Hall(club, 4)
    await hall.start(games=3)
    [called] = hall.called(hall.players[0])
    [ada] = [player for player in called.players if player.id == hall.players[0].id]
    await ada.press("Ready", called.post)
    await club.wait(4 * MINUTE)


@scene
async def tie(club):
    """In a knockout, Ada has won the first game of her tie, and its second waits in its thread."""
    hall = Hall(club, 4)
    await hall.start(format="knockout", games=3)
    await hall.quick(hall.called(hall.players[0])[0], winner=hall.players[0])
    await club.wait(MINUTE)


@scene
async def match(club):
    """Alice leads a relaxed match 1–0, and has been ready for its second game for 23 hours."""
    await club.quick_win(club.alice, club.bob, best_of=3)
    await club.alice.press("Ready")
    await club.wait(23 * HOUR)


@scene
async def timed_sheet(club):
    """Four have joined a night that starts by itself in 30 minutes."""
    await Hall(club, 4).open(games=3, minutes=40)
    await club.wait(10 * MINUTE)


@scene
async def dm_hand(club):
    """Bob is to play, from a hand in his DM that has not called him."""
    await start_with_bob_by_dm(club)
    await club.move(club.alice)


@scene
async def dm_call(club):
    """Bob was away, so his DM has just called him to his move."""
    await start_with_bob_by_dm(club)
    await club.wait(HOUR)
    await club.move(club.alice)


@scene
async def no_server(club):
    """Alice and Bob play with no server, each in their own DM. It is Alice's move."""
    real_payload = interactions.base_payload

    def as_a_user_install(backend, **fields):
        record, body = real_payload(backend, **fields)
        body["authorizing_integration_owners"] = {"1": str(club.alice.id)}
        return record, body

    config = discord.IntegrationTypeConfig({})
    with (
        patch.object(discord.AppInfo, "user_integration_config", config),
        patch.object(interactions, "base_payload", as_a_user_install),
    ):
        await club.restart()
        with patch.object(club.env.bot, "get_guild", lambda _: None):
            await club.start()
    await play_until_alice_is_to_lay(club, club.alice.dm, club.bob.dm)


# What was still owed.


@scene
async def owed_start(club):
    """Bob has accepted a game that is to have a thread."""
    challenge = await club.alice.type("cribbage", opponent=club.bob, thread=True)
    fail_requests(club)
    await club.bob.press("Accept", challenge)


@scene
async def owed_show(club):
    """The second deal has been played out. Bob plays by DM."""
    await start_with_bob_by_dm(club)
    await club.play_deal(club.alice, club.bob.dm)
    # Edits still work, or Bob's hand would not tell him of his turns.
    club.env.inject_error("POST", "/channels/*", status=503, times=None)
    await club.play_deal(club.alice, club.bob.dm)


@scene
async def owed_reminder(club):
    """At a table of three, only Carol has yet to throw."""
    await start_table_of_three(club)
    await club.move(club.alice)
    await club.move(club.bob)
    fail_requests(club)
    await club.wait(2 * MINUTE)


@scene
async def owed_claim(club):
    """Alice has been reminded, and her time is up."""
    await club.start(pace="live")
    await club.move(club.bob)
    await club.wait(2 * MINUTE)
    fail_requests(club)
    await club.wait(9 * MINUTE)


@scene
async def owed_call(club):
    """Bob is away, and it has become his move."""
    await start_with_bob_by_dm(club)
    await club.wait(HOUR)
    fail_requests(club)
    await club.move(club.alice)


@scene
async def owed_leaver(club):
    """Carol has left a table of three."""
    await start_table_of_three(club)
    fail_requests(club)
    await resign(club.carol)


@scene
async def owed_closed_dm(club):
    """Bob's DM has refused the bot."""
    await start_with_bob_by_dm(club)
    closed = f"/channels/{club.bob.dm.channel.id}/*"
    club.env.inject_error("*", closed, status=403, code=50007, times=None)
    fail_requests(club, club.channel.id)
    await club.move(club.alice)


@scene
async def owed_result(club):
    """Alice has resigned while Bob was away."""
    await club.start()
    await club.wait(HOUR)
    fail_requests(club)
    await resign(club.alice)


@scene
async def owed_next_game(club):
    """Bob has lost the first game of a match on time, while both were away."""
    await club.start(best_of=3, pace="live")
    await club.move(club.alice)
    await club.wait(2 * MINUTE)
    fail_requests(club)
    await club.wait(9 * MINUTE)


@scene
async def owed_forfeit(club):
    """Bob was never ready for the second game of a match."""
    await club.quick_win(club.bob, club.alice, best_of=3, pace="live")
    await club.alice.press("Ready")
    fail_requests(club)
    await club.wait(16 * MINUTE)


@scene
async def owed_void(club):
    """A manager has voided Alice's win over Bob."""
    await club.quick_win(club.alice, club.bob)
    fail_requests(club)
    await Hall(club, 0).void(club.result)


@scene
async def owed_draw(club):
    """A knockout of four has been started."""
    hall = Hall(club, 4)
    sheet = await hall.open(format="knockout", games=1)
    fail_requests(club)
    await hall.organiser.press("Start", sheet)


@scene
async def owed_rulings(club):
    """At a night, Olga's first ruling was announced, and her next two were not."""
    hall = Hall(club, 4)
    await hall.start(games=3)
    await hall.admit(hall.arrive("Edie"))
    fail_requests(club)
    await hall.organiser.press("Drop", await hall.manage(hall.players[3]))
    await hall.admit(hall.arrive("Finn"))


@scene
async def owed_podium(club):
    """Ada has won the final of a knockout."""
    hall = Hall(club, 4)
    ada = hall.players[0]
    await hall.start(format="knockout", games=1)
    for called in hall.called():
        await hall.quick(called, winner=ada if ada.id in called.ids else None)
    fail_requests(club, club.channel.id)
    await hall.quick(hall.called()[0], winner=ada)


def dump(club):
    """Return the statements that make the database: those of its schema, and those of its rows."""
    with closing(sqlite3.connect(club.settings.database_path)) as db:
        statements = [line for line in db.iterdump() if line.startswith(("CREATE", "INSERT"))]
        for name in ("application_id", "user_version"):
            statements.append(f"PRAGMA {name} = {db.execute(f'PRAGMA {name}').fetchone()[0]};")
    schema = [line for line in statements if not line.startswith("INSERT")]
    rows = [line for line in statements if line.startswith("INSERT")]
    return schema, rows


def screens(club):
    """Return who is in the server, its channels, and every message in them, oldest first."""
    backend = club.env.backend
    members = backend.guilds[club.guild.id].members
    names = {user_id: member.nick for user_id, member in members.items() if member.nick}
    messages = [message for held in backend.messages.values() for message in held.values()]
    return {
        "server": club.guild.id,
        "channel": club.channel.id,
        "members": {name: user_id for user_id, name in names.items()},
        "dms": {names[user_id]: channel_id for user_id, channel_id in backend.dm_channels.items()},
        "threads": [thread.id for thread in club.channel.threads],
        "messages": [
            {
                "id": message.id,
                "channel": message.channel_id,
                "content": message.content,
                "components": message.components,
                "flags": message.flags,
                "interaction": message.interaction_metadata,
            }
            for message in sorted(messages, key=lambda message: message.id)
            # Of what only one member saw, keep what still has something to press.
            if "custom_id" in str(message.components) or not message.is_ephemeral
            if message.author_id == backend.bot_user.id
        ],
    }


async def record(play, folder):
    """Play one scene in a new server, stop the bot, and return the schema and the scene."""
    chance = random.Random(2)
    secrets = SimpleNamespace(randbits=chance.getrandbits, token_bytes=chance.randbytes)
    with (
        patch("bot.games.creation.secrets", secrets),
        patch("bot.events.sign_up._chance", chance),
    ):
        async with open_club(Path(folder, f"{play.__name__}.db")) as club:
            await play(club)
            await club.as_the_bot(club.env.bot.close())
            schema, rows = dump(club)
            now = club.env.now().timestamp()
            return schema, {"story": play.__doc__, "now": now, "rows": rows, **screens(club)}


async def make(folder):
    case = {"schema": None, "scenes": {}}
    for play in SCENES:
        case["schema"], case["scenes"][play.__name__] = await record(play, folder)
    return json.dumps(case, indent=1, ensure_ascii=False) + "\n"


if __name__ == "__main__":
    logging.disable(logging.WARNING)  # each failed request is one
    with tempfile.TemporaryDirectory() as scratch, no_real_waits():
        Path(sys.argv[1]).write_text(asyncio.run(make(scratch)), encoding="utf-8")
