"""Handles `/history`: listing past games and events, opening a game, and `Verify`."""

import asyncio

import discord
from discord import app_commands

from bot.client import CribbageBot
from bot.club import history, members
from bot.club.archive import record_of
from bot.render import controls
from bot.render.club import history as screens
from bot.render.club import past_events
from cogs.answers.rate_limits import Activity
from cogs.answers.reply import Reply
from cogs.shared.feature import Feature
from engine.record import BadRecord, verify


class HistoryCog(Feature):
    def __init__(self, bot: CribbageBot) -> None:
        super().__init__(bot)
        self.on(controls.HistoryPage, self._turn_page)
        self.on(controls.OpenGame, self._open)
        self.on(controls.Verify, self._verify)
        self.on(past_events.EventsPage, self._older_events)

    @app_commands.command(description="Past games and events, to review or download")
    @app_commands.describe(member="You unless you say")
    async def history(
        self, interaction: discord.Interaction, member: discord.User | None = None
    ) -> None:
        if member == self.bot.user:  # one's games against it are among one's own
            member = None
        await self.answer(interaction, self._history, member or interaction.user)

    async def _history(self, reply: Reply, user: discord.User | discord.Member) -> None:
        self.limits.spend(Activity.ASK, reply.user_id)
        member = reply.as_member(user)
        await members.rename(self.games, member)
        found, events = await history.of_member(self.games, reply.member, member)
        if found:
            await reply.say(screens.history(found, events))
        else:
            await reply.say(screens.no_games(member, reply.member, events))

    async def _turn_page(self, reply: Reply, control: controls.HistoryPage) -> None:
        self.limits.spend(Activity.ASK, reply.user_id)
        found = await history.of_player(self.games, reply.member, control.player, control.page)
        events = await history.events(self.games, reply.club_id, control.player)
        await reply.replace(screens.history(found, events))

    async def _older_events(self, reply: Reply, control: past_events.EventsPage) -> None:
        self.limits.spend(Activity.ASK, reply.user_id)
        events = await history.events(self.games, reply.club_id, control.player, control.page)
        await reply.say(past_events.later_page(events))

    async def _open(self, reply: Reply, _: controls.OpenGame) -> None:
        self.limits.spend(Activity.ASK, reply.user_id)
        game = await self.visible_game(reply, int(reply.entered[0]))
        past = await history.past_game(self.games, game.id)
        played = game.info.seat_of(reply.user_id) is not None
        await reply.say(screens.past_game(past, played=played, manager=reply.by_manager))

    async def _verify(self, reply: Reply, control: controls.Verify) -> None:
        game = await self.visible_game(reply, control.game)
        self.limits.spend(Activity.STUDY, reply.user_id)
        record = await record_of(self.games, game)
        try:
            end = await asyncio.to_thread(verify, record)  # its own thread, behind no review
        except BadRecord as error:
            await reply.say(screens.not_verified(str(error)))
        else:
            await reply.say(screens.verified(game.id, record, end.deal))


async def setup(bot: CribbageBot) -> None:
    await bot.add_cog(HistoryCog(bot))
