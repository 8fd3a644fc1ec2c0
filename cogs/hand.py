"""Handles the buttons of a hand, in a channel or a DM. All but `Count` answer with the hand."""

import discord
from cachetools import TTLCache

from bot.client import CribbageBot
from bot.coach import lessons
from bot.games import moves
from bot.model.game import Game
from bot.model.pace import AWAY_AFTER
from bot.model.posts import GameDestination
from bot.model.refusal import OutdatedMove, Refusal
from bot.offload import think
from bot.render import notices, prompts
from bot.render.coach.choices import advice, lesson
from bot.render.controls import AskCount, AskHint, DeclareCount, LayCard, Pick, Refresh, ThrowCards
from bot.render.faces import TEXT_FACES
from bot.render.words import cards_text
from cogs.answers.reply import Reply
from cogs.shared import choosing
from cogs.shared.feature import Feature
from cogs.shared.picking import after_tap
from engine.coach.hint import hint
from engine.moves import Declare, Lay, Throw
from engine.scoring import BEST_HAND, IMPOSSIBLE_HANDS, NINETEEN
from engine.views import seat_view

HandControl = Pick | ThrowCards | LayCard | DeclareCount | AskHint | Refresh


class HandCog(Feature):
    def __init__(self, bot: CribbageBot) -> None:
        super().__init__(bot)
        self._drawer = self.delivery.drawer
        # By user id: the other games that were waiting at their last recent move by DM.
        self._told_waiting: TTLCache[int, set[int]] = TTLCache(
            5000, AWAY_AFTER, self.games.clock.elapsed
        )
        self.on(Pick, self._tap)
        self.on(ThrowCards, self._tap)
        self.on(LayCard, self._tap)
        self.on(DeclareCount, self._tap)
        self.on(AskHint, self._tap)
        self.on(Refresh, self._tap)
        self.on(AskCount, self._ask_count)

    async def _tap(self, reply: Reply, control: HandControl) -> None:
        """Do what a tap asks, and answer with the hand as it then stands."""
        game, seat = await self.game_and_seat(reply, control.game)
        reply.is_move = True
        dm = game.info.seats[seat].dm
        if dm and dm == reply.interaction.channel_id and not reply.on_private_message:
            await self._tap_in_dm(reply, control, game, seat)
        else:
            await self._tap_in_channel(reply, control, game, seat)

    async def _tap_in_channel(
        self, reply: Reply, control: HandControl, game: Game, seat: int
    ) -> None:
        hands = self.delivery.hands
        with hands.paused(game.id, reply):
            advice_text = await self._act(reply, control, game, seat)
            game = await self.games.get(game.id)
            if advice_text:
                self._drawer.pending_move(game, seat).advice = advice_text
            await hands.update(reply, game, seat)

    async def _tap_in_dm(self, reply: Reply, control: HandControl, game: Game, seat: int) -> None:
        outbox = self.delivery.outbox
        with outbox.paused(GameDestination(game.id, seat), game.info.seats[seat].dm):
            advice_text = await self._act(reply, control, game, seat)
            after = await self.games.get(game.id)
            hand = await self._drawer.in_dm(after, seat)
            if sent := await reply.update(hand):
                outbox.note_shown(sent.message_id, hand)
            if advice_text:
                # A private message of its own, since a DM's text may reach a lock screen.
                await reply.say(advice_text)
        if after.state.moves[seat] > game.state.moves[seat]:
            await self._name_other_games(reply, game)

    async def _name_other_games(self, reply: Reply, game: Game) -> None:
        """Say which other games wait for a player, unless they have just been told the same."""
        unfinished = await choosing.unfinished(self.games, reply)
        others = [info for info in unfinished if info.id != game.id and not info.practice]
        waiting = await choosing.waiting_for(self.games, reply.user_id, others)
        game_ids = {info.id for info in waiting}
        told = self._told_waiting.get(reply.user_id)
        self._told_waiting[reply.user_id] = game_ids
        if waiting and game_ids != told:
            await reply.say(prompts.also_waiting(waiting, reply.user_id))

    async def _act(self, reply: Reply, control: HandControl, game: Game, seat: int) -> str | None:
        """Do what a control asks. Return a hint or a lesson for the player, if there is one."""
        if seat not in game.present:
            return None
        try:
            match control:
                case Pick():
                    self._pick(game, seat, control)
                case ThrowCards():
                    return await self._play(game, Throw(seat, control.cards), control.moves)
                case LayCard():
                    return await self._play(game, Lay(seat, control.card), control.moves)
                case DeclareCount():
                    await self._declare(game, seat, "".join(reply.entered), control.moves)
                case AskHint():
                    return await self._hint(game, seat)
                case Refresh():
                    self.games.republish(game)
        except OutdatedMove:
            pass  # the hand as it stands is answer enough
        return None

    def _pick(self, game: Game, seat: int, control: Pick) -> None:
        """Pick a card for the throw, or unpick it."""
        pending = self._drawer.pending_move(game, seat)
        all_held = {control.card, *control.shown_as_picked} <= set(game.state.held[seat])
        if control.moves != pending.moves_made or not all_held:
            raise OutdatedMove
        pending.picked = after_tap(
            control.card, control.shown_as_picked, pending.picked, game.state.rules.cards_thrown
        )

    async def _play(self, game: Game, move: Throw | Lay, moves_made: int) -> str | None:
        """Make a move. Return the coach's lesson, if there is a coach and it was a mistake."""
        await moves.play(self.games, game.id, move, moves_made)
        self._drawer.lessons.pop((game.id, move.seat), None)
        mistake = await lessons.mistake_in(game, move)
        if not mistake:
            return None
        text = lesson(mistake, await think(mistake.reason))
        self._drawer.lessons[game.id, move.seat] = text
        return text

    async def _declare(self, game: Game, seat: int, typed: str, moves_made: int) -> None:
        """Declare a typed count, with muggins. If no hand has that count, say so on the hand."""
        digits = typed.strip()
        if not digits.isdecimal() or (points := int(digits)) > BEST_HAND:
            self._drawer.pending_move(game, seat).note = notices.NOT_A_COUNT
        elif points in IMPOSSIBLE_HANDS and points != NINETEEN:
            self._drawer.pending_move(game, seat).note = notices.impossible_count(points)
        else:
            move = Declare(seat, 0 if points == NINETEEN else points)
            await moves.play(self.games, game.id, move, moves_made)

    async def _hint(self, game: Game, seat: int) -> str:
        """Return Expert's advice on the move that a seat owes."""
        view = seat_view(game.state, seat)
        if not game.info.practice:
            raise Refusal(notices.HINTS_IN_PRACTICE)
        if not game.playing or seat not in view.table.to_move or view.table.showing:
            raise OutdatedMove
        move, reason = await think(hint, view)
        if (await self.games.get(game.id)).state.moves[seat] != view.moves:
            raise OutdatedMove  # they moved while Expert was thinking
        return advice(move, reason)

    async def _ask_count(self, reply: Reply, control: AskCount) -> None:
        """Answer `Count` with a modal to type the count into, if this seat's count is due."""
        game, seat = await self.game_and_seat(reply, control.game)
        showing = game.state.showing
        current = game.state.moves[seat] == control.moves
        if not (game.playing and showing and showing.seat == seat and current):
            await self._tap(reply, Refresh(game.id))
            return
        modal = discord.ui.Modal(
            title=notices.count_title(crib=showing.crib),
            custom_id=DeclareCount(game.id, control.moves).custom_id,
        )
        cards = TEXT_FACES.apply(f"{cards_text(showing.cards)} + {game.state.starter}")
        points: discord.ui.TextInput[discord.ui.Modal] = discord.ui.TextInput(
            custom_id="points", placeholder=notices.COUNT_PROMPT, max_length=20
        )
        await reply.ask(modal.add_item(discord.ui.Label(text=cards, component=points)))


async def setup(bot: CribbageBot) -> None:
    await bot.add_cog(HandCog(bot))
