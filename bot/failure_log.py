"""Logs each kind of failure and fallback the first time, and counts it after that."""

import logging
import re
from collections.abc import Callable, Hashable
from dataclasses import dataclass

from cachetools import LRUCache

from bot.model.pace import HOUR, MINUTE
from bot.model.status import FailureCount

log = logging.getLogger(__name__)

# Seconds from a kind's first line to its first count. Each wait is twice the last, up to an hour.
_FIRST_WAIT = MINUTE
_LONGEST_WAIT = HOUR
# How discord.py lists a field that Discord objects to. The rest of the line can quote its value.
_FIELD = re.compile(r"^In ((?:(?:[a-z_]+|[0-9]+)\.)*(?:[a-z_]+|[0-9]+)): ", re.MULTILINE)
_MOST_FIELDS = 3


def fields_named_in(error_text: str) -> list[str]:
    """Return the paths of the first few fields that an error from Discord objects to."""
    return _FIELD.findall(error_text)[:_MOST_FIELDS]


@dataclass
class _Kind:
    """One kind of failure, and how much of it the log has been told."""

    count: FailureCount
    logged_times: int
    logged_at: float
    wait: float = _FIRST_WAIT


class FailureLog:
    """Counts, since the start, what Discord has refused or failed, and what the bot did instead."""

    def __init__(self, now: Callable[[], float]) -> None:
        self._now = now
        self._kinds: LRUCache[Hashable, _Kind] = LRUCache(200)

    def note(self, text: str, kind: Hashable = None) -> None:
        """Count one failure, and log it if it is the first of its kind.

        `text` must hold nothing that was sent. Without `kind`, each text is a kind of its own.
        """
        now = self._now()
        if known := self._kinds.get(kind or text):
            known.count = FailureCount(text, known.count.times + 1, now)
        else:
            self._kinds[kind or text] = _Kind(FailureCount(text, 1, now), 1, now)
            log.warning("%s", text)

    def log_counts(self, *, stopping: bool = False) -> None:
        """Log the count of each kind that has happened again, if its wait is over."""
        now = self._now()
        for known in self._kinds.values():
            text, times, _ = known.count
            is_due = stopping or now - known.logged_at >= known.wait
            if times > known.logged_times and is_due:
                log.warning("%s (%d times since the start)", text, times)
                known.logged_times = times
                known.logged_at = now
                known.wait = min(2 * known.wait, _LONGEST_WAIT)

    def latest_first(self) -> tuple[FailureCount, ...]:
        """Return each kind, starting with the one that happened last."""
        failures = [known.count for known in self._kinds.values()]
        return tuple(sorted(failures, key=lambda count: count.last_at, reverse=True))
