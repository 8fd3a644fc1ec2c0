"""Many open games, quickly: a few are played to different depths, and then copied.

A copy has the cards and the moves of its original, with members, messages and ids of its own. Rows
are copied by their foreign keys, so that a new table or column needs no change here.
"""

import json
import re
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from itertools import cycle
from pathlib import Path
from typing import Any

from tqdm import trange

from benchmarks.standin.payloads import Channel, User
from benchmarks.standin.players import Club, Match, Options
from benchmarks.standin.process import BotProcess, until
from benchmarks.standin.world import Message
from benchmarks.trials.crowd import Crowd
from benchmarks.trials.meter import quiet
from benchmarks.trials.plan import GUILD_ID

GAMES_A_CHANNEL = 4
_ORIGINALS = 40
# Played at random, hardly a game ends in fewer clicks than this for each player and point.
_CLICKS_A_POINT = 0.45
_ID_OR_NAME = re.compile(r"Player\d+|\d{12,}")

Row = dict[str, Any]


async def open_games(club: Club, folder: Path, size: int, kinds: Sequence[Options]) -> list[Match]:
    """Leaves the games in the folder's database, with no bot running."""
    world = club.discord.world
    channels = [world.add_channel(GUILD_ID) for _ in range(max(1, size // GAMES_A_CHANNEL))]
    places = cycle(channels)
    originals = [
        club.match(next(places), **kind)
        for kind, _ in zip(cycle(kinds), range(min(size, _ORIGINALS)))
    ]

    def depth(match: Match) -> int:
        deepest = _CLICKS_A_POINT * len(match.users) * int(match.options.get("length", 121))
        return 1 if match is originals[0] else club.chance.randrange(2, int(deepest))

    async with BotProcess(club.discord, folder, "--no-limits") as bot:
        await Crowd(club, originals).play_to(depth, "Playing the originals")
        # Silence alone would not do: a busy bot may still owe a game the table that names it.
        await until(lambda: not _work_is_left(bot.database), patience=120)
        await quiet(club.discord, 1)
        await bot.stop()
    with closing(sqlite3.connect(bot.database)) as db, db:
        db.row_factory = sqlite3.Row
        matches = [match for match in originals if not match.result]
        patterns = cycle([_Original(club, db, match) for match in matches])
        for _ in trange(size - len(matches), desc="Copying games", leave=False, disable=None):
            matches.append(next(patterns).copy(next(places)))
    return matches


def _work_is_left(database: Path) -> bool:
    """Return whether a post is owed, or the computer is to move."""
    query = """SELECT EXISTS (SELECT 1 FROM posts WHERE message_id IS NULL OR stale)
                   OR EXISTS (SELECT 1 FROM games WHERE computer_due AND wake_at IS NOT NULL)"""
    with closing(sqlite3.connect(database)) as db:
        return bool(db.execute(query).fetchone()[0])


class _Original:
    def __init__(self, club: Club, db: sqlite3.Connection, match: Match) -> None:
        self._club, self._db, self._match = club, db, match
        self._players = [self._find("players", "user_id", user.id)[0] for user in match.users]
        self._player_columns = _references(db, "players")
        public = [message for message in match.public.values() if not message.deleted]
        seats = self._find("seats", "player_id", self._players[0]["id"])
        [game_id] = [seat["game_id"] for seat in seats if seat["active"]]
        [self._game] = self._find("games", "id", game_id)
        if str(game_id) not in json.dumps([message.buttons for message in public]):
            shown = [message.text for message in public[-3:]]
            raise RuntimeError(f"An open game, {match.options}, has no public button: {shown}")
        self._rows = [
            (table, row)
            for table, column in _references(db, "games")
            if table != "games"
            for row in self._find(table, column, self._game["id"])
        ]
        kept = {value for _, row in self._rows for value in row.values()}
        kept.add(self._game["channel_id"])  # a thread has the id of its message
        public = [message for message in public if message.id in kept]
        self._messages = sorted([*public, *match.hands.values()], key=lambda message: message.id)

    def copy(self, channel: Channel) -> Match:
        club, old = self._club, self._match
        match = club.match(channel, **old.options)
        new: dict[Any, Any] = {
            self._game["id"]: club.chance.getrandbits(52),
            old.channel.id: channel.id,
        }
        for was, user in zip(old.users, match.users, strict=True):
            new |= {was.id: user.id, was.name: user.name}
        owners = dict(zip(old.users, match.users, strict=True))
        for message in self._messages:
            new[message.id] = self._post(message, new, message.owner and owners[message.owner])
        players = {
            row["id"]: self._add("players", row | {"id": None}, new) for row in self._players
        }
        for table, row in [("games", self._game), *self._rows]:
            changed = {
                column: players.get(row[column])
                for owner, column in self._player_columns
                if owner == table
            }
            fresh_id = {"id": None} if "id" in row and table != "games" else {}
            self._add(table, row | changed | fresh_id, new)
        return match

    def _post(self, message: Message, new: dict[Any, Any], owner: User | None) -> int:
        def swap(found: re.Match[str]) -> str:
            return str(new.get(int(found[0]) if found[0].isdigit() else found[0], found[0]))

        world = self._club.discord.world
        body = {
            "flags": message.flags,
            "content": message.content,
            "components": message.components,
        }
        channel = world.channels[new[message.channel.id]]
        posted = world.post(channel, json.loads(_ID_OR_NAME.sub(swap, json.dumps(body))), owner)
        if message.id in world.channels:
            world.add_thread(channel, posted.id)
        return posted.id

    def _find(self, table: str, column: str, value: int) -> list[Row]:
        return list(
            map(dict, self._db.execute(f"SELECT * FROM {table} WHERE {column} = ?", [value]))
        )

    def _add(self, table: str, row: Row, new: dict[Any, Any]) -> int | None:
        query = f"INSERT INTO {table} VALUES ({', '.join('?' * len(row))})"
        return self._db.execute(query, [new.get(value, value) for value in row.values()]).lastrowid


def _references(db: sqlite3.Connection, target: str) -> list[tuple[str, str]]:
    """Each table and column that refers to a table."""
    query = """SELECT owner.name, link."from"
               FROM sqlite_master AS owner, pragma_foreign_key_list(owner.name) AS link
               WHERE link."table" = ?"""
    return [(table, column) for table, column in db.execute(query, [target])]
