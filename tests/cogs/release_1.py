"""A server as the first release left it, from tests/cases/release_1_club.json."""

import json
import re
import sqlite3
from contextlib import closing
from pathlib import Path

import simcord
from simcord import interactions
from simcord.backend import serializers

from bot.client import create_bot
from scripts.simulator import Seen

CASES = Path(__file__).parents[1] / "cases"


async def start_on(club, statements, after=0):
    """Stop the bot, and start it again so many seconds later, on another database."""
    await club.as_the_bot(club.env.bot.close())
    await club.env.advance_time(after)
    club.settings.database_path.unlink()
    with closing(sqlite3.connect(club.settings.database_path)) as db:
        db.executescript("\n".join(statements))
    await club.env.restart_bot(create_bot(club.settings))
    await club.env.settle()


class OldServer:
    """Its members and messages, made again. Discord's ids are new, and nothing else is."""

    def __init__(self, club):
        self.club = club
        self._case = case = json.loads((CASES / "release_1_club.json").read_bytes())
        self._members = {"Alice": club.alice, "Bob": club.bob, "Carol": club.carol}
        self._ids = {case["server"]: club.guild.id, case["channel"]: club.channel.id}
        for name, old in case["members"].items():
            if name not in self._members:
                self._members[name] = club.join(name, manager=name == "Mo")
            self._ids[old] = self._members[name].id
        self._posted = {message["id"]: self._post(message) for message in case["messages"]}
        [self.thread] = club.channel.threads

    async def upgrade(self):
        later = self._case["now"] - self.club.env.now().timestamp()
        await start_on(self.club, self._with_new_ids(self._case["database"]), after=later)

    def member(self, name_or_role):
        return self._members[self._case["roles"].get(name_or_role, name_or_role)]

    def message(self, name):
        return Seen(self.club.env, self._posted[self._case["named"][name]])

    async def submit_count(self, player, typed):
        """Send the form that was open on a player's screen while the bot was upgraded."""
        backend, modal = self.club.env.backend, self._case["modal"]
        field = modal["components"][0]["component"]
        answer = {"type": 4, "custom_id": field["custom_id"], "value": typed}
        record, payload = interactions.base_payload(
            backend,
            type=5,
            channel_id=self.club.channel.id,
            guild_id=self.club.guild.id,
            user_id=player.id,
            data={
                "custom_id": modal["custom_id"],
                "components": [{"type": 18, "component": answer}],
            },
        )
        hand = self.message("muggins")
        record.source_message_id = hand.id
        payload["message"] = dict(serializers.message_payload(backend, hand.stored))
        backend.emit("INTERACTION_CREATE", payload)
        await self.club.env.settle()
        assert simcord.InteractionResult(self.club.env, record).acknowledged

    def _post(self, old):
        backend, new = self.club.env.backend, self._with_new_ids(old)
        posted = backend.create_message(
            new["channel"],
            backend.bot_user.id,
            components=new["components"],
            flags=new["flags"],
            interaction_metadata=new["interaction"],
            broadcast=False,
        )
        self._ids[old["id"]] = posted.id
        if old["id"] == self._case["thread"]:  # a thread has the id of its message
            backend.create_thread(new["channel"], "Game", backend.bot_user.id, message_id=posted.id)
        return posted

    def _with_new_ids(self, value):
        def new_id(found):
            return str(self._ids.get(int(found[0]), found[0]))

        return json.loads(re.sub(r"\b\d{19}\b", new_id, json.dumps(value)))
