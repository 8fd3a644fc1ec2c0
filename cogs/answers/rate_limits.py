"""Limits how often a member may do things that could pester someone, or hold the bot up."""

from collections.abc import Callable
from enum import Enum

from cachetools import LRUCache
from discord.app_commands import Cooldown

from bot.model.pace import HOUR, MINUTE
from bot.model.refusal import Refusal
from bot.render import notices


class Activity(Enum):
    """Something that is limited. Its value finishes the refusal "That's a lot of ..."."""

    CHALLENGE = "challenges without a game"
    START = "new games"
    STUDY = "reviews and downloads"
    SHARE = "sharing"
    ASK = "questions"
    MOVE_TABLE = "moving the table, whose **My hand** button still works"
    VOID = "voiding"
    FORGET = "forgetting"
    ORGANISE = "new events"
    RULE = "rulings"
    TRY_DM = "tries at a DM"
    CHECK_CHANNEL = "tests"


# So many times in so many seconds. The load benchmark empties this, to lift every limit.
ALLOWANCES = {
    Activity.CHALLENGE: (10, HOUR),
    Activity.START: (60, 10 * MINUTE),
    Activity.STUDY: (10, MINUTE),
    Activity.SHARE: (10, MINUTE),
    Activity.ASK: (40, MINUTE),
    Activity.MOVE_TABLE: (20, MINUTE),
    Activity.VOID: (10, MINUTE),
    Activity.FORGET: (3, MINUTE),
    Activity.ORGANISE: (10, HOUR),
    Activity.RULE: (60, 10 * MINUTE),
    Activity.TRY_DM: (10, 10 * MINUTE),
    Activity.CHECK_CHANNEL: (20, 10 * MINUTE),
}


class RateLimits:
    """Counts each activity in memory, by member or, for challenges, by pair of members."""

    def __init__(self, now: Callable[[], float]) -> None:
        self._now = now
        self._used: LRUCache[tuple[Activity, tuple[int, ...]], Cooldown] = LRUCache(10_000)

    def check(self, activity: Activity, *user_ids: int) -> None:
        """Refuse if this allowance is used up."""
        cooldown = self._used.get((activity, user_ids))
        if cooldown and (wait := cooldown.get_retry_after(self._now())):
            raise Refusal(notices.too_many(activity.value, wait))

    def count(self, activity: Activity, *user_ids: int) -> None:
        """Use up one of this allowance, if any is left."""
        if activity in ALLOWANCES:
            cooldown = self._used.setdefault((activity, user_ids), Cooldown(*ALLOWANCES[activity]))
            if cooldown.get_tokens(self._now()):
                cooldown.update_rate_limit(self._now())

    def spend(self, activity: Activity, *user_ids: int) -> None:
        """Refuse if this allowance is used up, and otherwise use one of it."""
        self.check(activity, *user_ids)
        self.count(activity, *user_ids)

    def reset(self, activity: Activity, *user_ids: int) -> None:
        """Give back the whole of this allowance."""
        self._used.pop((activity, user_ids), None)
