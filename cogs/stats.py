"""Handles `/stats`, which shows a member's record, alone or against a rival."""

import discord
from discord import app_commands

from bot.client import CribbageBot
from bot.club import profiles
from bot.model.people import Member
from bot.offload import picture
from bot.render.club import stats
from bot.render.coach import review
from bot.render.message import Message, MessagePart
from bot.render.pictures import points_given_up_chart, rating_chart
from cogs.answers.rate_limits import Activity
from cogs.answers.reply import Reply
from cogs.shared.feature import Feature


class StatsCog(Feature):
    @app_commands.command(
        description="A player's record and best hand, or a head-to-head", extras={"public": True}
    )
    @app_commands.describe(member="You unless you say", versus="Show the record against this rival")
    async def stats(
        self,
        interaction: discord.Interaction,
        member: discord.User | None = None,
        versus: discord.User | None = None,
    ) -> None:
        if member and member == self.bot.user:  # the computer has no record but its opponents'
            member, versus = versus, member
        await self.answer(interaction, self._stats, member or interaction.user, versus)

    async def _stats(
        self, reply: Reply, user: discord.User | discord.Member, versus: discord.User | None
    ) -> None:
        self.limits.spend(Activity.ASK, reply.user_id)
        sql = self.games.db.reader
        member = reply.as_member(user)
        rival = profiles.rival_for(
            reply.member, member, reply.as_member(versus) if versus else None
        )
        if not rival:
            shown = await self._profile(member)
        elif versus == self.bot.user:
            shown = stats.against_the_computer(member, await profiles.profile(sql, member))
        else:
            shown = stats.head_to_head(await profiles.rivalry(sql, member, rival))
        await reply.say(shown, public=True)

    async def _profile(self, member: Member) -> Message:
        profile = await profiles.profile(self.games.db.reader, member)
        if not profile:
            return stats.no_games(member)
        chart = await picture(rating_chart, profile.ratings) if profile.ratings else None
        progress = await self._progress(profile.player.id)
        return stats.stats(member, profile, chart, progress)

    async def _progress(self, player_id: int) -> list[MessagePart]:
        """Return the points that a player gives up a game, in words and as a chart."""
        trend = await self.services.reviewer.trend(player_id)
        chart = (
            await picture(points_given_up_chart, trend.points) if len(trend.points) > 1 else None
        )
        return [part for part in (review.progress(trend), chart) if part]


async def setup(bot: CribbageBot) -> None:
    await bot.add_cog(StatsCog(bot))
