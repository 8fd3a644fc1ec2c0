"""Reads the figures by which a leaderboard ranks a server's players.

They come from running totals (see books.py and night_totals.py), so no query here has to read
every game or every night. A span of None means all time.

To add a measure, add it to `Measure`, and give it a case in `values`: mypy fails until it has
one. If it does not come from rated games, also say in `records_behind` what it does come from.
"""

import json
from collections import defaultdict
from typing import NamedTuple, assert_never

from bot.model.leaderboard import Measure, Span
from bot.model.people import Member, Player
from bot.store import books, night_totals
from bot.store.database import Sql, rows
from bot.store.players import as_player
from bot.store.results import read_tally
from engine.tally import Tally

# Expressions for `_from_standings`.
_CURRENT_RATING = "(SELECT rating FROM players WHERE id = player_id)"
_RATING_GAINED = """sum((SELECT gain FROM gains
                         WHERE (player_id, book) = (standings.player_id, standings.book)))"""


class RatedPlayer(NamedTuple):
    """A player, with their current rating."""

    player: Player
    rating: int


async def values(sql: Sql, club_id: int, by: Measure, span: Span | None) -> dict[int, int]:
    """Return each player's value of a measure over a span, by player id.

    It covers the players who have a rated game in the span or, for card points, a club night.
    """
    match by:
        case Measure.RATING:
            expression = _RATING_GAINED if span else _CURRENT_RATING
        case Measure.WINS:
            expression = "sum(json_extract(tally, '$.wins'))"
        case Measure.GAME_POINTS:
            expression = "sum(json_extract(tally, '$.game_points'))"
        case Measure.SKUNKS:
            expression = "sum(json_extract(tally, '$.skunks'))"
        case Measure.BEST_HAND:
            expression = "max(json_extract(tally, '$.best_hand'))"
        case Measure.CARD_POINTS:
            return await night_totals.card_points(sql, club_id, span)
        case _:
            assert_never(by)
    return await _from_standings(sql, club_id, span, expression)


async def records_behind(
    sql: Sql, club_id: int, by: Measure, span: Span | None, player_ids: list[int]
) -> defaultdict[int, Tally]:
    """Return the record behind each of these players' values, by player id.

    That is their rated games in the span or, for card points, the nights that they won and did
    not win. A player who has neither gets an empty tally.
    """
    if by is Measure.CARD_POINTS:
        return defaultdict(Tally, await night_totals.records(sql, club_id, span, player_ids))
    return await _rated_games(sql, club_id, span, player_ids)


async def eligible(sql: Sql, asker: Member, player_ids: list[int]) -> dict[int, RatedPlayer]:
    """Return those of these players who may be listed, by player id.

    That leaves out anyone who has been forgotten or has left the server. The asker is plainly
    there, even if they are marked as having left.
    """
    found = await rows(
        sql,
        """SELECT id, user_id, name, rating FROM players
           WHERE id IN (SELECT value FROM json_each(:player_ids))
                 AND user_id IS NOT NULL AND (NOT departed OR user_id = :asker_id)""",
        player_ids=json.dumps(player_ids),
        asker_id=asker.user_id,
    )
    return {
        player_id: RatedPlayer(as_player(player_id, user_id, name), rating)
        for player_id, user_id, name, rating in found
    }


async def _from_standings(
    sql: Sql, club_id: int, span: Span | None, expression: str
) -> dict[int, int]:
    """Work out an SQL expression over each player's rows of `standings` for a span.

    A player has a row for each month in which they played, or one for a season or for all time. Its
    `tally` is a `Tally` as JSON, without the fields that are zero. A NULL result counts as 0.
    """
    found = await rows(
        sql,
        f"""SELECT player_id, ifnull({expression}, 0) AS figure FROM standings
            WHERE club_id = :club_id AND book IN (SELECT value FROM json_each(:books))
            GROUP BY player_id""",
        club_id=club_id,
        books=json.dumps(books.covering(span)),
    )
    return {each["player_id"]: each["figure"] for each in found}


async def _rated_games(
    sql: Sql, club_id: int, span: Span | None, player_ids: list[int]
) -> defaultdict[int, Tally]:
    """Add up each of these players' rated games in a span. Streaks are right only for all time."""
    found = await rows(
        sql,
        """SELECT player_id, tally FROM standings
           WHERE club_id = :club_id AND book IN (SELECT value FROM json_each(:books))
                 AND player_id IN (SELECT value FROM json_each(:player_ids))
           ORDER BY book""",
        club_id=club_id,
        books=json.dumps(books.covering(span)),
        player_ids=json.dumps(player_ids),
    )
    totals: defaultdict[int, Tally] = defaultdict(Tally)
    for player_id, stored_tally in found:
        totals[player_id] = totals[player_id].then(read_tally(stored_tally))
    return totals
