"""Stores how many points each player gave up in a game, as the coach's review works them out.

The table is named `losses`, but it has nothing to do with lost games.
"""

from typing import NamedTuple

from bot.store.database import Sql, rows, run
from engine.happenings import Ending


class Played(NamedTuple):
    """One of a player's finished games, with the points that they gave up in it if known."""

    game_id: int
    seat: int
    # The score that the game was played to.
    length: int
    # Whether the coach has been through the game.
    studied: bool
    # None if it has not, or if the game's log could not be replayed.
    points: float | None


async def latest(sql: Sql, player_id: int, most: int) -> list[Played]:
    """Return a player's latest two-player games that ended by pegging out, newest first.

    Void games are left out. A player who has been forgotten has none.
    """
    found = await rows(
        sql,
        """SELECT results.game_id, seat, length, losses.game_id IS NOT NULL, losses.points
           FROM players
           CROSS JOIN scorecards ON scorecards.player_id = players.id
           CROSS JOIN results ON results.id = result_id
           JOIN games ON games.id = results.game_id
           JOIN seats ON seats.game_id = games.id AND seats.player_id = players.id
           LEFT JOIN losses ON losses.player_id = players.id AND losses.game_id = games.id
           WHERE players.id = ? AND user_id IS NOT NULL
             AND results.seats = 2 AND ending = ? AND NOT void
           ORDER BY result_id DESC LIMIT ?""",
        player_id,
        Ending.PEGGED_OUT.value,
        most,
    )
    return [
        Played(game_id, seat, length, bool(studied), points)
        for game_id, seat, length, studied, points in found
    ]


async def put(sql: Sql, player_id: int, game_id: int, points: float | None) -> None:
    """Save the points that a player gave up in a game, or None if they can't be worked out.

    Nothing is saved for someone who was forgotten while the coach was at work.
    """
    query = """REPLACE INTO losses (player_id, game_id, points)
               SELECT id, ?, ? FROM players WHERE id = ? AND user_id IS NOT NULL"""
    await run(sql, query, game_id, points, player_id)


async def forget(sql: Sql, user_id: int) -> None:
    """Delete a person's figures in every club. Call it before `players.forget` blanks their id."""
    query = "DELETE FROM losses WHERE player_id IN (SELECT id FROM players WHERE user_id = ?)"
    await run(sql, query, user_id)
