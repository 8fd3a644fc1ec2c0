"""Records a server for a release's promises: its database, and the clicks that follow."""

import json
import sqlite3
from contextlib import closing
from unittest.mock import patch

from simcord import interactions

from scripts.simulator import Seen


async def record(club, who, clicking):
    """Return as JSON the server as it stands, and each click of `clicking` with its answer.

    `who` has the members by name. Fay plays by DM.
    """
    with closing(sqlite3.connect(club.settings.database_path)) as db:
        marks = [
            f"PRAGMA {name} = {db.execute(f'PRAGMA {name}').fetchone()[0]};"
            for name in ("application_id", "user_version")
        ]
        case = {"database": [*db.iterdump(), *marks], "now": club.env.now().timestamp()}
    names = {each.id: name for name, each in who.items()}
    case |= {
        "server": club.guild.id,
        "channel": club.channel.id,
        "members": {name: each.id for name, each in who.items()},
        "roles": {
            role.name: role.id
            for role in club.env.bot.get_guild(club.guild.id).roles
            if role.mentionable
        },
        "dms": {"Fay": who["Fay"].dm.channel.id},
        "commands": club.commands,
        "clicks": [],
    }
    real, backend = interactions.base_payload, club.env.backend
    pending = []

    def note_answer():
        for interaction, click in pending:
            answer = backend.messages[interaction.channel_id].get(interaction.message_id)
            click["answer"] = Seen(club.env, answer).live if answer else None
        pending.clear()

    def recording(backend, **fields):
        note_answer()
        interaction, payload = real(backend, **fields)
        if custom_id := fields["data"].get("custom_id"):
            stored = backend.messages[fields["channel_id"]].values()
            on = next(m for m in reversed(stored) if f"'{custom_id}'" in str(m.components))
            click = {
                "by": names[fields["user_id"]],
                "in_dm": fields["guild_id"] is None,
                "data": {key: value for key, value in fields["data"].items() if key != "resolved"},
                "on": {"content": on.content, "flags": on.flags},
            }
            case["clicks"].append(click)
            pending.append((interaction, click))
        return interaction, payload

    with patch.object(interactions, "base_payload", recording):
        await clicking
    note_answer()
    return json.dumps(case, indent=1, ensure_ascii=False) + "\n"
