"""Defines the options that several slash commands share."""

from typing import Literal, TypeVar

from discord import app_commands
from discord.app_commands import Choice

from bot.model.pace import Pace
from bot.render.words import duration

T = TypeVar("T")

Length = Literal[121, 61]
Players = Literal[2, 3, 4]

# Discord's limits on a suggestion's label and value, and on the number of suggestions.
MOST_TYPED = 100
MOST_SUGGESTIONS = 25
LENGTH = "Points to win"
MUGGINS = "Count your own hands, and peg what your opponent misses"
PACE = "How long a move may take"
PLAYERS = "Three play for themselves, and four as partners"
PACES = [
    Choice(name=f"{pace.value}: {duration(pace.timing.move.limit)} a move", value=pace.value)
    for pace in Pace
]


def server_only(command: T) -> T:
    """Decorate a command so that it is offered only in servers that have installed the app.

    With User Install on, a command is otherwise offered everywhere.
    """
    command = app_commands.allowed_installs(guilds=True, users=False)(command)
    return app_commands.allowed_contexts(guilds=True, dms=False, private_channels=False)(command)


def pace(chosen: str | None) -> Pace | None:
    """Return the pace that was chosen from `PACES`, or None if none was."""
    return Pace(chosen) if chosen else None
