"""Handles the `Void` button, by which a manager strikes a game from the records."""

from bot.client import CribbageBot
from bot.club import history, records
from bot.events import voids
from bot.events.proposals import OutdatedRuling
from bot.model.pace import MINUTE
from bot.model.posts import GameDestination
from bot.model.records import PastGame
from bot.model.refusal import Refusal
from bot.render import controls, notices
from bot.render.club import voiding
from bot.render.club.voiding import Told
from bot.render.message import Message
from cogs.answers.rate_limits import Activity
from cogs.answers.reply import Reply
from cogs.shared.feature import Feature

# Seconds to wait for a rebuild: before the first answer, and then while it can still be edited.
SHORT_WAIT = 0.7
LONG_WAIT = 10 * MINUTE


class VoidCog(Feature):
    def __init__(self, bot: CribbageBot) -> None:
        super().__init__(bot)
        self.on(controls.AskVoid, self._ask)
        self.on(controls.ConfirmVoid, self._void)

    async def _ask(self, reply: Reply, control: controls.AskVoid) -> None:
        await reply.replace(await self._question(await self._voidable(reply, control.game)))

    async def _void(self, reply: Reply, control: controls.ConfirmVoid) -> None:
        """Void a game and say so. If its rebuild is slow, edit the answer when that is done."""
        game = await self._voidable(reply, control.game)
        self.limits.spend(Activity.VOID, reply.user_id)
        try:
            await records.void(self.games, game.info.id, control.seen)
        except OutdatedRuling as refusal:
            await reply.replace(await self._question(game, str(refusal)))
            return
        for seconds in (SHORT_WAIT, LONG_WAIT):
            told = await self._told(game.info.id)
            rebuilt = await self.services.rebuilder.wait_for(game.info.club_id, seconds)
            await reply.replace(voiding.done(game, rebuilt=rebuilt, told=told))
            if rebuilt:
                break

    async def _question(self, game: PastGame, note: str | None = None) -> Message:
        """Return the question whether to void a game, with what that would do to its event."""
        found = await voids.in_event(self.games.db.reader, await self.games.get(game.info.id))
        if not found:
            return voiding.question(game, None, None, note)
        return voiding.question(game, found.event, found.proposal.forecast, note)

    async def _told(self, game_id: int) -> Told:
        """Wait a moment for the notice of a void, and return whether its channel has had it."""
        to = GameDestination(game_id)
        nothing_owed = await self.delivery.outbox.wait_for(to, SHORT_WAIT)
        channel_id = (await self.games.get(game_id)).info.channel_id
        assert channel_id
        # The outbox drops what it owes to a deleted channel.
        if self.delivery.outbox.retries.is_blocked(to) or self.wire.channels.is_deleted(channel_id):
            return Told.NO
        return Told.YES if nothing_owed else Told.NOT_YET

    async def _voidable(self, reply: Reply, game_id: int) -> PastGame:
        """Return a game that this member may void, or refuse."""
        reply.require_manager()
        game = await self.visible_game(reply, game_id)
        if game.info.club_id != reply.club_id:  # one's own game outside servers
            raise Refusal(notices.OTHER_CLUB)
        past = await history.past_game(self.games, game.id)
        records.require_not_void(past.result)
        return past


async def setup(bot: CribbageBot) -> None:
    await bot.add_cog(VoidCog(bot))
