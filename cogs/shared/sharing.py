"""Posts a private answer in the channel when its `Share` button is pressed."""

from collections.abc import Callable

from cachetools import TTLCache

from bot.model.pace import MINUTE
from bot.render.coach import questions
from bot.render.controls import Control
from bot.render.message import Message
from cogs.answers.reply import Reply


class Sharing:
    """Remembers what has been shared, so that a person posts the same thing once in a channel."""

    def __init__(self, clock: Callable[[], float], once_in: float = 10 * MINUTE) -> None:
        # A set of user, channel and control. Two answers can have the same button, and a second tap
        # can arrive before its button has been greyed.
        self._shared: TTLCache[tuple[int, int | None, Control], None] = TTLCache(
            5000, once_in, clock
        )

    async def post(self, reply: Reply, control: Control, private: Message, public: Message) -> None:
        """Grey the button, and post `public` unless it is there. If that fails, give it back.

        `private` is the message that was clicked, less its button.
        """
        # An edit would have to upload its picture again, which Discord has been known to refuse.
        private = private.without_uploads()
        key = (reply.user_id, reply.interaction.channel_id, control)
        is_new = key not in self._shared
        self._shared.setdefault(key, None)
        await reply.update(questions.shared(private, control))
        if is_new and not await reply.say(public, public=True):
            self._shared.pop(key, None)
            await reply.update(questions.shareable(private, control))
