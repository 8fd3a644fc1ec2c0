"""Sends a person's clicks and commands to the bot, and reads what they see in answer.

SimCord's own actors take turns, and need a bot that is up. These interactions need neither.
"""

import asyncio
import re
from typing import NamedTuple

from simcord import interactions
from simcord.backend import serializers
from simcord.enums import InteractionType

# Seconds. Discord says that an interaction has failed if it has no answer by then.
ANSWER_WAIT = 3
_TRY_AGAIN = re.compile(r"\b(try|tap)( \w+)? again|went wrong|couldn't show", re.IGNORECASE)


class Answer(NamedTuple):
    """What came of a click: the messages that it made or changed, or a form."""

    posts: tuple = ()
    form: dict | None = None

    @property
    def failed(self):
        return not (self.posts or self.form) or bool(_TRY_AGAIN.search(self.text))

    @property
    def text(self):
        return "\n".join(post.seen.text for post in self.posts)

    def having(self, label):
        """Return its message with a button that starts with these words, or None."""
        return next((post for post in self.posts if post.seen.label(label)), None)


class Clicks:
    """One person's way to the bot."""

    def __init__(self, world, name, member):
        self._world = world
        self._backend = world.env.backend
        self._name = name
        self._member = member

    async def press(self, post, label, seen=None):
        """Press a button on a message, as it stands or as it was once `seen`."""
        custom_id = (seen or post.seen).buttons[label]["custom_id"]
        data = {"custom_id": custom_id, "component_type": 2}
        what = f"presses {label}"
        return await self._send(
            what, InteractionType.MESSAGE_COMPONENT, post.channel_id, data, post
        )

    async def choose(self, post, menu, value):
        """Choose a value, or a member, in a menu."""
        data = {"custom_id": menu["custom_id"], "component_type": menu["type"], "values": [value]}
        if not isinstance(value, str):
            data |= {"values": [str(value.id)], "resolved": {}}
            interactions.resolve_handle(
                self._member, value, data["resolved"], channel_id=self._world.spare.id
            )
        what = f"chooses {value}"
        return await self._send(
            what, InteractionType.MESSAGE_COMPONENT, post.channel_id, data, post
        )

    async def submit(self, post, form, typed):
        """Send a form that has one field."""
        field = {"type": 4, "custom_id": "points", "value": typed}
        data = {"custom_id": form["custom_id"], "components": [{"type": 18, "component": field}]}
        what = f"submits {typed}"
        return await self._send(what, InteractionType.MODAL_SUBMIT, post.channel_id, data, post)

    async def type(self, channel_id, command, **options):
        spare = self._world.spare.id
        known = self._backend.visible_commands(user_id=self._member.id, channel_id=spare)
        [spec] = [each for each in known if each["name"] == command]
        options = {name: value for name, value in options.items() if value is not None}
        given, resolved = interactions.build_options(
            self._member, command, spec, options, channel_id=spare
        )
        data = {"id": spec["id"], "name": command, "type": 1, "options": given}
        data["resolved"] = resolved
        typed = [f"{name}:{getattr(value, 'name', value)}" for name, value in options.items()]
        what = f"types /{command} {' '.join(typed)}"
        return await self._send(what, InteractionType.APPLICATION_COMMAND, channel_id, data)

    async def _send(self, what, kind, channel_id, data, on=None):
        world = self._world
        if channel_id not in self._backend.channels:
            return Answer()
        record, payload = interactions.base_payload(
            self._backend,
            type=kind,
            channel_id=channel_id,
            guild_id=self._backend.channels[channel_id].guild_id,
            user_id=self._member.id,
            data=data,
        )
        if channel_id in world.network.foreign:
            self._as_user_install(payload)
        if on:
            record.source_message_id = on.id
            payload["message"] = dict(serializers.message_payload(self._backend, on.seen.stored))
        before = on and on.seen
        world.journal.note(f"{self._name} {what} in {world.place(channel_id)}")
        world.journal.counts["played: clicks and commands"] += 1
        world.stirred_at = world.now
        if world.reachable:
            self._backend.emit("INTERACTION_CREATE", payload)
            if world.network.strikes(0.03):
                world.journal.fault("interaction sent twice")
                self._backend.emit("INTERACTION_CREATE", payload)
        await asyncio.sleep(ANSWER_WAIT)
        ids = [record.message_id, *record.followup_ids]
        posts = [world.screens.posts[each] for each in ids if each]
        # A deferred answer that never came is an empty message, or leaves its own as it was.
        posts = [post for post in posts if post.seen.text and post.seen is not before]
        return Answer(tuple(posts), record.modal)

    def _as_user_install(self, payload):
        """Give a payload the fields that Discord documents for a DM between two friends."""
        payload["authorizing_integration_owners"] = {"1": str(self._member.id)}
        payload["context"] = 2
        payload["user"] = payload.pop("member")["user"]
        payload["channel"] = {"id": payload["channel_id"], "type": 1}
        payload["data"].get("resolved", {}).pop("members", None)
        del payload["guild_id"]
