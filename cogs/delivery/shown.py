"""Remembers what the bot's messages show, so that an edit that would change nothing is skipped."""

from cachetools import LRUCache

from bot.model.posts import Post
from bot.render.message import Message


class ShownMessages:
    """A hash of each recent message's content.

    Forgetting one costs a needless edit or, if the message is too old to edit, a new post.
    """

    def __init__(self) -> None:
        self._hashes: LRUCache[int | None, int] = LRUCache(4096)

    def remember(self, message_id: int, message: Message) -> None:
        """Note that the Discord message with this id is certain to show this."""
        self._hashes[message_id] = _hash(message)

    def forget(self, post: Post) -> None:
        """Note that nobody knows what a post's message shows."""
        self._hashes.pop(post.message_id, None)

    def knows(self, post: Post) -> bool:
        """Return whether it is known what a post's message shows."""
        return post.message_id in self._hashes

    def shows(self, post: Post, message: Message) -> bool:
        """Return whether a post's message is known to show exactly this."""
        return self._hashes.get(post.message_id) == _hash(message)


def _hash(message: Message) -> int:
    """Hash a message without whom it pings, since no edit can change that."""
    return hash(message.without_pings())
