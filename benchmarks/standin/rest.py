"""What each REST route does."""

import time
from collections.abc import Callable
from typing import NamedTuple

from benchmarks.standin import payloads
from benchmarks.standin.payloads import APPLICATION_ID, Channel, Json, User
from benchmarks.standin.world import (
    ANSWER_WITHIN,
    EPHEMERAL,
    LOADING,
    NONCE_LIFE,
    TOKEN_LIFE,
    Interaction,
    Message,
    Refused,
    World,
)

SAY, DEFER_SAY, DEFER_EDIT, EDIT, MODAL = 4, 5, 6, 7, 9


class Call(NamedTuple):
    """A request. `route` is the name of the function here that serves it."""

    route: str
    path: dict[str, str]
    body: Json


def me(world: World, call: Call) -> Json:
    return payloads.user(payloads.BOT)


def application(world: World, call: Call) -> Json:
    return payloads.application()


def sync_commands(world: World, call: Call) -> list[Json]:
    common = {"application_id": str(APPLICATION_ID), "version": "1", "description": ""}
    world.commands = [common | each | {"id": str(world.new_id())} for each in call.body["items"]]
    return world.commands


def list_commands(world: World, call: Call) -> list[Json]:
    return world.commands


def list_emojis(world: World, call: Call) -> Json:
    return {"items": world.emojis}


def add_emoji(world: World, call: Call) -> Json:
    if any(emoji["name"] == call.body["name"] for emoji in world.emojis):
        raise Refused(400, 50035, "Invalid Form Body")
    return world.add_emoji(call.body["name"])


def describe_channel(world: World, call: Call) -> Json:
    return payloads.channel(_channel(world, call))


def describe_member(world: World, call: Call) -> Json:
    return payloads.member(_member(world, call.path["user"]))


def open_dm(world: World, call: Call) -> Json:
    """This succeeds even with someone who takes no DMs. Only a message finds that out."""
    return payloads.channel(world.dm_with(_member(world, call.body["recipient_id"])))


def describe_message(world: World, call: Call) -> Json:
    return _public(world, call).payload()


def list_messages(world: World, call: Call) -> list[Json]:
    channel = _channel(world, call)
    shown = [each for each in world.messages.values() if each.channel == channel and not each.owner]
    return [each.payload() for each in reversed(shown[-10:])]


def post(world: World, call: Call) -> Json:
    channel, nonce = _channel(world, call), call.body.get("nonce")
    if channel.recipient and channel.recipient.id in world.closed_dms:
        raise Refused(403, 50007, "Cannot send messages to this user")
    if nonce in world.nonces and call.body.get("enforce_nonce"):
        posted_at, message = world.nonces[nonce]
        if time.monotonic() - posted_at < NONCE_LIFE:
            if message.deleted:
                raise Refused(404, 10008, "Unknown Message")
            return message.payload()
    if len(str(nonce)) > 25:
        raise Refused(400, 50035, "Invalid Form Body")
    message = world.post(channel, call.body)
    if nonce:
        world.nonces[nonce] = (time.monotonic(), message)
    return message.payload()


def edit(world: World, call: Call) -> Json:
    return world.edit(_public(world, call), call.body).payload()


def delete(world: World, call: Call) -> None:
    world.delete(_public(world, call))


def start_thread(world: World, call: Call) -> Json:
    message = _public(world, call)
    if message.id in world.channels:
        raise Refused(400, 160004, "A thread has already been created for this message")
    return payloads.channel(world.add_thread(_thread_parent(world, call), message.id))


def start_bare_thread(world: World, call: Call) -> Json:
    return payloads.channel(world.add_thread(_thread_parent(world, call), world.new_id()))


def archive_thread(world: World, call: Call) -> Json:
    thread = _channel(world, call)
    if not thread.parent_id or call.body != {"archived": True}:
        raise Refused(403, 50013, "Missing Permissions")
    world.archived.add(thread.id)
    return payloads.channel(thread)


def describe_thread_member(world: World, call: Call) -> Json:
    thread, user = _channel(world, call), _member(world, call.path["user"])
    if user.id not in world.thread_members[thread.id]:
        raise Refused(404, 10007, "Unknown Member")
    return payloads.thread_member(thread, user.id)


def add_thread_member(world: World, call: Call) -> None:
    thread, user = _channel(world, call), _member(world, call.path["user"])
    if not thread.parent_id:
        raise Refused(400, 50024, "Cannot execute action on this channel type")
    world.thread_members[thread.id].add(user.id)


