"""The JSON that Discord sends about people and places, with the fields that discord.py reads."""

from typing import Any, NamedTuple

Json = dict[str, Any]

APPLICATION_ID = 900_000_000_000_000_001
# What the invite link asks for, thread creation included.
BOT_PERMISSIONS = 309237763072
# View Channel, Send Messages, Read Message History, Use Application Commands, and threads.
MEMBER_PERMISSIONS = 1 << 10 | 1 << 11 | 1 << 16 | 1 << 31 | 1 << 38
MANAGE_SERVER = 1 << 5
# Embed Links, Attach Files, Mention Everyone and Use External Emojis.
DM_PERMISSIONS = 1 << 14 | 1 << 15 | 1 << 17 | 1 << 18
LONG_AGO = "2020-01-01T00:00:00+00:00"


class User(NamedTuple):
    id: int
    name: str
    manager: bool = False


class Channel(NamedTuple):
    id: int
    # Zero for a DM.
    guild_id: int
    # Set for a thread.
    parent_id: int | None = None
    # Set for a DM.
    recipient: User | None = None


BOT = User(APPLICATION_ID, "Cribbage")


def user(who: User) -> Json:
    return {
        "id": str(who.id),
        "username": who.name.lower(),
        "global_name": who.name,
        "discriminator": "0",
        "avatar": None,
        "bot": who == BOT,
    }


def member(who: User) -> Json:
    return {
        "user": user(who),
        "roles": [],
        "joined_at": LONG_AGO,
        "flags": 0,
        "permissions": str(MEMBER_PERMISSIONS | (MANAGE_SERVER if who.manager else 0)),
    }


def thread_member(thread: Channel, user_id: int) -> Json:
    return {"id": str(thread.id), "user_id": str(user_id), "join_timestamp": LONG_AGO, "flags": 0}


def setting(who: User, where: Channel) -> Json:
    """The fields of an interaction that say who made it, and where."""
    common = {"channel_id": str(where.id), "channel": channel(where)}
    if where.recipient:
        return common | {
            "user": user(who),
            "app_permissions": str(DM_PERMISSIONS),
            "authorizing_integration_owners": {"0": "0"},
            "context": 1,
        }
    return common | {
        "guild_id": str(where.guild_id),
        "member": member(who),
        "app_permissions": str(BOT_PERMISSIONS),
        "authorizing_integration_owners": {"0": str(where.guild_id)},
        "context": 0,
    }


def channel(where: Channel) -> Json:
    if where.recipient:
        return {"id": str(where.id), "type": 1, "recipients": [user(where.recipient)]}
    common = {"id": str(where.id), "guild_id": str(where.guild_id), "name": f"games-{where.id}"}
    if not where.parent_id:
        return common | {"type": 0, "position": 0, "permission_overwrites": []}
    return common | {
        "type": 11,
        "parent_id": str(where.parent_id),
        "owner_id": str(BOT.id),
        "message_count": 0,
        "member_count": 1,
        "thread_metadata": {
            "archived": False,
            "auto_archive_duration": 1440,
            "archive_timestamp": LONG_AGO,
        },
    }


def guild(guild_id: int, channels: list[Channel]) -> Json:
    everyone = {"id": str(guild_id), "name": "@everyone", "permissions": str(BOT_PERMISSIONS)}
    return {
        "id": str(guild_id),
        "name": "The club",
        "unavailable": False,
        "member_count": 1,
        "roles": [everyone],
        "members": [member(BOT)],
        "channels": [channel(each) for each in channels if not each.parent_id],
        "threads": [channel(each) for each in channels if each.parent_id],
    }


def application() -> Json:
    return {
        "id": str(APPLICATION_ID),
        "name": BOT.name,
        "description": "",
        "icon": None,
        "bot_public": True,
        "bot_require_code_grant": False,
        "owner": user(User(APPLICATION_ID + 1, "Host")),
        "verify_key": "",
        "flags": 0,
    }


def command(name: str, options: dict[str, str | bool | int | User]) -> Json:
    """The data of a slash command, as someone typed it."""
    people = [value for value in options.values() if isinstance(value, User)]
    types = {str: 3, int: 4, bool: 5, User: 6}
    return {
        "id": str(APPLICATION_ID + 2),
        "type": 1,
        "name": name,
        "options": [
            {
                "name": option,
                "type": types[type(value)],
                "value": str(value.id) if isinstance(value, User) else value,
            }
            for option, value in options.items()
        ],
        "resolved": {
            "users": {str(who.id): user(who) for who in people},
            "members": {str(who.id): member(who) for who in people},
        },
    }
