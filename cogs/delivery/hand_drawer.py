"""Draws a seat's hand, with what is not stored: the cards picked, hints, notes and warnings."""

from dataclasses import dataclass

from cachetools import LRUCache

from bot.games import time_outs
from bot.games.games import CACHED_OPEN, Games
from bot.model.game import Game
from bot.render.games import hand
from bot.render.message import Message, lines
from engine.cards import Cards
from engine.views import seat_view


@dataclass(slots=True)
class PendingMove:
    """What a player has picked, or been told, while choosing one move."""

    # How many moves the seat had made before this one.
    moves_made: int
    # None until a tap says, since after a restart only the message knows.
    picked: Cards | None = None
    # Why the count that they typed was not taken.
    note: str | None = None
    # A hint, or the coach's lesson. It names their own cards, so a DM's hand never has it.
    advice: str | None = None


class HandDrawer:
    """Draws hands. What it keeps is in memory only, and a restart loses it harmlessly."""

    def __init__(self, games: Games) -> None:
        self._games = games
        # By game and seat.
        self._pending: LRUCache[tuple[int, int], PendingMove] = LRUCache(2 * CACHED_OPEN)
        # By game and seat: what the coach said of the last move that the player chose. It outlasts
        # a pending move, or a card that lays itself would wipe it before it could be read.
        self.lessons: LRUCache[tuple[int, int], str] = LRUCache(1000)
        # By game: what keeps its table from being posted.
        self.warnings: LRUCache[int, str] = LRUCache(10_000)

    def pending_move(self, game: Game, seat: int) -> PendingMove:
        """Return a seat's pending move, which starts afresh each time that the seat moves."""
        moves_made = game.state.moves[seat]
        pending = self._pending.get((game.id, seat))
        if not pending or pending.moves_made < moves_made:
            pending = PendingMove(moves_made)
            self._pending[game.id, seat] = pending
        return pending

    def in_channel(self, game: Game, seat: int) -> Message:
        """Draw a hand as the private message that its player sees in the game's channel."""
        advice = self.pending_move(game, seat).advice or self.lessons.get((game.id, seat))
        return hand.in_channel(self._hand(game, seat, advice))

    async def in_dm(self, game: Game, seat: int, *, calls: bool = False) -> Message:
        """Draw a hand for its player's DM. With `calls`, the message notifies them."""
        deadline = await time_outs.deadline(self._games, game, seat)
        return hand.in_dm(self._hand(game, seat), deadline, calls=calls)

    def _hand(self, game: Game, seat: int, advice: str | None = None) -> hand.Hand:
        pending = self.pending_move(game, seat)
        return hand.Hand(
            game.info,
            seat_view(game.state, seat),
            game.recent(seat),
            pending.picked or (),
            lines(advice, pending.note, self.warnings.get(game.id)),
        )
