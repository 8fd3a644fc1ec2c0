"""Small servers as the second release left them, from tests/cases/release_2_scenes.json."""

import json
import re
import sqlite3
from contextlib import closing

import discord

from scripts.simulator import Visitor
from tests.cogs.release_1 import CASES, start_on

_CASE = json.loads((CASES / "release_2_scenes.json").read_bytes())
SCENES = list(_CASE["scenes"])
# Seconds that an upgrade takes. It is longer than a brisk pairing waits for Ready.
DOWNTIME = 600
# Discord's own line in a channel, which says that a thread was opened.
_THREAD_NOTICE = discord.MessageType.thread_created.value


def stored(scene, query):
    """Return the rows that a query finds in a scene's database, as that release left it."""
    with closing(sqlite3.connect(":memory:")) as db:
        db.executescript("\n".join(_CASE["schema"] + _CASE["scenes"][scene]["rows"]))
        return db.execute(query).fetchall()


async def upgrade(club, scene, *changes):
    """Put a scene's members and messages in the club, and start today's bot on its database.

    `changes` are statements that make the stored scene into another that release 2 could leave.
    """
    found = _CASE["scenes"][scene]
    rows = [*found["rows"], *(f"{change};" for change in changes)]
    server = UpgradedServer(club, found | {"rows": rows})
    await server.start()
    return server


class UpgradedServer:
    """One scene, made again. Discord's ids are new, and nothing else is."""

    def __init__(self, club, scene):
        self._club = club
        self._scene = scene
        self._new_ids = {scene["server"]: club.guild.id, scene["channel"]: club.channel.id}
        self._members = {"Alice": club.alice, "Bob": club.bob, "Carol": club.carol}
        self._old_messages = set()

    async def start(self):
        scene, club = self._scene, self._club
        for name, old_id in scene["members"].items():
            if name not in self._members:
                self._members[name] = club.join(name)
            self._new_ids[old_id] = self._members[name].id
        for name, old_id in scene["dms"].items():
            self._new_ids[old_id] = self._members[name].dm.channel.id
        for message in scene["messages"]:
            self._post(message)
        later = scene["now"] + DOWNTIME - club.env.now().timestamp()
        await start_on(club, _CASE["schema"] + self._with_new_ids(scene["rows"]), after=later)

    def member(self, name, channel=None):
        """Return a member, who is looking at this channel or else at the server's main one."""
        return Visitor(self._club.env, self._members[name].actor, channel or self._club.channel)

    def new_posts(self, channel=None):
        """Return what the bot has posted in a channel since the upgrade, oldest first."""
        return [
            seen
            for seen in self._club.public(channel)
            if seen.id not in self._old_messages and seen.stored.type != _THREAD_NOTICE
        ]

    def pairing(self, *names):
        """Return the one message that asks these members to be ready, and them in its channel."""
        [(post, channel)] = [
            (seen, channel)
            for channel in (self._club.channel, *self._club.channel.threads)
            for seen in self._club.having("Ready", channel)
            if " is up" in seen.text
            and all(
                f"<@{self._members[name].id}>" in seen.text or name in seen.text for name in names
            )
        ]
        return post, [self.member(name, channel) for name in names]

    def _post(self, old):
        backend, new = self._club.env.backend, self._with_new_ids(old)
        posted = backend.create_message(
            new["channel"],
            backend.bot_user.id,
            new["content"],
            components=new["components"],
            flags=new["flags"],
            interaction_metadata=new["interaction"],
            broadcast=False,
        )
        self._new_ids[old["id"]] = posted.id
        self._old_messages.add(posted.id)
        if old["id"] in self._scene["threads"]:  # a thread has the id of its message
            backend.create_thread(new["channel"], "Game", backend.bot_user.id, message_id=posted.id)

    def _with_new_ids(self, value):
        def new_id(found):
            return str(self._new_ids.get(int(found[0]), found[0]))

        return json.loads(re.sub(r"\b\d{19}\b", new_id, json.dumps(value)))
