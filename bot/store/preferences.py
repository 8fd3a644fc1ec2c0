"""Stores how each person likes to play. One row serves every club that they are in."""

import sqlite3

from bot.model.people import NO_SERVER, Auto, Preferences
from bot.store.database import Sql, row, rows, run


def as_preferences(found: sqlite3.Row | None) -> Preferences:
    """Build preferences from a row that has this table's columns, or return the defaults.

    A person who has saved none has no row, or NULL in these columns after a LEFT JOIN.
    """
    if not found or found["auto"] is None:
        return Preferences()
    return Preferences(bool(found["by_dm"]), Auto(found["auto"]), found["dm_channel_id"])


async def get(sql: Sql, user_id: int) -> Preferences:
    """Return a person's preferences, or the defaults if they have saved none."""
    return as_preferences(await row(sql, "SELECT * FROM preferences WHERE user_id = ?", user_id))


async def put(sql: Sql, user_id: int, liked: Preferences) -> None:
    """Save a person's preferences in place of their old ones."""
    query = "REPLACE INTO preferences (user_id, by_dm, auto, dm_channel_id) VALUES (?, ?, ?, ?)"
    await run(sql, query, user_id, liked.by_dm, liked.auto.value, liked.dm_channel_id)


async def forget(sql: Sql, user_id: int) -> None:
    """Delete a person's preferences."""
    await run(sql, "DELETE FROM preferences WHERE user_id = ?", user_id)


async def playing_without_a_dm(sql: Sql) -> list[int]:
    """Return the user ids of those in a game outside servers whose DM's id is not stored."""
    found = await rows(
        sql,
        """SELECT DISTINCT user_id FROM seats INDEXED BY active_seats
           CROSS JOIN games ON games.id = game_id CROSS JOIN players ON players.id = player_id
           CROSS JOIN preferences USING (user_id)
           WHERE active AND games.club_id = ? AND status = 'playing' AND dm_channel_id IS NULL""",
        NO_SERVER,
    )
    return [user_id for (user_id,) in found]
