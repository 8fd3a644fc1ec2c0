"""Spaces out the edits that no player is waiting for.

A channel takes about one request a second. At a large event, edits of the standings would
otherwise use them all, and hold back the pairings.
"""

import asyncio

from cachetools import LRUCache

from bot.model.posts import Destination, Post, PostKind
from bot.workers import Workers

THROTTLED = (PostKind.ANCHOR, PostKind.STANDINGS)
SECONDS_APART = 5


class EditThrottle:
    """Allows one edit of each throttled kind in a channel every few seconds."""

    def __init__(self, workers: Workers[Destination]) -> None:
        self._workers = workers
        # By channel and kind.
        self._edited_at: LRUCache[tuple[int | None, PostKind], float] = LRUCache(1000)

    def allow(self, to: Destination, post: Post) -> bool:
        """Return whether a post may be edited now. If not, wake its destination again later."""
        now = asyncio.get_running_loop().time()
        edited_at = self._edited_at.get((post.channel_id, post.kind))
        if edited_at is not None and now - edited_at < SECONDS_APART:
            self._workers.wake_later(to, SECONDS_APART, post.channel_id)
            return False
        self._edited_at[post.channel_id, post.kind] = now
        return True

    def edit_failed(self, post: Post) -> None:
        """Let a failed edit's retry through. Putting it off would start its back-off afresh."""
        self._edited_at.pop((post.channel_id, post.kind), None)
