"""Handles a finished game's `Review` button, and the `Replay` that steps through it."""

from bot.client import CribbageBot
from bot.offload import picture, think
from bot.render import controls
from bot.render.coach import replay
from bot.render.coach import review as screens
from bot.render.coach.replay import OpenReplay, ReplayDeal, ReplayStep
from bot.render.message import Message
from bot.render.pictures.charts import chances_chart
from cogs.answers.rate_limits import Activity
from cogs.answers.reply import Reply
from cogs.shared.feature import Feature


class ReviewsCog(Feature):
    def __init__(self, bot: CribbageBot) -> None:
        super().__init__(bot)
        self._reviewer = bot.services.reviewer
        self.on(controls.ReviewGame, self._review)
        self.on(OpenReplay, self._open_replay)
        self.on(ReplayStep, self._step)
        self.on(ReplayDeal, self._jump)

    async def _review(self, reply: Reply, control: controls.ReviewGame) -> None:
        game, seat = await self.game_and_seat(reply, control.game)
        self.limits.spend(Activity.STUDY, reply.user_id)
        review = await self._reviewer.review(game, seat)
        reasons = [
            await think(review.moments[at].decision.reason)
            for at in screens.explained_mistakes(review)
        ]
        chart = await picture(chances_chart, review.chances, review.deal_starts)
        await reply.say(screens.review(game.info, seat, review, reasons, chart))

    async def _open_replay(self, reply: Reply, control: OpenReplay) -> None:
        await reply.say(await self._page(reply, control.game, 0))

    async def _step(self, reply: Reply, control: ReplayStep) -> None:
        await reply.replace(await self._page(reply, control.game, control.to))

    async def _jump(self, reply: Reply, control: ReplayDeal) -> None:
        chosen = "".join(reply.entered)
        await reply.replace(await self._page(reply, control.game, int(chosen)))

    async def _page(self, reply: Reply, game_id: int, at: int) -> Message:
        """Return the replay's page for one decision, by its place in the review."""
        game, seat = await self.game_and_seat(reply, game_id)
        if not self._reviewer.is_cached(game, seat):
            self.limits.spend(Activity.STUDY, reply.user_id)
        review = await self._reviewer.review(game, seat)
        reason = await think(review.moments[at].decision.reason)
        return replay.page(game.info, review, at, reason)


async def setup(bot: CribbageBot) -> None:
    await bot.add_cog(ReviewsCog(bot))
