"""Builds the router and the rate limits, and has the router hear every interaction."""

import logging

import discord
from discord import app_commands
from discord.ext import commands

from bot.client import CribbageBot
from bot.render import notices
from cogs.answers.rate_limits import RateLimits
from cogs.answers.router import Router
from cogs.wire import access
from cogs.wire.cog import Wire

log = logging.getLogger(__name__)

# Seconds to let answers finish at a stop.
ANSWERS_WAIT = 2.0


class Answers(commands.Cog):
    """Holds the router and the rate limits that every feature shares."""

    def __init__(self, bot: CribbageBot) -> None:
        self._membership = bot.services.membership
        self.router = Router(bot.cog(Wire).requests, self._membership, bot.services.games.uptime)
        self.limits = RateLimits(bot.services.games.clock.elapsed)
        # Not a listener of the cog, which would be removed before the last clicks are answered.
        bot.add_listener(self.router.route, "on_interaction")
        bot.tree.error(self._command_failed)

    async def cog_unload(self) -> None:
        await self.router.close(ANSWERS_WAIT)

    @commands.Cog.listener("on_interaction")
    async def _note_seen(self, interaction: discord.Interaction) -> None:
        """Note that a member is in their server. This runs beside the router, so no click waits."""
        if club_id := access.server_of(interaction):
            await self._membership.note_seen(club_id, interaction.user.id)

    async def _command_failed(
        self, interaction: discord.Interaction, error: app_commands.AppCommandError
    ) -> None:
        """Answer a command that never reached its handler, as when a client has an old list."""
        log.warning("interaction %d: %s", interaction.id, type(error).__name__)
        await self.router.refuse(interaction, notices.UNREADABLE_COMMAND)


async def setup(bot: CribbageBot) -> None:
    await bot.add_cog(Answers(bot))
