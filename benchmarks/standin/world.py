"""What the stand-in remembers: channels, messages and interactions."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from benchmarks.standin import payloads
from benchmarks.standin.payloads import Channel, Json, User

EPHEMERAL = 1 << 6
LOADING = 1 << 7
COMPONENTS_V2 = 1 << 15
# Seconds.
ANSWER_WITHIN = 3.0
TOKEN_LIFE = 15 * 60
NONCE_LIFE = 2 * 60
_ROW = 1
_DISCORD_EPOCH_MS = 1_420_070_400_000


class Refused(Exception):
    """An error answer, with Discord's code for it."""

    def __init__(self, status: int, code: int, message: str) -> None:
        super().__init__(message)
        self.status = status
        self.body = {"code": code, "message": message}


@dataclass(slots=True, eq=False)
class Message:
    id: int
    channel: Channel
    # The one person who can see it, if it is ephemeral.
    owner: User | None
    flags: int = 0
    content: str = ""
    components: list[Json] = field(default_factory=list)
    attachments: list[Json] = field(default_factory=list)
    deleted: bool = False
    # The interaction that it answers, if any.
    answering: Json | None = None

    @property
    def reader(self) -> User | None:
        """The one person who sees it, be it ephemeral or in their DM."""
        return self.owner or self.channel.recipient

    @property
    def text(self) -> str:
        shown = (part["content"] for part in walk(self.components) if "content" in part)
        return "\n".join(filter(None, (self.content, *shown)))

    @property
    def buttons(self) -> list[Json]:
        return [part for part in walk(self.components) if part["type"] == 2]

    def payload(self) -> Json:
        answering = {"interaction_metadata": self.answering} if self.answering else {}
        return answering | {
            "id": str(self.id),
            "channel_id": str(self.channel.id),
            "type": 0,
            "author": payloads.user(payloads.BOT),
            "content": self.content,
            "components": self.components,
            "attachments": self.attachments,
            "flags": self.flags,
            "timestamp": payloads.LONG_AGO,
            "edited_timestamp": None,
            "tts": False,
            "pinned": False,
            "mention_everyone": False,
            "mentions": [],
            "mention_roles": [],
            "embeds": [],
        }


@dataclass(slots=True, eq=False)
class Interaction:
    id: int
    token: str
    user: User
    channel: Channel
    # The message clicked, if any; once answered, the one that @original names.
    message: Message | None
    sent_at: float = field(default_factory=time.monotonic)
    # Seconds from the click to its answer, and the callback's type. None until it is answered.
    took: float | None = None
    answer: int | None = None
    modal: Json | None = None
    followups: tuple[int, ...] = ()
    # Done once it has been answered, or its time has run out.
    over: asyncio.Future[None] = field(default_factory=asyncio.Future)

    def end(self) -> None:
        if not self.over.done():
            self.over.set_result(None)


class World:
    def __init__(self) -> None:
        self.channels: dict[int, Channel] = {}
        # Those who are in the servers, and those of them who take no DMs.
        self.members: dict[int, User] = {payloads.BOT.id: payloads.BOT}
        self.closed_dms: set[int] = set()
        self.dms: dict[int, Channel] = {}
        self.thread_members: defaultdict[int, set[int]] = defaultdict(set)
        self.archived: set[int] = set()
        self.messages: dict[int, Message] = {}
        self.interactions: dict[str, Interaction] = {}
        self.nonces: dict[str, tuple[float, Message]] = {}
        self.emojis: list[Json] = []
        self.commands: list[Json] = []
        # Told of each message that is posted, edited or deleted.
        self.watchers: list[Callable[[Message], None]] = []
        # Sends an event about a server down the gateway.
        self.announce: Callable[[int, str, Json], None] = lambda *_: None
        self._last_id = 0

    def new_id(self) -> int:
        """A snowflake, since a bot may read the time from one."""
        now = int(time.time() * 1000) - _DISCORD_EPOCH_MS
        self._last_id = max(self._last_id + 1, now << 22)
        return self._last_id

    def add_channel(self, guild_id: int) -> Channel:
        channel = Channel(self.new_id(), guild_id)
        self.channels[channel.id] = channel
        return channel

    def add_member(self, name: str, *, manager: bool = False) -> User:
        user = User(self.new_id(), name, manager)
        self.members[user.id] = user
        return user

    def add_thread(self, parent: Channel, thread_id: int) -> Channel:
        thread = self.channels[thread_id] = Channel(thread_id, parent.guild_id, parent.id)
        self.thread_members[thread_id].add(payloads.BOT.id)
        created = payloads.channel(thread) | {"newly_created": True}
        self.announce(thread.guild_id, "THREAD_CREATE", created)
        return thread

    def dm_with(self, user: User) -> Channel:
        if user.id not in self.dms:
            dm = Channel(self.new_id(), 0, recipient=user)
            self.dms[user.id] = self.channels[dm.id] = dm
        return self.dms[user.id]

    def add_emoji(self, name: str) -> Json:
        self.emojis.append({"id": str(self.new_id()), "name": name, "animated": False})
        return self.emojis[-1]

    def post(self, channel: Channel, body: Json, owner: User | None = None) -> Message:
        message = Message(self.new_id(), channel, owner)
        self.edit(message, body)
        self.messages[message.id] = message
        return message

    def edit(self, message: Message, body: Json) -> Message:
        if message.deleted:
            raise Refused(404, 10008, "Unknown Message")
        # No edit takes a message's flags away, that of Components V2 among them.
        flags = message.flags & ~LOADING | (body.get("flags") or 0)
        content = body.get("content", message.content) or ""
        components = body.get("components", message.components) or []
        _check(flags, content, components)
        message.flags, message.content, message.components = flags, content, components
        if "attachments" in body:
            message.attachments = [self._attachment(each) for each in body["attachments"]]
        self._tell(message)
        return message

    def delete(self, message: Message) -> None:
        message.deleted = True
        del self.messages[message.id]
        self._tell(message)

    def _tell(self, message: Message) -> None:
        for watcher in self.watchers:
            watcher(message)

    def _attachment(self, upload: Json) -> Json:
        url = f"attachment://{upload['filename']}"
        return {"size": 0, **upload, "id": str(self.new_id()), "url": url, "proxy_url": url}


def walk(components: list[Json]) -> Iterator[Json]:
    for component in components:
        yield component
        yield from walk(component.get("components", []))
        yield from walk([component[key] for key in ("accessory", "component") if key in component])


def _check(flags: int, content: str, components: list[Json]) -> None:
    parts = list(walk(components))
    ids = [part["custom_id"] for part in parts if "custom_id" in part]
    if flags & COMPONENTS_V2:
        characters = sum(len(part.get("content", "")) for part in parts)
        fits = not content and len(parts) <= 40 and characters <= 4000
    else:
        only_rows = all(component["type"] == _ROW for component in components)
        fits = only_rows and len(components) <= 5 and len(content) <= 2000
    if not fits or len(set(ids)) < len(ids):
        raise Refused(400, 50035, "Invalid Form Body")
