"""The columns that hold a game's terms, in the tables `games`, `events` and `servers`.

To store a new house rule, add its column to the tables in a migration, and add a line to
`_COLUMNS`. Nothing else in the store has to change.
"""

import sqlite3
from collections.abc import Callable
from enum import Enum
from functools import cache
from typing import Any, Literal, NamedTuple

from bot.model.pace import Pace
from bot.model.terms import RULE_NAMES, Options, Terms

_TableWithTerms = Literal["games", "events", "servers"]


class _TermColumn(NamedTuple):
    """How one term is stored."""

    # The column's name. The field has the same name in `Options`, and in `Rules` or `Terms`.
    name: str
    # Turns the stored value back into the field's type.
    read: Callable[[Any], Any]
    # The tables that have the column. With any other, the field is left at its default.
    tables: tuple[_TableWithTerms, ...]


_COLUMNS = (
    _TermColumn("length", int, ("games", "events", "servers")),
    _TermColumn("muggins", bool, ("games", "events", "servers")),
    _TermColumn("pace", Pace, ("games", "events", "servers")),
    _TermColumn("thread", bool, ("games", "events", "servers")),
    _TermColumn("rated", bool, ("games",)),
    _TermColumn("best_of", int, ("games",)),
    _TermColumn("coach", bool, ("games",)),
)


def write_terms(table: _TableWithTerms, terms: Terms) -> dict[str, object]:
    """Return the values to store for a game's or an event's terms, by column name."""
    values = {}
    for column in _columns_of(table):
        holder = terms.rules if column.name in RULE_NAMES else terms
        values[column.name] = _as_stored(getattr(holder, column.name))
    return values


def read_terms(table: _TableWithTerms, found: sqlite3.Row, **derived: Any) -> Terms:
    """Return the terms that are stored in a game's or an event's row.

    `derived` gives fields that have no column and that the caller works out, such as `seats`.
    """
    return Options(**_read_columns(table, found), **derived).terms()


def write_options(options: Options) -> dict[str, object]:
    """Return the values to store for a server's default options, by column name."""
    columns = _columns_of("servers")
    return {column.name: _as_stored(getattr(options, column.name)) for column in columns}


def read_options(found: sqlite3.Row) -> Options:
    """Return the default options that are stored in a server's row."""
    return Options(**_read_columns("servers", found))


@cache
def _columns_of(table: _TableWithTerms) -> list[_TermColumn]:
    return [column for column in _COLUMNS if table in column.tables]


def _as_stored(value: object) -> object:
    return value.value if isinstance(value, Enum) else value


def _read_columns(table: _TableWithTerms, found: sqlite3.Row) -> dict[str, Any]:
    """Return a row's terms by field name, leaving out those that are NULL."""
    values = {}
    for column in _columns_of(table):
        stored = found[column.name]
        if stored is not None:
            values[column.name] = column.read(stored)
    return values
