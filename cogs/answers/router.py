"""Passes each interaction to its handler, and turns whatever goes wrong into an answer."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from typing import Any, Concatenate, ParamSpec, TypeVar

import discord
from cachetools import FIFOCache

from bot.club.membership import Membership
from bot.games.uptime import Uptime
from bot.model.refusal import Refusal, TooLate
from bot.render import notices
from bot.render.controls import Control, action_of
from bot.store.database import NotSaved
from bot.workers import wait_or_cancel
from cogs.answers.click_queue import ClickQueue
from cogs.answers.reply import Reply
from cogs.wire.requests import Requests

log = logging.getLogger(__name__)

P = ParamSpec("P")
C = TypeVar("C", bound=Control)


class Router:
    """The one path from any command, button, menu or modal to the code that handles it."""

    def __init__(self, requests: Requests, membership: Membership, uptime: Uptime) -> None:
        self._requests = requests
        self._membership = membership
        self._uptime = uptime
        # By action: the control that reads its custom_id, and its handler.
        self._routes: dict[str | None, tuple[type[Control], Callable[..., Awaitable[None]]]] = {}
        # A set of the latest interactions' ids.
        self._seen: FIFOCache[int, None] = FIFOCache(4096)
        self._answering: set[asyncio.Task[None]] = set()
        self._queue = ClickQueue()
        self._closing = False

    def on(self, control: type[C], handler: Callable[[Reply, C], Awaitable[None]]) -> None:
        """Register the handler for one kind of button, menu or modal."""
        assert control.action not in self._routes
        self._routes[control.action] = control, handler

    async def route(self, interaction: discord.Interaction) -> None:
        """Read the custom_id of a button, a menu or a modal, and answer it with its handler."""
        data: dict[str, Any] = dict(interaction.data or {})
        if "custom_id" not in data:
            return  # a command, which discord.py passes to its own cog
        try:
            kind, handler = self._routes[action_of(data["custom_id"])]
            control = kind.read(data["custom_id"])
        except (KeyError, ValueError):
            await self.refuse(interaction, notices.UNKNOWN_BUTTON)
        else:
            await self.answer(interaction, handler, control)

    async def answer(
        self,
        interaction: discord.Interaction,
        handler: Callable[Concatenate[Reply, P], Awaitable[None]],
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> None:
        """Run `handler(reply, *args)`, and answer the interaction if the handler does not."""
        if interaction.id in self._seen:
            return  # the gateway can deliver an event twice
        self._seen[interaction.id] = None
        if task := asyncio.current_task():
            self._answering.add(task)
            task.add_done_callback(self._answering.discard)
        reply = Reply(interaction, self._requests)
        try:
            if self._closing:
                raise Refusal(notices.RESTARTING)
            if not await self._queue.wait():
                self._uptime.click_lost(reply.user_id)
                raise Refusal(notices.TOO_BUSY)
            await self._membership.note_name(reply.member)
            await handler(reply, *args, **kwargs)
        except TooLate as refusal:
            await reply.replace(notices.refused(refusal, reply.user_id))
        except Refusal as refusal:
            await reply.say(notices.refused(refusal, reply.user_id))
        except NotSaved as error:
            log.warning("%s: not saved: %s", reply.log_name, error)
            self._uptime.click_lost(reply.user_id)
            await reply.say(notices.not_saved(moving=reply.is_move))
        except Exception:
            log.exception("%s: unexpected error", reply.log_name)
            await reply.say(notices.UNEXPECTED)
        await reply.acknowledge()
        if reply.answer_lost:
            self._uptime.click_lost(reply.user_id)
        if reply.met_outage:
            self._uptime.request_failed()

    async def refuse(self, interaction: discord.Interaction, why: str) -> None:
        """Answer an interaction with a private message, and do nothing else."""
        await self.answer(interaction, _refuse, why)

    async def close(self, seconds: float) -> None:
        """Refuse new clicks, and give those in hand so many seconds to finish."""
        self._closing = True
        await wait_or_cancel(set(self._answering), seconds)


async def _refuse(reply: Reply, why: str) -> None:
    await reply.say(why)
