"""Describes what a game is played under, what people may ask for, and where they ask."""

from dataclasses import asdict, dataclass, field, fields, replace
from typing import Any, NamedTuple, Self

from bot.model.pace import Pace
from engine.rules import Rules

# The terms that are held in the engine's `Rules`. All others are fields of `Terms` itself.
RULE_NAMES = frozenset(each.name for each in fields(Rules))


class Venue(NamedTuple):
    """The place where a game or an event is offered."""

    club_id: int
    # None outside servers.
    channel_id: int | None = None
    # Whether the bot has the permissions for a thread, and whether this channel can have one.
    may_open_threads: bool = False
    has_threads: bool = False
    # If the channel is a thread, the text channel that it is in.
    parent_id: int | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Terms:
    """Everything that a game is played under. A challenge offers these; a rematch keeps them."""

    rules: Rules = field(default_factory=Rules)
    pace: Pace = Pace.RELAXED
    rated: bool = True
    thread: bool = False
    best_of: int = 1
    # In practice: say at once when there was a clearly better move.
    coach: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class Options:
    """The terms that a command or a server's settings ask for. None means not said.

    Each field has the name of a field of `Terms`, or of the engine's `Rules`.
    """

    length: int | None = None
    muggins: bool | None = None
    seats: int | None = None
    pace: Pace | None = None
    rated: bool | None = None
    thread: bool | None = None
    best_of: int | None = None
    coach: bool | None = None

    def with_defaults(self, defaults: Self) -> Self:
        """Return these options, with whatever they leave unsaid taken from `defaults`."""
        return replace(defaults, **self._said())

    def terms(self) -> Terms:
        """Return these options as terms, with the usual values for whatever they leave unsaid."""
        said = self._said()
        rules = {name: value for name, value in said.items() if name in RULE_NAMES}
        others = {name: value for name, value in said.items() if name not in RULE_NAMES}
        return Terms(rules=Rules(**rules), **others)

    def _said(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if value is not None}
