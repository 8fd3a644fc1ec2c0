"""Stores what has been done about each turn: its calls, its reminders, and whether it is late.

A row is for one seat at one value of its game's `turn`, which goes up whenever the clock starts
afresh. So a move leaves the old rows behind without a statement of its own.
"""

from bot.model.game import Game
from bot.model.turn import Turn
from bot.store.database import Sql, rows, run


async def of_game(sql: Sql, game: Game) -> list[Turn]:
    """Return the turn of each player whom a game is waiting for."""
    found = await rows(
        sql,
        """SELECT due_at, seats.seat, first_called_at, called_at, reminders, late
           FROM games JOIN seats ON seats.game_id = id
           LEFT JOIN turns ON turns.game_id = id AND number = turn AND turns.seat = seats.seat
           WHERE id = ? ORDER BY seats.seat""",
        game.id,
    )
    timing = game.info.terms.pace.timing
    return [
        Turn(
            seat=seat,
            allowed=timing.move if game.playing else timing.ready,
            started_at=due_at if game.playing else first_called_at,
            called_at=called_at,
            reminders=reminders or 0,
            late=bool(late),
        )
        for due_at, seat, first_called_at, called_at, reminders, late in found
        if seat in game.awaited
    ]


async def note_call(sql: Sql, game_id: int, seat: int, at: float) -> None:
    """Store that a call has reached a seat, unless one already has in this turn.

    Only the first call counts, or a player could gain time by asking for another.
    """
    change = "first_called_at = ifnull(first_called_at, :at), called_at = ifnull(called_at, :at)"
    await _update(sql, game_id, seat, change, at=at)


async def forget_call(sql: Sql, game_id: int, seat: int) -> None:
    """Treat a seat as not yet called, so that its time can't be up until it is called again."""
    await _update(sql, game_id, seat, "called_at = NULL, late = 0")


async def set_reminders(sql: Sql, game_id: int, seat: int, reminders: int) -> None:
    """Store how many reminders a seat has been owed in this turn."""
    await _update(sql, game_id, seat, "reminders = :reminders", reminders=reminders)


async def mark_late(sql: Sql, game_id: int, seat: int) -> None:
    """Store that a seat's time is up."""
    await _update(sql, game_id, seat, "late = 1")


async def _update(sql: Sql, game_id: int, seat: int, change: str, **values: object) -> None:
    """Change a seat's row for this turn, adding it first if need be. An ended game has none."""
    await run(
        sql,
        """INSERT OR IGNORE INTO turns (game_id, number, seat)
           SELECT id, turn, ? FROM games WHERE id = ? AND wake_at IS NOT NULL""",
        seat,
        game_id,
    )
    await run(
        sql,
        f"""UPDATE turns SET {change} WHERE game_id = :game_id AND seat = :seat
            AND number = (SELECT turn FROM games WHERE id = :game_id)""",
        game_id=game_id,
        seat=seat,
        **values,
    )
