"""Tracks one player's private hand in a channel. If it is lost, they press `My hand` again."""

from enum import Enum, auto

from cogs.delivery.write_tracker import WriteTracker
from cogs.wire.tokens import Sent, Token

# How many replaced messages are remembered.
_MOST_REPLACED = 4


class HandStage(Enum):
    """Where a private hand is in its life. docs/architecture.md lists the steps between these."""

    # There is no token, or no message that it reaches.
    NO_HAND = auto()
    # A token is saved, to send the first hand with once the table is up.
    PROMISED = auto()
    # A newer table is up, so a new message is to be sent under it.
    DUE = auto()
    # The message is in its place, and is edited as the game goes on.
    SHOWN = auto()


class HandMessage:
    """The message that shows a player's hand, and the token that reaches it.

    It makes no request itself. `PrivateHands` does, and reports each outcome through these methods.
    """

    __slots__ = (
        "_deal",
        "_hash",
        "_replaced",
        "_to_delete",
        "finished",
        "sent",
        "stage",
        "token",
        "writes",
    )

    def __init__(self) -> None:
        self.stage = HandStage.NO_HAND
        self.token: Token | None = None
        self.sent: Sent | None = None
        self.writes = WriteTracker()
        # Whether it has had its last update, which says that the game is over.
        self.finished = False
        # The deal whose table it is under, or 0 if it is not known to be under any.
        self._deal = 0
        # A hash of what it shows, if that is certain.
        self._hash: int | None = None
        # The ids of the last few messages that newer ones replaced, and those still to be deleted.
        self._replaced: tuple[int, ...] = ()
        self._to_delete: tuple[tuple[Token, Sent], ...] = ()

    @property
    def in_use(self) -> bool:
        """Whether it is being written to, or may be again."""
        reachable = self.token is not None and self.token.alive
        return self.writes.busy or (reachable and not self.finished)

    def promise(self, token: Token) -> None:
        """Keep a token to send the first hand with, unless there is a hand already."""
        if self.stage in (HandStage.NO_HAND, HandStage.PROMISED):
            self.stage = HandStage.PROMISED
            self.token = token

    def table_posted(self, deal: int, channel_id: int) -> None:
        """Make a new hand due, if this deal's table is newer than the one that it is under."""
        # A token works only in the channel that it came from.
        if self.token and self.token.channel_id == channel_id and self._deal < deal:
            self.stage = HandStage.DUE
            self._deal = deal

    def may_be_above_table(self) -> bool:
        """Return whether it is on screen, and is not known to be under any table."""
        return self.stage is HandStage.SHOWN and not self._deal

    def table_found(self, deal: int, channel_id: int, message_id: int) -> None:
        """Note where the live table is, and make a new hand due if this one is above it."""
        if self.sent and self.sent.message_id > message_id:  # ids rise with time
            self._deal = deal
        else:
            self.table_posted(deal, channel_id)

    def written(
        self, token: Token, sent: Sent, content_hash: int, under_deal: int | None = None
    ) -> None:
        """Note that a message now shows the hand, and queue any other that did for deletion.

        `under_deal` is the deal whose table a new message is under, and None after an edit.
        """
        if sent.message_id in self._replaced:
            return  # a late tap on an old hand must not bring it back
        if self.token and self.sent and self.sent.message_id != sent.message_id:
            self._replaced = (*self._replaced, self.sent.message_id)[-_MOST_REPLACED:]
            self._to_delete += ((self.token, self.sent),)
        self.token = token
        self.sent = sent
        self._hash = content_hash
        if under_deal is not None:
            self.stage = HandStage.SHOWN
            self._deal = under_deal
        elif self.stage is not HandStage.DUE:
            self.stage = HandStage.SHOWN

    def shows(self, content_hash: int) -> bool:
        """Return whether the message is known to show the content with this hash."""
        return self._hash == content_hash

    def forget_content(self) -> None:
        """Note that nobody knows what the message shows, so that it is edited again."""
        self._hash = None

    def lose(self) -> None:
        """Note that the message can no longer be reached."""
        self.stage = HandStage.NO_HAND
        self.token = None
        self.sent = None
        self._deal = 0

    def pop_to_delete(self) -> tuple[Token, Sent] | None:
        """Take the next replaced message that should be deleted, with the token that reaches it."""
        if not self._to_delete:
            return None
        first = self._to_delete[0]
        self._to_delete = self._to_delete[1:]
        return first

    def not_deleted(self, sent: Sent) -> None:
        """Note that a replaced message is still there, so that a tap may make it the hand again."""
        self._replaced = tuple(each for each in self._replaced if each != sent.message_id)
