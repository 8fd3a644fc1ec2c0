"""Stores named pieces of text that the bot keeps between runs, such as when it was last online."""

from bot.store.database import Sql, row, run


async def read(sql: Sql, name: str) -> str | None:
    """Return the note with this name, or None if it has never been written."""
    found = await row(sql, "SELECT value FROM notes WHERE name = ?", name)
    return found["value"] if found else None


async def write(sql: Sql, name: str, value: str) -> None:
    """Save a note, in place of any with the same name."""
    await run(sql, "REPLACE INTO notes (name, value) VALUES (?, ?)", name, value)
