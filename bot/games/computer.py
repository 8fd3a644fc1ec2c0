"""Plays the computer's turns, in the background."""

import random
from contextlib import suppress

from bot.games import moves
from bot.games.games import Games
from bot.model.game import Game
from bot.model.refusal import OutdatedMove
from bot.offload import think
from bot.store import clocks
from bot.workers import Priority, Workers
from engine.moves import Declare, Lay, Throw
from engine.strategy.levels import Level, choose
from engine.views import seat_view


class Computer:
    """Makes a move whenever a game is waiting for one of the computer's seats."""

    def __init__(self, games: Games) -> None:
        self._games = games
        self._rng = random.Random()
        # One thinks while another's move is saved. More would only queue ahead of people's hints.
        self._workers: Workers[int] = Workers(
            lambda game_id: f"game {game_id}: the computer's turn", self._take_turn, at_once=2
        )

    async def resume(self) -> None:
        """Queue the turns that were due when the bot last stopped."""
        for game_id in await clocks.computer_due(self._games.db.reader):
            self._workers.wake(game_id, Priority.IDLE)

    async def close(self) -> None:
        """Take no more turns. Give those running or queued a second to finish."""
        await self._workers.close(seconds=1)

    def game_changed(self, game: Game) -> None:
        """Queue a turn, if it is now the computer's move in this game."""
        if _turn(game):
            self._workers.wake(game.id)

    async def _take_turn(self, game_id: int) -> None:
        game = await self._games.get(game_id)
        if turn := _turn(game):
            seat, level = turn
            view = seat_view(game.state, seat)
            move = await think(choose, level, view, self._rng)
            assert isinstance(move, Throw | Lay | Declare)
            with suppress(OutdatedMove):  # the game ended meanwhile
                await moves.play(self._games, game_id, move, view.moves)


def _turn(game: Game) -> tuple[int, Level] | None:
    """Return a seat of the computer's that owes a move, and its level. None if there is none."""
    if not game.playing:
        return None
    for seat in game.state.to_move:
        if level := game.level_at(seat):
            return seat, level
    return None
