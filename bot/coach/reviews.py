"""Reviews finished games: when a player asks, and in the background for their chart in `/stats`."""

import logging

from cachetools import LRUCache

from bot.club.archive import record_of
from bot.games.games import Games
from bot.model.coach import Trend
from bot.model.game import Game
from bot.model.refusal import Refusal
from bot.offload import study
from bot.store import points_given_up
from bot.workers import Priority, Workers
from engine.coach.review import Review, review
from engine.rules import Rules

log = logging.getLogger(__name__)

# How many of a player's latest games are reviewed in the background.
CHARTED = 30
# With more games than this moving between two sweeps, only one is reviewed at each sweep.
BUSY = 10
# A replay reads its review at every step.
_CACHED = 16


class Reviewer:
    """Works out reviews off the event loop, and keeps the last few."""

    def __init__(self, games: Games) -> None:
        self._games = games
        self._cache: LRUCache[tuple[int, int], Review] = LRUCache(_CACHED)
        # A set of players who may have a game to review. If one drops out, `/stats` adds them back.
        self._due: LRUCache[int, None] = LRUCache(1000)
        # The games that have changed since the last sweep, and whether the sweep before was busy.
        self._moving: set[int] = set()
        self._was_busy = False
        self._workers: Workers[int] = Workers(
            lambda player: f"player {player}: points given up", self._review_next, at_once=1
        )

    def is_cached(self, game: Game, seat: int) -> bool:
        """Return whether a review is at hand, so that asking for it costs nothing."""
        return (game.id, seat) in self._cache

    async def review(self, game: Game, seat: int) -> Review:
        """Return the review of a finished game from one seat."""
        found = self._cache.get((game.id, seat)) or await self._work_out(game, seat)
        self._cache[game.id, seat] = found
        return found

    async def trend(self, player_id: int) -> Trend:
        """Return what is known of the points that a player gives up, and queue what is missing."""
        newest_first = await points_given_up.latest(self._games.db.reader, player_id, CHARTED)
        waiting = len([game for game in newest_first if not game.studied])
        if waiting:
            self._workers.wake(player_id, Priority.IDLE)
        full_length = Rules().length
        points = []
        scaled = False
        for game in reversed(newest_first):
            if game.points is not None:
                points.append(game.points * round(full_length / game.length))
                scaled = scaled or game.length != full_length
        return Trend(tuple(points), scaled, waiting)

    async def sweep(self) -> None:
        """Note whether the bot has been busy since the last sweep, and queue one review."""
        self._was_busy = len(self._moving) > BUSY
        self._moving.clear()
        self._wake_next()

    async def close(self) -> None:
        """Stop reviewing at once."""
        await self._workers.close(0)

    def game_changed(self, game: Game) -> None:
        """Count a game towards how busy the bot is."""
        if len(self._moving) <= BUSY:
            self._moving.add(game.id)

    def game_ended(self, game: Game) -> None:
        """Note that a game's players may have something new to review."""
        for seat in game.info.seats:
            if seat.player:
                self._due[seat.player.id] = None

    def _wake_next(self) -> None:
        if self._due:
            player_id, _ = self._due.popitem()
            self._workers.wake(player_id, Priority.IDLE)

    async def _review_next(self, player_id: int) -> None:
        """Review one of a player's games. Unless the bot is busy, go on to the next."""
        played = await points_given_up.latest(self._games.db.reader, player_id, CHARTED)
        if game := next((game for game in played if not game.studied), None):
            points = await self._points_given_up(game.game_id, game.seat)
            async with self._games.db.transaction() as sql:
                await points_given_up.put(sql, player_id, game.game_id, points)
            self._due[player_id] = None
        busy = self._was_busy or len(self._moving) > BUSY
        if not game or not busy:
            self._wake_next()

    async def _points_given_up(self, game_id: int, seat: int) -> float | None:
        """Return the points that a seat gave up, or None if the log can't be read."""
        try:
            game = await self._games.get(game_id)
            found = self._cache.get((game_id, seat)) or await self._work_out(game, seat)
        except (ValueError, Refusal):
            log.warning("game %d: it could not be reviewed", game_id)
            return None
        return found.given_up_in_discards + found.given_up_in_play

    async def _work_out(self, game: Game, seat: int) -> Review:
        record = await record_of(self._games, game)
        return await study(review, game.start, record.log, seat)
