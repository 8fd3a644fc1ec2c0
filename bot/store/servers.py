"""Stores each server's default options for new games, and its time zone."""

from zoneinfo import ZoneInfo

from bot.model.terms import Options
from bot.store.database import Sql, insert, row
from bot.store.term_columns import read_options, write_options


async def defaults(sql: Sql, club_id: int) -> Options:
    """Return a server's default options. Any that it has not set is None."""
    found = await row(sql, "SELECT * FROM servers WHERE club_id = ?", club_id)
    return read_options(found) if found else Options()


async def set_defaults(sql: Sql, club_id: int, options: Options) -> None:
    """Replace all of a server's default options with these."""
    await insert(sql, "servers", {"club_id": club_id, **write_options(options)}, or_replace=True)


async def time_zone(sql: Sql, club_id: int) -> ZoneInfo | None:
    """Return a server's time zone, or None if it has not set one."""
    found = await row(sql, "SELECT name FROM time_zones WHERE club_id = ?", club_id)
    return ZoneInfo(found["name"]) if found else None


async def set_time_zone(sql: Sql, club_id: int, zone: ZoneInfo) -> None:
    """Set or change a server's time zone."""
    await insert(sql, "time_zones", {"club_id": club_id, "name": zone.key}, or_replace=True)
