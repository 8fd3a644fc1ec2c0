"""Helps a newcomer to find the game: it says hello in a new server, and handles `/help`."""

from contextlib import suppress

import discord
from discord import app_commands
from discord.ext import commands

from bot.client import CribbageBot
from bot.render import controls, welcome
from cogs.answers.reply import Reply
from cogs.shared.feature import Feature
from cogs.wire.failures import RequestFailed


class WelcomeCog(Feature):
    def __init__(self, bot: CribbageBot) -> None:
        super().__init__(bot)
        # The servers that have the bot. After an outage, Discord can announce one as new.
        self._known_servers: set[int] = set()
        self.on(controls.ShowHelp, self._help)
        self.on(controls.ShowPrivacy, self._privacy)

    @app_commands.command(description="How to start a game, and what else I can do")
    async def help(self, interaction: discord.Interaction) -> None:
        await self.answer(interaction, self._help, controls.ShowHelp())

    async def _help(self, reply: Reply, _: controls.ShowHelp) -> None:
        may_challenge = reply.in_server or (self.bot.user_installs and not reply.in_own_dm)
        await reply.replace(
            welcome.help_screen(
                self.bot.command_ids, in_server=reply.in_server, may_challenge_here=may_challenge
            )
        )

    async def _privacy(self, reply: Reply, _: controls.ShowPrivacy) -> None:
        assert self.bot.application
        policy_url = self.bot.application.privacy_policy_url
        await reply.replace(welcome.privacy(self.bot.command_ids, policy_url))

    @commands.Cog.listener("on_ready")
    async def _note_servers(self) -> None:
        self._known_servers.update(guild.id for guild in self.bot.guilds)

    @commands.Cog.listener("on_guild_remove")
    async def _forget_server(self, guild: discord.Guild) -> None:
        self._known_servers.discard(guild.id)

    @commands.Cog.listener("on_guild_join")
    async def _say_hello(self, guild: discord.Guild) -> None:
        """Post in a new server's system channel, if the bot may. It gets one try."""
        # The servers that are listed before the bot is ready had it already.
        if not self.bot.is_ready() or guild.id in self._known_servers or not guild.channels:
            return
        self._known_servers.add(guild.id)
        channels = self.wire.channels
        channel = guild.system_channel
        if channel and channels.may_post(guild.id, channel.id):
            await channels.wait_for_slot()
            with suppress(RequestFailed):
                hello = welcome.hello(self.bot.command_ids)
                await channels.post(channel.id, hello, f"hello-{guild.id:x}")


async def setup(bot: CribbageBot) -> None:
    await bot.add_cog(WelcomeCog(bot))
