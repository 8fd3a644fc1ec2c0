"""Handles what a member decides for themself: `/preferences`, `Play by DM` and `/forget-me`."""

from typing import Literal

import discord
from discord import app_commands

from bot.client import CribbageBot
from bot.club import members
from bot.model.people import Auto, Preferences
from bot.model.refusal import Refusal
from bot.render import controls, notices, prompts
from cogs.answers.rate_limits import Activity
from cogs.answers.reply import Reply
from cogs.shared.feature import Feature


class PreferencesCog(Feature):
    def __init__(self, bot: CribbageBot) -> None:
        super().__init__(bot)
        self.on(controls.PlayByDm, self._play_by_dm)
        self.on(controls.Forget, self._forget)

    @app_commands.command(description="Where your hands go, and which cards lay themselves")
    @app_commands.describe(
        hand="In the game's channel, or in your DM with me (best for slow games on a phone)",
        auto="Your last card, any forced card (an instant answer is a tell), or none",
    )
    async def preferences(
        self,
        interaction: discord.Interaction,
        hand: Literal["channel", "dm"] | None = None,
        auto: Literal["off", "last", "forced"] | None = None,
    ) -> None:
        by_dm = hand == "dm" if hand else None
        await self.answer(interaction, self._prefer, by_dm, Auto(auto) if auto else None)

    @app_commands.command(name="forget-me", description="Remove your id and name from this bot")
    async def forget_me(self, interaction: discord.Interaction) -> None:
        await self.answer(interaction, self._ask_forget)

    async def _play_by_dm(self, reply: Reply, _: controls.PlayByDm) -> None:
        await self._prefer(reply, by_dm=True, auto=None)

    async def _prefer(self, reply: Reply, by_dm: bool | None, auto: Auto | None) -> None:
        """Change whichever preferences are given, and show them all.

        Hands go by DM only once a first message has got through.
        """
        old = await members.preferences_of(self.games, reply.user_id)
        channel_id = None
        if by_dm and not old.by_dm:
            self.limits.spend(Activity.TRY_DM, reply.user_id)
            channel_id = await self.wire.people.try_dm(reply.user_id, notices.DM_GREETING)
            if not channel_id:
                raise Refusal(notices.DMS_CLOSED)

        def amend(stored: Preferences) -> Preferences:
            return Preferences(
                by_dm=stored.by_dm if by_dm is None else by_dm,
                auto=auto or stored.auto,
                dm_channel_id=channel_id or stored.dm_channel_id,
            )

        new = await members.prefer(self.games, reply.user_id, amend)
        await reply.say(prompts.preferences(new, changed=new != old))

    async def _ask_forget(self, reply: Reply) -> None:
        await reply.say(prompts.confirm_forget())

    async def _forget(self, reply: Reply, _: controls.Forget) -> None:
        self.limits.spend(Activity.FORGET, reply.user_id)
        privacy = self.services.privacy
        await privacy.forget(reply.user_id)
        await reply.replace(notices.forgotten(scrubbed=not privacy.scrub_due))


async def setup(bot: CribbageBot) -> None:
    await bot.add_cog(PreferencesCog(bot))
