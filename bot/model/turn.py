"""Describes a turn: anything that the bot waits for from a player, be it a move or `Ready`."""

from typing import NamedTuple

from bot.model.pace import TimeLimit


class Turn(NamedTuple):
    """One player's turn, and how its clock stands."""

    seat: int
    allowed: TimeLimit
    # When its times run from. For Ready, that is its first call, and is None until then.
    started_at: float | None
    # When a call reached the player. None if none has, or if they have to be called again.
    called_at: float | None
    # How many of its reminders have been owed.
    reminders: int
    # Whether the sweep has found its time to be up, so that it may be claimed.
    late: bool

    @property
    def remind_at(self) -> list[float]:
        """The time of each reminder."""
        if self.started_at is None:
            return []
        return [self.started_at + wait for wait in self.allowed.reminders]

    @property
    def time_up_at(self) -> float | None:
        """When its time is up. That is never, until a call has reached the player."""
        return None if self.called_at is None else self.deadline(self.called_at)

    def deadline(self, now: float) -> float:
        """Return the deadline to tell the player, in a call that reaches them now."""
        started_at = now if self.started_at is None else self.started_at
        called_at = now if self.called_at is None else self.called_at
        return max(started_at + self.allowed.limit, called_at + self.allowed.grace)

    def reminders_due(self, now: float) -> int:
        """Return how many of its reminders should have been owed by now."""
        return len([at for at in self.remind_at if at <= now])

    def is_overdue(self, now: float) -> bool:
        """Return whether its time is up, and nothing has been done about that yet."""
        return not self.late and self.time_up_at is not None and self.time_up_at <= now
