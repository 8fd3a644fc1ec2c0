"""Decides when to try again, and when to give up, while Discord can't be reached at a start."""

import logging
import time

from bot.errors import StartupError

log = logging.getLogger(__name__)

# Seconds for Discord to answer a login.
LOGIN_WAIT = 20.0
# Seconds after the first failed try. Each pause is twice the last, up to the longest.
FIRST_PAUSE = 2.0
LONGEST_PAUSE = 60.0
# Seconds to keep trying. Some hosts allow only ten restarts, which must not all go on one outage.
GIVE_UP_AFTER = 600.0


class Unreachable(Exception):
    """A failure to reach Discord that may pass. Its text names the cause.

    `retry_after` is the number of seconds that Discord has asked the bot to wait.
    """

    def __init__(self, cause: str, retry_after: float = 0) -> None:
        super().__init__(cause)
        self.retry_after = retry_after


class LoginRetries:
    """Spaces out the tries to reach Discord, for GIVE_UP_AFTER seconds from the first failure."""

    def __init__(self) -> None:
        self._deadline: float | None = None
        self._pause = FIRST_PAUSE

    @property
    def have_begun(self) -> bool:
        """Whether any try has failed yet."""
        return self._deadline is not None

    def pause_after(self, failure: Unreachable) -> float:
        """Log a failed try, and return the seconds to wait before the next.

        Raises a temporary StartupError if the time for trying is over.
        """
        now = time.monotonic()
        if self._deadline is None:
            self._deadline = now + GIVE_UP_AFTER
        left = self._deadline - now
        if left <= 0:
            raise StartupError(
                f"Can't reach Discord ({failure}), after trying for {GIVE_UP_AFTER / 60:.0f} "
                "minutes.\nCheck this machine's network and https://discordstatus.com, "
                "then start again.",
                temporary=True,
            ) from None
        pause = min(max(self._pause, failure.retry_after), left)
        self._pause = min(2 * self._pause, LONGEST_PAUSE)
        log.warning("Can't reach Discord (%s). Trying again in %.0f s", failure, pause)
        return pause
