"""Brings a player's hand back: `/hand`, `My hand` and `Take my turn`."""

from contextlib import suppress

import discord
from discord import app_commands

from bot.client import CribbageBot
from bot.club import members
from bot.games import relocation
from bot.model.game import Game, GameInfo
from bot.model.posts import DM_HANDS, GameDestination
from bot.model.refusal import Refusal
from bot.render import controls, notices
from bot.store.database import NotSaved
from cogs.answers.rate_limits import Activity
from cogs.answers.reply import Reply
from cogs.shared import choosing
from cogs.shared.feature import Feature
from cogs.wire import access

# Seconds that a hand waits for its table to be posted above it.
TABLE_WAIT = 1.0


class FindHandCog(Feature):
    def __init__(self, bot: CribbageBot) -> None:
        super().__init__(bot)
        self.on(controls.ResendHand, self._resend)
        self.on(controls.ResendHandAndTable, self._resend_with_table)

    @app_commands.command(description="Bring back your hand, and move the table down to you")
    async def hand(self, interaction: discord.Interaction) -> None:
        await self.answer(interaction, self._choose_game)

    async def _choose_game(self, reply: Reply) -> None:
        unfinished = await choosing.unfinished(self.games, reply)
        await self._move_waiting_matches(reply, unfinished)
        meant = choosing.meant_here(reply, unfinished)
        playing = [info for info in meant if info.playing]
        if meant and not playing:
            raise Refusal(notices.NOT_BEGUN, meant[0])
        if game_id := await choosing.choose(
            self.games, reply, playing, controls.ResendHandAndTable
        ):
            await self._resend_with_table(reply, controls.ResendHandAndTable(game_id))

    async def _resend(self, reply: Reply, control: controls.ResendHand) -> None:
        """Answer `My hand` or `Take my turn` with a new private hand."""
        game, seat = await self.game_and_seat(reply, control.game)
        await self._send_hand(reply, game.id, seat)
        self.games.republish(game)

    async def _resend_with_table(self, reply: Reply, control: controls.ResendHandAndTable) -> None:
        """Send the player's hand, and bring the table down to them where that can be done."""
        game, seat = await self.game_and_seat(reply, control.game)
        self.limits.spend(Activity.MOVE_TABLE, reply.user_id)
        home = game.info.channel_id
        here = reply.interaction.channel_id
        assert here
        if reply.in_own_dm and not game.info.in_server:
            await members.dm_opened(self.games, reply.user_id, here)  # in case it had closed
            game = await self.games.get(game.id)
        if game.info.seats[seat].dm == here and game.playing and seat in game.present:
            await self._resend_in_dm(reply, game, seat)
        elif here == home:
            await self._resend_under_new_table(reply, game, seat)
        else:
            await self._send_hand(reply, game.id, seat)
            if home and reply.in_server and not await self._move_here_if_lost(reply, game):
                await relocation.move_table(self.games, game.id, seat)
                await reply.say(notices.table_is_in(home))

    async def _resend_under_new_table(self, reply: Reply, game: Game, seat: int) -> None:
        """Post the table afresh, and then the hand under it, where a phone shows it.

        If the table is slow, the hand is sent anyway, and again once the table is up.
        """
        hands = self.delivery.hands
        with hands.paused(game.id, reply):
            with suppress(NotSaved):
                await relocation.move_table(self.games, game.id, seat)
            posted = await self.delivery.outbox.wait_for(GameDestination(game.id), TABLE_WAIT)
            game = await self.games.get(game.id)
            await hands.send(reply, game, seat, under_table=posted)

    async def _resend_in_dm(self, reply: Reply, game: Game, seat: int) -> None:
        """Answer with the hand, which takes the place of the one further up the DM."""
        outbox = self.delivery.outbox
        to = GameDestination(game.id, seat)
        reply.defer_publicly = True
        with outbox.paused(to, game.info.seats[seat].dm):
            await relocation.move_dm_hand(self.games, game.id, seat)
            hand = await self.delivery.drawer.in_dm(await self.games.get(game.id), seat)
            if sent := await reply.say(hand, public=True):
                await outbox.adopt(to, DM_HANDS, sent.message_id, hand)

    async def _move_waiting_matches(self, reply: Reply, unfinished: list[GameInfo]) -> None:
        """Move here any match that is between games in a lost channel. An event moves its own."""
        for info in unfinished:
            elsewhere = reply.in_server and info.channel_id != reply.interaction.channel_id
            if info.awaits_ready and not info.event and elsewhere:
                self.limits.spend(Activity.MOVE_TABLE, reply.user_id)
                with suppress(Refusal):  # it can't be played here, but their other games may be
                    await self._move_here_if_lost(reply, await self.games.get(info.id))

    async def _move_here_if_lost(self, reply: Reply, game: Game) -> bool:
        """Move a game here if the bot can't post in its own channel. Return whether it has."""
        home = game.info.channel_id
        here = reply.interaction.channel_id
        assert home and here
        if self.games.uptime.discord_is_down:
            raise Refusal(notices.cannot_check(home))
        blocked = self.delivery.outbox.retries.is_blocked(GameDestination(game.id))
        if not (blocked or await self.wire.channels.out_of_reach(home)):
            return False
        venue = await access.require_venue(reply.interaction, self.wire.people)
        for seat in game.present:
            if (user_id := game.info.seats[seat].user_id) and user_id != reply.user_id:
                await self.wire.people.require_visible_to(reply.interaction, user_id)
        await relocation.change_channel(self.games, game.id, here, venue.parent_id)
        return True

    async def _send_hand(self, reply: Reply, game_id: int, seat: int) -> None:
        hands = self.delivery.hands
        with hands.paused(game_id, reply):
            game = await self.games.get(game_id)
            at_table = reply.interaction.channel_id == game.info.channel_id
            await hands.send(reply, game, seat, under_table=at_table)


async def setup(bot: CribbageBot) -> None:
    await bot.add_cog(FindHandCog(bot))
