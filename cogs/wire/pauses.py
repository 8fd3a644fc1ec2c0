"""Stops the bot from sending, for a while, something that Discord keeps refusing."""

import logging
from collections.abc import Callable, Hashable
from typing import NamedTuple

from cachetools import TTLCache

from bot.failure_log import FailureLog
from bot.model.pace import DAY, MINUTE

log = logging.getLogger(__name__)

# After so many refusals in a row, a thing is not sent for so many seconds. It then gets one try.
REFUSALS_TO_PAUSE = 3
PAUSE = 10 * MINUTE


class _Refusals(NamedTuple):
    in_a_row: int
    last_at: float


class Pauses:
    """Counts refusals in a row, by a key for things that should fare alike.

    In its methods, `name` is what the log calls such things.
    """

    def __init__(self, failures: FailureLog, clock: Callable[[], float]) -> None:
        self._failures = failures
        self._clock = clock
        # They expire, since every message takes a slower path while there are any.
        self._refusals: TTLCache[Hashable, _Refusals] = TTLCache(10_000, DAY, clock)

    @property
    def any_refused(self) -> bool:
        """Whether anything has been refused lately, and not accepted since."""
        return bool(self._refusals)

    def is_paused(self, key: Hashable) -> bool:
        """Return whether such a thing should not be sent now."""
        refusals = self._refusals.get(key)
        if not refusals or refusals.in_a_row < REFUSALS_TO_PAUSE:
            return False
        return self._clock() - refusals.last_at < PAUSE

    def note_refused(self, key: Hashable, name: str) -> None:
        """Count a refusal, which may start a pause."""
        earlier = self._refusals.get(key)
        self._refusals[key] = _Refusals(earlier.in_a_row + 1 if earlier else 1, self._clock())
        if self.is_paused(key):
            self._failures.note(
                f"Discord keeps refusing {name} in messages of one sort, "
                f"so the bot stops trying that for {PAUSE // MINUTE} minutes"
            )

    def note_accepted(self, key: Hashable, name: str) -> None:
        """Forget a thing's refusals."""
        refusals = self._refusals.pop(key, None)
        if refusals and refusals.in_a_row >= REFUSALS_TO_PAUSE:
            log.info("Discord takes %s again", name)

    def end_all(self) -> None:
        """Forget every refusal, so that everything is tried again at once."""
        self._refusals.clear()
