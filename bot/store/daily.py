"""Stores each day's discard problem, and each person's last tries at them.

A day is a number, counted from 1970 in UTC.
"""

from collections import Counter

from bot.model.coach import Try
from bot.model.people import Member
from bot.store.database import Sql, insert, row, rows, run
from engine.cards import Cards, from_codes, to_codes
from engine.question import Problem


async def problem(sql: Sql, day: int) -> Problem | None:
    """Return a day's problem, or None if none has been stored for it."""
    query = "SELECT cards, own_crib, my_score, their_score FROM daily_problems WHERE day = ?"
    found = await row(sql, query, day)
    if not found:
        return None
    cards, own_crib, my_score, their_score = found
    return Problem(from_codes(cards), bool(own_crib), (my_score, their_score))


async def add_problem(sql: Sql, day: int, new: Problem) -> None:
    """Save the problem of a day that has none yet."""
    my_score, their_score = new.scores
    columns = {
        "day": day,
        "cards": to_codes(new.cards),
        "own_crib": new.own_crib,
        "my_score": my_score,
        "their_score": their_score,
    }
    await insert(sql, "daily_problems", columns)


async def tries(sql: Sql, user_id: int) -> list[Try]:
    """Return the tries that are kept of a person, from any club, oldest first."""
    query = """SELECT day, throw, solved, streak, solved_in_streak, made_at FROM daily_tries
               WHERE user_id = ? ORDER BY made_at, streak"""
    return [
        Try(day, from_codes(throw), bool(solved), streak, solved_in_streak, made_at)
        for day, throw, solved, streak, solved_in_streak, made_at in await rows(sql, query, user_id)
    ]


async def add_try(sql: Sql, member: Member, made: Try) -> None:
    """Save a person's try, with the club that they made it in. Keep that of the day before too."""
    query = "DELETE FROM daily_tries WHERE user_id = ? AND day < ?"
    await run(sql, query, member.user_id, made.day - 1)
    columns = {
        "user_id": member.user_id,
        "day": made.day,
        "club_id": member.club_id,
        "throw": to_codes(made.throw),
        "solved": made.solved,
        "streak": made.streak,
        "solved_in_streak": made.solved_in_streak,
        "made_at": made.made_at,
    }
    await insert(sql, "daily_tries", columns)


async def throws(sql: Sql, day: int, reader: Member) -> Counter[Cards]:
    """Count how many people in the reader's club chose each throw for a day's problem.

    Those people are the reader, whoever made their try in that club, and whoever has played there.
    """
    found = await rows(
        sql,
        """SELECT throw, count(*) FROM daily_tries AS tries
           WHERE day = :day AND (club_id = :club_id OR user_id = :reader_id OR EXISTS (
               SELECT 1 FROM players WHERE user_id = tries.user_id AND club_id = :club_id))
           GROUP BY throw""",
        day=day,
        club_id=reader.club_id,
        reader_id=reader.user_id,
    )
    return Counter({from_codes(throw): times for throw, times in found})


async def forget(sql: Sql, user_id: int) -> None:
    """Delete a person's tries, and with them their streak."""
    await run(sql, "DELETE FROM daily_tries WHERE user_id = ?", user_id)
