"""Records every message that the bot shows, even those that are deleted later."""

import asyncio
import re
from dataclasses import dataclass

from scripts.simulator import Seen


@dataclass(eq=False)
class Post:
    """One message. `first` is how it arrived, and `seen` is how it stands."""

    first: Seen
    seen: Seen
    channel_id: int
    at: float
    # The user who alone can see it, because it is private or in their DM.
    reader: int | None
    in_dm: bool
    # The game and the event that its buttons have been for.
    game: int | None = None
    event: int | None = None

    @property
    def id(self):
        return self.first.id

    @property
    def tag(self):
        """A short number that stands for its id in the timeline."""
        return self.id % 99_991

    @property
    def public(self):
        return self.reader is None

    @property
    def is_hand(self):
        return not self.public and bool(self.seen.cards or "Count" in self.seen.buttons)

    def calls(self, user_id):
        """Return whether its arrival notified this user."""
        if self.first.silent or self.first.private:
            return False
        return self.reader == user_id if self.in_dm else user_id in self.first.pinged


class Screens:
    def __init__(self, env):
        self._env = env
        self._backend = env.backend
        # By id, oldest first.
        self.posts = {}
        # Each is called with a post, and whether it is new.
        self.listeners = []
        self._backend.commit_message = self._watched(self._backend.commit_message)
        self._backend.edit_message = self._watched(self._backend.edit_message)

    def exists(self, post):
        return post.id in self._backend.messages.get(post.channel_id, ())

    def is_locked(self, channel_id):
        channel = self._backend.channels.get(channel_id)
        return bool(channel and channel.is_thread and channel.thread_metadata.locked)

    def can_press(self, post):
        return self.exists(post) and not self.is_locked(post.channel_id)

    def newest(self, wanted):
        """Return the newest post that `wanted` accepts and that can be pressed, or None."""
        found = (post for post in reversed(self.posts.values()) if wanted(post))
        return next(filter(self.can_press, found), None)

    def _watched(self, write):
        def write_and_record(*args, **kwargs):
            stored = write(*args, **kwargs)
            if not stored.system_metadata:
                self._record(stored)
            return stored

        return write_and_record

    def _record(self, stored):
        seen = Seen(self._env, stored)
        new = stored.id not in self.posts
        if new:
            channel = self._backend.channels[stored.channel_id]
            reader = next(iter(channel.recipient_ids), None)
            if stored.is_ephemeral:
                reader = int(stored.interaction_metadata["user"]["id"])
            now = asyncio.get_running_loop().time()
            self.posts[stored.id] = Post(seen, seen, channel.id, now, reader, not channel.guild_id)
        post = self.posts[stored.id]
        post.seen = seen
        game, event = ids_in(" ".join(part.get("custom_id", "") for part in seen.parts))
        post.game, post.event = game or post.game, event or post.event
        for listener in self.listeners:
            listener(post, new)


def ids_in(text):
    """Return the ids of the first game and the first event that the custom_ids in a text name."""
    game = re.search(r"cb1:(?!event)[\w-]+:(\d{9,16})\b", text)
    event = re.search(r"cb1:event[\w-]+:(\d{9,16})\b", text)
    return game and int(game[1]), event and int(event[1])
