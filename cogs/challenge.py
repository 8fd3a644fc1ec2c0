"""Offers a game: `/cribbage`, `/practice`, the entry in a profile's menu, and `Rematch`."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Literal

import discord
from discord import app_commands

from bot.client import CribbageBot
from bot.club import members
from bot.games import challenges, lobby
from bot.games.games import Change
from bot.games.terms import resolve_terms
from bot.model.people import NO_SERVER
from bot.model.posts import INVITATIONS, GameDestination
from bot.model.refusal import Refusal
from bot.model.terms import Options, Venue
from bot.render import controls, notices
from cogs.answers.rate_limits import Activity
from cogs.answers.reply import Reply
from cogs.delivery.compose import invitation_of
from cogs.shared import options
from cogs.shared.seating import ANYONE, SeatingFeature
from cogs.wire import access
from engine.strategy.levels import Level


class ChallengeCog(SeatingFeature):
    def __init__(self, bot: CribbageBot) -> None:
        super().__init__(bot)
        self.on(controls.Rematch, self._rematch)
        bot.tree.add_command(
            app_commands.ContextMenu(name="Challenge to cribbage", callback=self._from_profile)
        )

    @app_commands.command(description="Challenge someone to a game of cribbage")
    @app_commands.describe(
        opponent="Leave this out, and anyone in the channel can accept",
        pace=options.PACE,
        length=options.LENGTH,
        muggins=options.MUGGINS,
        rated="Whether it counts for the leaderboard (it does unless you say)",
        thread="Play in a thread of its own",
        players=options.PLAYERS,
        best_of="Play a match of so many games",
    )
    @app_commands.choices(pace=options.PACES)
    async def cribbage(
        self,
        interaction: discord.Interaction,
        opponent: discord.User | None = None,
        pace: str | None = None,
        length: options.Length | None = None,
        muggins: bool | None = None,
        rated: bool | None = None,
        thread: bool | None = None,
        players: options.Players | None = None,
        best_of: Literal[1, 3, 5, 7] | None = None,
    ) -> None:
        asked = Options(
            pace=options.pace(pace),
            length=length,
            muggins=muggins,
            rated=rated,
            thread=thread,
            seats=players,
            best_of=best_of,
        )
        await self.answer(interaction, self._challenge, opponent, asked)

    @app_commands.command(description="Play the computer, with hints and no clock")
    @app_commands.describe(
        level="Medium unless you say",
        length=options.LENGTH,
        muggins=options.MUGGINS,
        players=options.PLAYERS,
        coach="After each move, hear at once if there was a clearly better one",
    )
    async def practice(
        self,
        interaction: discord.Interaction,
        level: Literal["easy", "medium", "expert"] = "medium",
        length: options.Length | None = None,
        muggins: bool | None = None,
        players: options.Players | None = None,
        coach: bool | None = None,
    ) -> None:
        asked = Options(length=length, muggins=muggins, seats=players, coach=coach)
        await self.answer(interaction, self._practise, Level(level), asked)

    async def _from_profile(self, interaction: discord.Interaction, opponent: discord.User) -> None:
        await self.answer(interaction, self._challenge, opponent, Options())

    async def _challenge(self, reply: Reply, opponent: discord.User | None, asked: Options) -> None:
        if opponent and opponent == self.bot.user:
            await self._practise(reply, Level.MEDIUM, asked)
            return
        if reply.in_server:
            venue = await access.require_venue(reply.interaction, self.wire.people)
        elif self.bot.user_installs and not reply.in_own_dm:
            venue = Venue(NO_SERVER)
            reply.defer_publicly = True
        else:
            access.require_bot(reply.interaction)
            raise Refusal(notices.NOBODY_HERE)
        terms = await resolve_terms(self.games, asked, venue, practice=False)
        if opponent:
            await self._check_opponent(reply, opponent)
        guests: list[challenges.Guest] = [None] * (terms.rules.seats - 1)
        if opponent:
            guests[0] = reply.as_member(opponent)
        offer = partial(challenges.offer, self.games, reply.member, guests, venue, terms)
        await self._offer(reply, offer, opponent_id=opponent.id if opponent else ANYONE)

    async def _practise(self, reply: Reply, level: Level, asked: Options) -> None:
        venue = await self._venue_here(reply)
        terms = await resolve_terms(self.games, asked, venue, practice=True)
        guests = [level] * (terms.rules.seats - 1)
        offer = partial(challenges.offer, self.games, reply.member, guests, venue, terms)
        await self._offer(reply, offer, opponent_id=None)

    async def _rematch(self, reply: Reply, control: controls.Rematch) -> None:
        played, seat = await self.game_and_seat(reply, control.game)
        info = played.info
        rival_ids = [
            each.user_id for each in info.seats if each.user_id and each.user_id != reply.user_id
        ]
        rival_id = rival_ids[0] if rival_ids else None
        if info.in_server and not reply.in_server:
            # Pressed in a DM, for a server's game.
            venue = Venue(info.club_id, info.channel_id, parent_id=info.parent_id)
        else:
            venue = await self._venue_here(reply)
        # Someone who has left could be beaten on time. At a larger table the rest can play on.
        must_be_here = rival_id if info.in_server and not info.family else None
        if must_be_here and await self.wire.people.has_left(info.club_id, must_be_here):
            raise Refusal(notices.HAS_LEFT)
        offer = partial(challenges.rematch, self.games, played, seat, venue)
        try:
            await self._offer(reply, offer, opponent_id=rival_id)
        except Refusal as refusal:
            # Both pressing Rematch is agreement enough.
            other_offer = refusal.obstacle
            if not other_offer or not challenges.is_same_rematch(other_offer, info, reply.user_id):
                raise
            await self.sit(reply, controls.Accept(other_offer.id), on_invitation=False)

    async def _venue_here(self, reply: Reply) -> Venue:
        """Return this channel of a server, or the bot's own DM. Refuse anywhere else."""
        if reply.in_server:
            return await access.require_venue(reply.interaction, self.wire.people)
        if not reply.in_own_dm:
            raise Refusal(notices.PRACTICE_ELSEWHERE)
        assert reply.interaction.channel_id
        await members.dm_opened(self.games, reply.user_id, reply.interaction.channel_id)
        return Venue(NO_SERVER)

    async def _check_opponent(self, reply: Reply, opponent: discord.User | discord.Member) -> None:
        """Refuse an opponent who is a bot, or who would never see the challenge."""
        if opponent.bot:
            raise Refusal(notices.OTHER_BOT)
        if not reply.in_server:
            return
        if not isinstance(opponent, discord.Member):
            raise Refusal(notices.NOT_IN_SERVER)
        permissions = opponent.resolved_permissions
        if permissions is not None and not permissions.view_channel:
            raise Refusal(notices.CANNOT_SEE)
        if await self.wire.people.outside_thread(reply.interaction.channel, opponent.id):
            raise Refusal(notices.NOT_IN_THREAD)

    async def _offer(
        self, reply: Reply, offer: Callable[[int], Awaitable[Change]], opponent_id: int | None
    ) -> None:
        """Save a challenge by calling `offer` with a salt, and post it as the answer.

        Only a challenge that is made counts against the member's limits. `opponent_id` is None for
        a game against the computer, which can't be pestered.
        """
        self.limits.check(Activity.START, reply.user_id)
        if opponent_id is not None:
            self.limits.check(Activity.CHALLENGE, reply.user_id, opponent_id)
        change = await offer(reply.interaction.id)
        self.limits.count(Activity.START, reply.user_id)
        if opponent_id is not None:
            self.limits.count(Activity.CHALLENGE, reply.user_id, opponent_id)
        reply.log_name = f"game {change.info.id}"
        try:
            if change.info.in_server:
                await self._post_in_server(reply, change)
            elif reply.in_own_dm and not change.info.practice:
                await self._post_in_own_dm(reply, change)
            else:
                await self._post_outside_servers(reply, change)
        finally:
            self.games.publish(change)

    async def _post_in_server(self, reply: Reply, change: Change) -> None:
        """Answer with the challenge itself or, from a DM, say where it will be posted."""
        info = change.info
        outbox = self.delivery.outbox
        to = GameDestination(info.id)
        assert info.channel_id
        with outbox.paused(to, info.channel_id):
            if reply.interaction.channel_id == info.channel_id:
                invitation = await invitation_of(self.games, change.game)
                await outbox.answer_with_post(
                    reply, to, INVITATIONS, invitation, if_deferred=notices.SETTING_UP
                )
            else:
                await reply.say(notices.offered_in(info.channel_id))
            self.delivery.hands.promise(info.id, reply)

    async def _post_in_own_dm(self, reply: Reply, change: Change) -> None:
        """Answer with the challenger's own copy of a rematch that has no server."""
        outbox = self.delivery.outbox
        seat = change.info.challenger_seat
        to = GameDestination(change.info.id, seat)
        with outbox.paused(to, change.info.channel_of(seat)):
            invitation = await invitation_of(self.games, change.game, seat)
            await outbox.answer_with_post(
                reply, to, INVITATIONS, invitation, if_deferred=notices.SETTING_UP
            )

    async def _post_outside_servers(self, reply: Reply, change: Change) -> None:
        """Answer with the challenge, and withdraw it if Discord has hidden it from the opponent.

        Outside servers the answer is the only way to post, and only a click can edit it.
        """
        sent = await reply.say(await invitation_of(self.games, change.game), public=True)
        if sent and sent.private and not change.info.practice:
            await lobby.turn_down(self.games, change.game.id, reply.user_id, as_challenger=True)
            await reply.say(notices.FORCED_PRIVATE)


async def setup(bot: CribbageBot) -> None:
    await bot.add_cog(ChallengeCog(bot))
