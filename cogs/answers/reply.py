"""Answers one interaction, and defers it if the answer would come too late."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any, TypeVar

import discord

from bot.model.people import NO_SERVER, Member
from bot.model.refusal import Refusal
from bot.render import notices
from bot.render.message import Message, message
from bot.render.words import visible
from cogs.wire import access
from cogs.wire.failures import EXPIRED, Failure, RequestFailed
from cogs.wire.layout import Layout
from cogs.wire.requests import Requests
from cogs.wire.tokens import Sent, Token

T = TypeVar("T")

# Seconds. Discord waits three, counted from before the interaction reaches the bot.
DEFER_AFTER = 1.8
# How often to look for an answer that may have been posted. Whatever lost word of it may well
# spoil the first look too.
_LOOKUPS = 3
_ANSWERING = "Answering a click or a command"


class Reply:
    """What a handler is given: who is asking and from where, and the ways to answer them.

    An answer that fails is logged, not raised, since whatever was saved stands.
    """

    def __init__(self, interaction: discord.Interaction, requests: Requests) -> None:
        self.interaction = interaction
        self.user_id = interaction.user.id
        self.club_id = access.server_of(interaction) or NO_SERVER
        # What the log calls this. A handler changes it once it knows the game or event.
        self.log_name = f"interaction {interaction.id}"
        # Set by the handler of a move, so that a failure to save can say that it was not made.
        self.is_move = False
        # Whether a deferred answer is for everyone to see. A handler can set it, and so can a
        # command's `extras`, in case even its handler is late.
        self.defer_publicly = bool(interaction.command and interaction.command.extras.get("public"))
        # Whether Discord is showing "thinking...", which the next message takes the place of.
        self._has_placeholder = False
        # Whether Discord failed an answer to it, or had stopped waiting for one.
        self.answer_lost = False
        # Why the last request failed, if it did.
        self.failure: RequestFailed | None = None
        # Whether an answer that seemed to fail has turned out to be on screen.
        self._answer_found = False
        self._requests = requests
        self._token = Token.of(interaction, requests)
        self._deferring: asyncio.Task[object] | None = None
        self._defer_timer = asyncio.get_running_loop().call_later(DEFER_AFTER, self._defer)

    @property
    def member(self) -> Member:
        """Whoever is asking, as a member of the club that they are asking in."""
        return self.as_member(self.interaction.user)

    def as_member(self, user: discord.User | discord.Member) -> Member:
        """Return a Discord user as a member of this interaction's club."""
        # A nickname belongs to its server.
        name = user.display_name if self.in_server else user.global_name or user.name
        return Member(self.club_id, user.id, name if visible(name) else user.name)

    @property
    def in_server(self) -> bool:
        """Whether this is in a server that has installed the app."""
        return self.club_id != NO_SERVER

    @property
    def in_own_dm(self) -> bool:
        """Whether this is in the bot's own DM with the member."""
        return self.interaction.context.dm_channel

    def require_server(self) -> None:
        """Refuse unless this is in a server that has installed the app."""
        if not self.in_server:
            raise Refusal(notices.SERVER_ONLY)

    def require_manager(self) -> None:
        """Refuse unless the member manages this server."""
        # A server can open a command to anyone, whatever its default.
        if not self.by_manager:
            raise Refusal(notices.MANAGERS_ONLY)

    @property
    def by_manager(self) -> bool:
        """Whether the member has Manage Server here."""
        permissions = self.interaction.permissions
        return self.in_server and (permissions.manage_guild or permissions.administrator)

    @property
    def entered(self) -> list[str]:
        """Whatever was chosen in a menu, or typed into a modal."""
        return _entered(dict(self.interaction.data or {}))

    @property
    def token(self) -> Token | None:
        """The token that can edit the answer later. None until Discord has accepted an answer."""
        return self._token if self._answered else None

    @property
    def deferred(self) -> bool:
        """Whether the bot has told Discord that the answer will be late."""
        return self._deferring is not None

    @property
    def met_outage(self) -> bool:
        """Whether the last answer failed because Discord is failing."""
        return self.failure is not None and self.failure.kind is Failure.OUTAGE

    @property
    def on_private_message(self) -> bool:
        """Whether this is a click on a message that only its member can see."""
        clicked = self.interaction.message
        return bool(clicked and clicked.flags.ephemeral)

    async def say(self, said: Message | str, *, public: bool = False) -> Sent | None:
        """Answer with a new message, private unless `public`. Return None if that failed.

        If a command has been deferred, its first message is as public as `defer_publicly` was then.
        """
        first = self._has_placeholder or not self._answered
        sent = await self._answer(partial(self._say, not public), said)
        if public and first and not sent:
            return await self.find_answer()  # or the outbox would post it a second time
        return sent

    async def update(self, said: Message | str) -> Sent | None:
        """Answer by editing the message that was clicked. Return None if that failed."""
        return await self._answer(self._update, said)

    async def replace(self, said: Message | str) -> Sent | None:
        """Answer privately: in place of the message clicked, if that is private and still there."""
        if self.on_private_message:
            sent = await self.update(said)
            if not self.failure or self.failure.kind is not Failure.MESSAGE_GONE:
                return sent
        return await self.say(said)

    async def ask(self, modal: discord.ui.Modal) -> None:
        """Answer with a modal, or refuse if it is too late for one."""
        if self.deferred:  # a modal can only be the first answer
            raise Refusal(notices.TOO_SLOW)
        modal.stop()  # its answer goes to the router, like a click
        await self._stop_deferring()
        sending = self._requests.make(_ANSWERING, self.interaction.response.send_modal(modal))
        await self._catch_failure(sending)

    async def acknowledge(self) -> None:
        """Give some answer if there has been none, so that Discord does not show a failure."""
        if not self._answered and not self.deferred:
            failure = self.failure
            if not failure:
                self._defer()
            elif failure.status and failure.kind is not Failure.DEAD_TOKEN:
                await self.say(notices.NOT_SHOWN)  # Discord may take another
        await self._stop_deferring()

    @property
    def _answered(self) -> bool:
        return self._answer_found or self.interaction.response.is_done()

    async def _answer(
        self, call: Callable[[Layout], Awaitable[Sent | None]], said: Message | str
    ) -> Sent | None:
        await self._stop_deferring()
        said = message(said) if isinstance(said, str) else said
        sending = self._requests.send(_ANSWERING, call, said, self.interaction.channel_id)
        return await self._catch_failure(sending)

    async def _say(self, private: bool, layout: Layout) -> Sent | None:
        """Send a new message: into the placeholder, as a follow-up, or as the first answer."""
        interaction = self.interaction
        quiet = layout.silent and not private
        if self._has_placeholder and self._answered:
            filled = await interaction.edit_original_response(**layout.edit)
            self._has_placeholder = False
            return Sent(filled.id, original=True, private=filled.flags.ephemeral)
        if self._answered:
            followup = await interaction.followup.send(
                **layout.post, ephemeral=private, silent=quiet, wait=True
            )
            return Sent(followup.id, original=False, private=followup.flags.ephemeral)
        sent = await interaction.response.send_message(
            **layout.post, ephemeral=private, silent=quiet
        )
        if not sent.message_id:
            return None
        return Sent(sent.message_id, original=True, private=sent.is_ephemeral())

    async def _update(self, layout: Layout) -> Sent | None:
        interaction = self.interaction
        if self._answered:
            await interaction.edit_original_response(**layout.edit)
        else:
            await interaction.response.edit_message(**layout.edit)
        clicked = interaction.message
        return Sent(clicked.id, original=True, private=clicked.flags.ephemeral) if clicked else None

    async def find_answer(self) -> Sent | None:
        """Look for an answer that was posted, though word of it never came back."""
        failure = self.failure
        if not failure or failure.code == EXPIRED or self.deferred:
            return None
        for _ in range(_LOOKUPS):
            try:
                looking = self.interaction.original_response()
                found = await self._requests.make("Looking for a lost answer", looking)
            except RequestFailed as unanswered:
                if unanswered.status in (401, 404):
                    break
            else:
                self._answer_found, self.failure = True, None
                return Sent(found.id, original=True, private=found.flags.ephemeral)
        return None

    def _defer(self) -> None:
        """Start telling Discord that the answer will be late."""
        # A command gets a placeholder, and a click on a message does not.
        self._has_placeholder = self.interaction.message is None
        call = self.interaction.response.defer(ephemeral=not self.defer_publicly)
        deferring = self._requests.make(_ANSWERING, call)
        self._deferring = asyncio.create_task(self._catch_failure(deferring))

    async def _stop_deferring(self) -> None:
        """Cancel the timer that would defer, and wait for a deferral under way."""
        self._defer_timer.cancel()
        if self._deferring:
            await self._deferring

    async def _catch_failure(self, answering: Awaitable[T]) -> T | None:
        """Await a request. If it fails, keep the failure, and return None."""
        self.failure = None
        try:
            return await answering
        except RequestFailed as failure:
            self.failure = failure
            self.answer_lost |= failure.kind in (Failure.OUTAGE, Failure.DEAD_TOKEN)
            return None


def _entered(component: dict[str, Any]) -> list[str]:
    """Return the values in a component of an interaction's data, and in those nested in it."""
    if "value" in component:
        return [component["value"]]
    values = list(component.get("values", []))
    for child in component.get("components", []):
        values += _entered(child)
    if child := component.get("component"):
        values += _entered(child)
    return values
