"""A club's season of twelve weeks, whose downloads are held to a count with none of the bot's code.

The count is made from the games' own posts. To be quick, four members play and most games are
resigned. With WHOLE_EVENTS=1 in the environment there are seven, and most games are played out.
With SEASON_FILES set to a folder, the downloads are saved there.
"""

import os
import re
from collections import Counter, defaultdict
from datetime import date, timedelta
from pathlib import Path

import pytest

from bot.model.pace import DAY, HOUR
from tests.cogs.books import cells, download, new_season
from tests.cogs.hall import seeded_draw  # noqa: F401
from tests.cogs.league import League
from tests.cogs.test_whole_events import AT_FULL_LENGTH, play, read_game

pytestmark = pytest.mark.usefixtures("seeded_draw")

MEMBERS = ["Ada", "Zoë", "Cleo", "Dev", "Edie", "Finn", "Gus"][: 7 if AT_FULL_LENGTH else 4]
# London's clocks go back on 25 October.
FRIDAYS = [date(2026, 10, 23) + timedelta(weeks=week) for week in range(12)]
CHRISTMAS = date(2026, 12, 25)


class Secretary:
    """Keeps the club's own sheet, from what each game's thread says."""

    def __init__(self, league):
        self.league = league
        # By day, and then by thread: each player's card points, wins and spread.
        self.nights = {}

    async def watch_night(self, day):
        league = self.league
        old = len(league.channels)
        await league.wait_for_the_start()
        games = 0
        while waiting := league.called():
            games += 1
            played_out = games % 5 > 0 if AT_FULL_LENGTH else (day, games) == (FRIDAYS[0], 1)
            await play(league, waiting[0], to_the_end=played_out)
            if (day, games) == (FRIDAYS[3], 2):
                await league.club.restart()
        threads = league.channels[old:]
        self.nights[day] = {thread: read_game(league, thread) for thread in threads}

    def totals(self, day):
        """By name: card points, wins, spread, and the spread of their wins."""
        marks = defaultdict(list)
        for game in self.nights[day].values():
            for name, mark in game.items():
                marks[name].append((*mark, max(mark[2], 0)))
        return {name: tuple(map(sum, zip(*card, strict=True))) for name, card in marks.items()}

    def standings(self, day):
        totals = self.totals(day)
        places = ranks(totals)
        return {name: [places[name], *total[:3], ""] for name, total in totals.items()}

    def card_points(self):
        nights = [self.totals(day) for day in self.nights]
        points = {
            name: sum(night[name][0] for night in nights if name in night) for name in MEMBERS
        }
        return {
            name: [
                rank,
                points[name],
                sum(name in night for night in nights),
                sum(ranks(night).get(name) == 1 for night in nights),
                *(night[name][0] if name in night else "" for night in nights),
            ]
            for name, rank in ranks(points).items()
        }

    def rating_gained(self):
        ratings, wins, losses = dict.fromkeys(MEMBERS, 1500), Counter(), Counter()
        for night in self.nights.values():
            for game in night.values():
                loser, winner = sorted(game, key=game.get)
                if game[winner][1]:
                    stake = round(32 / (1 + 10 ** ((ratings[winner] - ratings[loser]) / 400)))
                    ratings[winner] += stake
                    ratings[loser] -= stake
                    wins[winner] += 1
                    losses[loser] += 1
        return {
            name: [rank, ratings[name] - 1500, wins[name], losses[name], ratings[name]]
            for name, rank in ranks(ratings).items()
        }


def ranks(figures):
    return {
        name: 1 + sum(other > own for other in figures.values()) for name, own in figures.items()
    }


def save(data, name):
    if folder := os.environ.get("SEASON_FILES"):
        Path(folder, f"{name}.csv").write_bytes(data)


async def read_file(league, seen, saved_as):
    """Return a download's headings, and its rows by name."""
    data = await download(league.manager, seen)
    save(data, saved_as)
    headings, *rows = cells(data)
    return headings, {name: [rank, *rest] for rank, name, *rest in rows}


async def check_boards(league, secretary, period):
    board = await league.manager.type("leaderboard", by="card_points", period=period)
    headings, rows = await read_file(league, board, "card-points")
    assert headings[5:] == [f"{day} Fridays" for day in secretary.nights]
    assert rows == secretary.card_points()
    board = await league.manager.type("leaderboard", period=period)
    assert (await read_file(league, board, "rating"))[1] == secretary.rating_gained()


async def void(league, secretary, day):
    thread, game = next(iter(secretary.nights[day].items()))
    await league.void(league.club.having("Verify", thread)[0])
    secretary.nights[day][thread] = dict.fromkeys(game, (0, 0, 0))


async def test_a_season_runs_itself_from_one_command(club):
    league = League(club, MEMBERS)
    secretary = Secretary(league)
    await league.wait_until("2026-10-19 12:00")
    await league.found(name="Fridays", role=club.guild.create_role("Peggers", mentionable=True))
    starts = []
    for week, day in enumerate(FRIDAYS):
        assert league.local_start == f"{day:%a %d %b} 19:30"
        starts.append(league.starts_at)
        await league.join(*club.chance.sample(league.players, len(MEMBERS) - week % 2))
        if day == CHRISTMAS:
            await league.confirm("Skip this week", await league.manage())
            continue
        if week == 5:
            await club.restart(down_for=2 * DAY)
        await secretary.watch_night(day)
        _, rows = await read_file(league, league.standings, f"night-{day}")
        assert rows == secretary.standings(day)
    assert starts[1] - starts[0] == 7 * DAY + HOUR and starts[2] - starts[1] == 7 * DAY
    await league.confirm("Stop the series", await league.manage())
    await void(league, secretary, FRIDAYS[1])
    await check_boards(league, secretary, "season")

    await league.start(format="knockout", games=1, name="Play-off")
    _, rows = await read_file(league, league.standings, "play-off")
    by_seed = sorted(rows, key=lambda name: rows[name][1])
    points = [secretary.card_points()[name][1] for name in by_seed]
    assert points == sorted(points, reverse=True)
    await new_season(league.manager)  # so the play-off's games are in season two
    assert re.search(
        rf"🥇 {points[0]} pts · {by_seed[0]}", league.saying("Season 1 is over")[0].text
    )
    await void(league, secretary, FRIDAYS[-1])
    await check_boards(league, secretary, "last_season")

    while called := league.called():
        favourite = min(called[0].players, key=lambda each: by_seed.index(league.names[each.id]))
        await league.quick(called[0], favourite)
    final = f"Final\n[1] {by_seed[0]} beat [2] {by_seed[1]}"
    assert final in league.standings.text.replace("\xa0", " ") and not league.sheets