def answer(world: World, call: Call) -> Json:
    click = world.interactions.get(call.path["token"])
    if click and click.answer:
        raise Refused(400, 40060, "Interaction has already been acknowledged.")
    if not click or (took := time.monotonic() - click.sent_at) > ANSWER_WITHIN:
        raise Refused(404, 10062, "Unknown interaction")
    kind, data = call.body["type"], call.body.get("data") or {}
    about: Json = {"id": str(click.id), "type": 3}
    resource: Json = {"type": kind}
    if kind in (SAY, DEFER_SAY):
        loading = {"flags": data.get("flags", 0) | LOADING} if kind == DEFER_SAY else {}
        click.message = _say(world, click, data | loading)
    elif kind == MODAL:
        click.modal = data
    elif not click.message:
        raise Refused(400, 50035, "Invalid Form Body")
    elif kind == EDIT:
        world.edit(click.message, data)
    if click.message and kind != MODAL:
        about["response_message_id"] = str(click.message.id)
        about["response_message_ephemeral"] = bool(click.message.owner)
        about["response_message_loading"] = kind == DEFER_SAY
        if kind in (SAY, EDIT):
            resource["message"] = click.message.payload()
    click.took, click.answer = took, kind
    click.end()
    return {"interaction": about, "resource": resource}


def follow_up(world: World, call: Call) -> Json:
    click = _answered(world, call)
    if click.message and click.message.flags & LOADING:
        # The first follow-up fills a deferred reply, and cannot change who sees it.
        message = world.edit(click.message, call.body)
    else:
        message = _say(world, click, call.body)
    click.followups += (message.id,)
    return message.payload()


def describe_own(world: World, call: Call) -> Json:
    return _own(world, call).payload()


def edit_own(world: World, call: Call) -> Json:
    return world.edit(_own(world, call), call.body).payload()


def delete_own(world: World, call: Call) -> None:
    world.delete(_own(world, call))


def _say(world: World, click: Interaction, body: Json) -> Message:
    owner = click.user if body.get("flags", 0) & EPHEMERAL else None
    message = world.post(click.channel, body, owner)
    message.answering = {"id": str(click.id), "type": 2, "user": payloads.user(click.user)}
    return message


def _member(world: World, user_id: str) -> User:
    if user := world.members.get(payloads.BOT.id if user_id == "@me" else int(user_id)):
        return user
    raise Refused(404, 10007, "Unknown Member")


def _thread_parent(world: World, call: Call) -> Channel:
    channel = _channel(world, call)
    if channel.parent_id or channel.recipient:
        raise Refused(400, 50024, "Cannot execute action on this channel type")
    return channel


def _channel(world: World, call: Call) -> Channel:
    if channel := world.channels.get(int(call.path["channel"])):
        return channel
    raise Refused(404, 10003, "Unknown Channel")


def _public(world: World, call: Call) -> Message:
    channel, message = _channel(world, call), world.messages.get(int(call.path["message"]))
    if not message or message.owner or message.channel != channel:
        raise Refused(404, 10008, "Unknown Message")
    return message


def _answered(world: World, call: Call) -> Interaction:
    click = world.interactions.get(call.path["token"])
    if not click or not click.answer:
        raise Refused(404, 10015, "Unknown Webhook")
    if time.monotonic() - click.sent_at > TOKEN_LIFE:
        raise Refused(401, 50027, "Invalid Webhook Token")
    return click


def _own(world: World, call: Call) -> Message:
    """The two documented ways: `@original`, and a follow-up's id through the token that sent it."""
    click, named = _answered(world, call), call.path["message"]
    if named == "@original":
        wanted = click.message.id if click.message else 0
    else:
        wanted = int(named) if int(named) in click.followups else 0
    if wanted not in world.messages:
        raise Refused(404, 10008, "Unknown Message")
    return world.messages[wanted]


Handler = Callable[[World, Call], Json | list[Json] | None]
ROUTES: list[tuple[str, str, Handler]] = [
    ("GET", "/users/@me", me),
    ("GET", "/oauth2/applications/@me", application),
    ("GET", "/applications/{application}/commands", list_commands),
    ("PUT", "/applications/{application}/commands", sync_commands),
    ("GET", "/applications/{application}/emojis", list_emojis),
    ("POST", "/applications/{application}/emojis", add_emoji),
    ("POST", "/users/@me/channels", open_dm),
    ("GET", "/guilds/{guild}/members/{user}", describe_member),
    ("GET", "/channels/{channel}", describe_channel),
    ("PATCH", "/channels/{channel}", archive_thread),
    ("GET", "/channels/{channel}/messages", list_messages),
    ("POST", "/channels/{channel}/threads", start_bare_thread),
    ("GET", "/channels/{channel}/thread-members/{user}", describe_thread_member),
    ("PUT", "/channels/{channel}/thread-members/{user}", add_thread_member),
    ("GET", "/channels/{channel}/messages/{message}", describe_message),
    ("POST", "/channels/{channel}/messages", post),
    ("PATCH", "/channels/{channel}/messages/{message}", edit),
    ("DELETE", "/channels/{channel}/messages/{message}", delete),
    ("POST", "/channels/{channel}/messages/{message}/threads", start_thread),
    ("POST", "/interactions/{interaction}/{token}/callback", answer),
    ("POST", "/webhooks/{application}/{token}", follow_up),
    ("GET", "/webhooks/{application}/{token}/messages/{message}", describe_own),
    ("PATCH", "/webhooks/{application}/{token}/messages/{message}", edit_own),
    ("DELETE", "/webhooks/{application}/{token}/messages/{message}", delete_own),
]
