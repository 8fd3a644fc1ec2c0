"""Handles `/daily`, the day's discard problem, and its buttons."""

import discord
from cachetools import LRUCache
from discord import app_commands

from bot.client import CribbageBot
from bot.coach import daily
from bot.model.coach import Try
from bot.model.pace import DAY
from bot.model.refusal import TooLate
from bot.render.coach import daily as screens
from bot.render.coach import questions
from bot.render.coach.daily import DailyPick, DailyThrow, ShareDaily
from bot.render.message import Message
from cogs.answers.rate_limits import Activity
from cogs.answers.reply import Reply
from cogs.shared.feature import Feature
from cogs.shared.picking import after_tap
from cogs.shared.sharing import Sharing
from engine.cards import Cards

_THROWN = 2


class DailyCog(Feature):
    def __init__(self, bot: CribbageBot) -> None:
        super().__init__(bot)
        self._sharing = Sharing(self.games.clock.elapsed, once_in=2 * DAY)
        # The cards picked, by message and day, since taps can come faster than it is redrawn.
        self._picked: LRUCache[tuple[int, int], Cards] = LRUCache(1000)
        self.on(DailyPick, self._pick)
        self.on(DailyThrow, self._throw)
        self.on(ShareDaily, self._share)

    @app_commands.command(description="Today's discard problem: the same for everyone, one try")
    async def daily(self, interaction: discord.Interaction) -> None:
        await self.answer(interaction, self._open)

    async def _open(self, reply: Reply) -> None:
        self.limits.spend(Activity.ASK, reply.user_id)
        await self._show(reply, daily.today(self.games))

    async def _pick(self, reply: Reply, control: DailyPick) -> None:
        assert reply.interaction.message
        key = (reply.interaction.message.id, control.day)
        picked = after_tap(control.card, control.shown_as_picked, self._picked.get(key), _THROWN)
        self._picked[key] = picked
        await self._show(reply, control.day, picked)

    async def _throw(self, reply: Reply, control: DailyThrow) -> None:
        self.limits.spend(Activity.ASK, reply.user_id)
        if control.day in daily.open_days(self.games):
            problem = await daily.problem(self.games, control.day)
            from_the_hand = set(control.cards) & set(problem.cards)
            if len(control.cards) == _THROWN and len(from_the_hand) == _THROWN:
                await daily.make_try(self.games, reply.member, control.day, control.cards)
        await self._show(reply, control.day)

    async def _show(self, reply: Reply, shown_day: int, picked: Cards = ()) -> None:
        """Show a day's hand or, once it has been tried, its answer.

        `shown_day` is the day of the message that was clicked. If that has closed, show today's.
        """
        day = shown_day if shown_day in daily.open_days(self.games) else daily.today(self.games)
        if made := await daily.try_of(self.games, reply.user_id, day):
            screen = questions.shareable(await self._answer(reply, made), ShareDaily(day))
        else:
            problem = await daily.problem(self.games, day)
            late = shown_day != day
            screen = screens.hand(day, problem, () if late else picked, late=late)
        await reply.replace(screen)

    async def _share(self, reply: Reply, control: ShareDaily) -> None:
        self.limits.spend(Activity.SHARE, reply.user_id)
        if not (made := await daily.try_of(self.games, reply.user_id, control.day)):
            raise TooLate(screens.NOTHING_TO_SHARE)
        public = screens.public_result(reply.member.name, made)
        await self._sharing.post(reply, control, await self._answer(reply, made), public)

    async def _answer(self, reply: Reply, made: Try) -> Message:
        answer = await daily.answer(self.games, reply.member, made)
        return screens.answer(
            made, answer.decision, answer.reason, answer.throws, daily.today(self.games)
        )


async def setup(bot: CribbageBot) -> None:
    await bot.add_cog(DailyCog(bot))
