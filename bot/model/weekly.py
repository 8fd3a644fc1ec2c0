"""Describes a weekly series of events, and works out when its next one starts."""

from datetime import datetime, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

# A series stops after so many weeks in a row with too few players.
MOST_THIN_WEEKS = 3


class Weekly(NamedTuple):
    """What a series hands on from each event to the next. Only its newest event has one."""

    # This week's start by the clocks of `zone`. It is kept without the zone, so that a week in
    # which the clocks skip that time does not move the weeks after it.
    local_start: datetime
    zone: ZoneInfo
    # As the organiser asked. A night with few players has fewer.
    games: int
    # How many weeks in a row, before this one, have had too few players.
    thin_weeks: int = 0

    @property
    def starts_at(self) -> float:
        """This week's start as a Unix time.

        A time that the clocks skip comes that much later. One that comes twice is the first.
        """
        return self.local_start.replace(tzinfo=self.zone, fold=0).timestamp()

    def next_week(self, not_before: float = 0) -> "Weekly":
        """Return the series a week on, or as many more as it takes to reach a given time."""
        later = self
        while later is self or later.starts_at < not_before:
            later = later._replace(local_start=later.local_start + timedelta(weeks=1))
        return later


class OrganiserCheck(NamedTuple):
    """What Discord says of a series' organiser. Where it does not answer, nothing has changed."""

    has_left: bool = False
    # Whether the series' role is still there, and both they and the bot may ping it.
    may_ping_role: bool = True
