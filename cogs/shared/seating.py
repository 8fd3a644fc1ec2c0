"""Holds the base class of the cogs that seat someone in a waiting game.

`Accept`, `Join` and `Ready` do that, and so does `Rematch` when the other player pressed it first.
"""

from collections.abc import Awaitable

from bot.client import install_link
from bot.club import members
from bot.games import lobby
from bot.model.game import Game, GameInfo, Status
from bot.model.posts import GameDestination
from bot.model.refusal import Refusal
from bot.render import controls, notices
from cogs.answers.rate_limits import Activity
from cogs.answers.reply import Reply
from cogs.delivery.compose import invitation_of
from cogs.shared.feature import Feature
from cogs.wire import access

# In the limit on challenges, this stands for the opponent in an open one.
ANYONE = 0


class SeatingFeature(Feature):
    """A feature that changes the seats of a waiting game.

    In its methods, `on_invitation` is False if the click was on some other public message than the
    game's challenge, lobby or pairing, which must not be redrawn as one.
    """

    async def sit(
        self, reply: Reply, control: controls.Accept, *, on_invitation: bool = True
    ) -> None:
        """Seat the member if the game could be played. Call it off if its challenger has left."""
        game = await self.offered_game(reply, control.game, on_invitation=on_invitation)
        info = game.info
        lobby.seat_for(game, reply.user_id, partner=control.partner)  # refuse before any DM is sent
        challenger_id = None if info.is_pairing else info.seats[info.challenger_seat].user_id
        if not info.in_server:
            if not await self._open_dms(reply, game, challenger_id):
                return
        elif challenger_id and reply.interaction.channel_id == info.channel_id:
            await access.require_venue(reply.interaction, self.wire.people)
        salt = reply.interaction.id
        sitting = lobby.sit(self.games, game.id, reply.member, salt, partner=control.partner)
        await self.change_seats(reply, game, sitting, on_invitation=on_invitation)
        if challenger_id:  # a challenge that is accepted was no pestering
            self.limits.reset(Activity.CHALLENGE, challenger_id, reply.user_id)
            self.limits.reset(Activity.CHALLENGE, reply.user_id, challenger_id)
            self.limits.reset(Activity.CHALLENGE, challenger_id, ANYONE)
            if info.in_server:
                await self._call_off_if_gone(info, challenger_id)

    async def offered_game(self, reply: Reply, game_id: int, *, on_invitation: bool = True) -> Game:
        """Return the game that an invitation's button names.

        If it is no longer waiting, first take the buttons off the invitation. The bot can reach
        some copies of one only through a click.
        """
        game = await self.visible_game(reply, game_id, on_offer=True)
        if (
            game.info.status is not Status.WAITING
            and on_invitation
            and not reply.on_private_message
        ):
            await reply.update(await invitation_of(self.games, game))
        return game

    async def change_seats(
        self, reply: Reply, game: Game, changing: Awaitable[Game], *, on_invitation: bool = True
    ) -> None:
        """Await `changing`, a call that changes the seats, with delivery paused. Answer the click.

        The answer itself redraws the invitation, and its token is kept to send the first hand.
        """
        outbox = self.delivery.outbox
        dm_seat = game.info.seat_of(reply.user_id) if reply.in_own_dm else None
        with outbox.paused(GameDestination(game.id, dm_seat), game.info.channel_of(dm_seat)):
            game = await changing
            # A reminder goes at once, and leaves nothing to say that the game is still waiting.
            needs_word = reply.in_own_dm or game.info.awaits_ready
            if reply.on_private_message or (needs_word and not on_invitation):
                await reply.replace(notices.answered(game.info, reply.user_id))
            elif not on_invitation:
                await reply.acknowledge()
            else:
                clicked = reply.interaction.message
                sent_at = clicked.created_at.timestamp() if clicked else None
                invitation = await invitation_of(self.games, game, dm_seat, sent_at)
                if sent := await reply.update(invitation):
                    outbox.note_shown(sent.message_id, invitation)
            self.delivery.hands.promise(game.id, reply)

    async def _call_off_if_gone(self, info: GameInfo, challenger_id: int) -> None:
        """Call a game off if its challenger has left the server, or they could be beaten on time.

        This follows the answer, which would otherwise take two trips to Discord. The game's start
        is not posted meanwhile.
        """
        with self.delivery.outbox.paused(GameDestination(info.id), info.channel_id):
            if await self.wire.people.has_left(info.club_id, challenger_id):
                await lobby.call_off(self.games, info.id)
                raise Refusal(notices.challenger_left(info))

    async def _open_dms(self, reply: Reply, game: Game, challenger_id: int | None) -> bool:
        """Try both players' DMs, and return whether both work. If one fails, say how to mend it."""
        self.limits.spend(Activity.TRY_DM, reply.user_id)
        link = install_link(reply.interaction.application_id) if self.bot.is_public else None
        if not await self._open_dm(reply.user_id):
            raise Refusal(notices.install_me(link))
        if challenger_id and not await self._open_dm(challenger_id):
            await reply.say(notices.challenger_must_install(game.info, link), public=True)
            return False
        self.limits.reset(Activity.TRY_DM, reply.user_id)
        return True

    async def _open_dm(self, user_id: int) -> bool:
        channel_id = await self.wire.people.try_dm(user_id, notices.DM_CHECK)
        if channel_id:
            await members.dm_opened(self.games, user_id, channel_id)
        return channel_id is not None
