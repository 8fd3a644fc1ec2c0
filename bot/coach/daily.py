"""Runs the day's discard problem, which is the same for everyone, with one try each."""

import secrets
from collections import Counter
from typing import NamedTuple

from bot.games.games import Games
from bot.model.coach import Try
from bot.model.pace import DAY, HOUR
from bot.model.people import NO_SERVER, Member
from bot.offload import think
from bot.store import daily as daily_rows
from engine.cards import Cards
from engine.coach.costs import FREE
from engine.coach.daily import daily_problem
from engine.coach.decision import Decision, judge
from engine.moves import Throw
from engine.question import Problem
from engine.shuffle import SEED_BYTES

# A player's days are not UTC's, so neither a problem nor a streak ends on the stroke of midnight.
OPEN_AFTER_MIDNIGHT = HOUR
STREAK_ENDS_AFTER = 2 * DAY


class DailyAnswer(NamedTuple):
    """What someone is shown once they have tried the day's problem."""

    decision: Decision
    reason: str
    # How the reader's server threw. Empty outside servers, and for a day before yesterday,
    # whose tries are no longer all kept.
    throws: Counter[Cards]


def today(games: Games) -> int:
    """Return today's number, counted from 1970 in UTC."""
    return int(games.now() // DAY)


def closes_at(day: int) -> int:
    """Return the time from which a day's problem can no longer be answered."""
    return (day + 1) * DAY + OPEN_AFTER_MIDNIGHT


def open_days(games: Games) -> list[int]:
    """Return the days whose problems can be answered: today and, just after midnight, yesterday."""
    day = today(games)
    return [each for each in (day, day - 1) if games.now() < closes_at(each)]


async def problem(games: Games, day: int) -> Problem:
    """Return a day's problem.

    It is dealt when it is first asked for, so until then there is nothing to find out.
    """
    if found := await daily_rows.problem(games.db.reader, day):
        return found
    new = await think(daily_problem, secrets.token_bytes(SEED_BYTES), day)
    async with games.db.transaction() as sql:
        if found := await daily_rows.problem(sql, day):
            return found  # someone else asked at the same moment
        await daily_rows.add_problem(sql, day, new)
    return new


async def try_of(games: Games, user_id: int, day: int) -> Try | None:
    """Return a person's try at a day's problem, if they made one and it is still kept."""
    return _on_day(await daily_rows.tries(games.db.reader, user_id), day)


async def make_try(games: Games, member: Member, day: int, throw: Cards) -> Try:
    """Store a member's try, and return it. If they have tried already, return that try."""
    decision = await _judged(games, day, throw)
    solved = decision.cost == FREE
    async with games.db.transaction() as sql:
        earlier = await daily_rows.tries(sql, member.user_id)
        if made := _on_day(earlier, day):
            return made
        now = games.now()
        streak = 1
        solved_in_streak = 1 if solved else 0
        if earlier and now - earlier[-1].made_at < STREAK_ENDS_AFTER:
            streak += earlier[-1].streak
            solved_in_streak += earlier[-1].solved_in_streak
        made = Try(day, tuple(sorted(throw)), solved, streak, solved_in_streak, now)
        await daily_rows.add_try(sql, member, made)
    return made


async def answer(games: Games, reader: Member, made: Try) -> DailyAnswer:
    """Return the coach's judgement of a try, with how the reader's server threw."""
    decision = await _judged(games, made.day, made.throw)
    throws: Counter[Cards] = Counter()
    if reader.club_id != NO_SERVER and made.day >= today(games) - 1:
        throws = await daily_rows.throws(games.db.reader, made.day, reader)
    return DailyAnswer(decision, await think(decision.reason), throws)


def _on_day(tries: list[Try], day: int) -> Try | None:
    return next((made for made in tries if made.day == day), None)


async def _judged(games: Games, day: int, throw: Cards) -> Decision:
    view = (await problem(games, day)).view
    return await think(judge, view, Throw(view.seat, throw))
