"""The spreadsheets that Download sends, from a leaderboard and from an event's standings."""

import pytest

from bot.model.leaderboard import Measure
from tests.cogs.books import cells, download, ranking
from tests.cogs.hall import seeded_draw  # noqa: F401
from tests.cogs.league import League

pytestmark = pytest.mark.usefixtures("seeded_draw")

TAKEN_FOR_MORE = ["=1+1", "-Bob", "@Sam", "+44", "＝1+1", "007", "1e5", "3/4", "May 5", "TRUE"]
JUST_TEXT = ['a,"b"', "Zoë", "山田", "a;=1", "2Pac", "May", "O'Neil", "*Al*"]


async def test_every_page_is_in_the_file_and_names_stay_text(club):
    for name in TAKEN_FOR_MORE + JUST_TEXT:
        await club.quick_win(club.join(name), club.alice)
    heading, *winners, alice = cells(
        await download(club.bob, await club.carol.type("leaderboard", period="season"))
    )
    assert heading == ["Rank", "Player", "Rating gained", "Wins", "Losses", "Rating now"]
    assert [row[1] for row in winners] == [f"'{name}" for name in TAKEN_FOR_MORE] + JUST_TEXT
    lost = sum(row[2] for row in winners)
    assert alice == [19, "Alice", -lost, 0, 18, 1500 - lost]


@pytest.mark.usefixtures("high_scoring")
async def test_each_measures_file_has_its_boards_figures(club):
    await club.start(length=61)
    await club.play_on()
    for by in set(Measure) - {Measure.CARD_POINTS}:
        board = await club.alice.type("leaderboard", by=by.value)
        _, *rows = cells(await download(club.alice, board))
        assert [row[1:3] for row in rows] == [
            [name, int(value)] for _, name, value in ranking(board)
        ]


async def test_nobody_is_in_it_who_has_left_or_been_forgotten(club):
    losers = [club.join(f"Loser {number}") for number in range(12)]
    for loser in losers:
        await club.quick_win(club.alice, loser)
    board = await club.alice.type("leaderboard", by="wins")
    club.guild.remove_member(losers[-1].actor)  # on a page that nobody has looked at
    await losers[0].press("Forget me", await losers[0].type("forget-me"))
    _, *rows = cells(await download(club.alice, board))
    assert [row[1] for row in rows] == ["Alice", *(f"Loser {number}" for number in range(1, 11))]


async def test_a_board_with_nobody_on_it_has_no_file(club):
    assert "Download" not in (await club.alice.type("leaderboard")).buttons
    await club.quick_win(club.alice, club.bob)
    board = await club.carol.type("leaderboard")
    for player in (club.alice, club.bob):
        await player.press("Forget me", await player.type("forget-me"))
    assert "Nobody is on that" in (await club.carol.press("Download", board)).text


async def test_a_nights_file_is_its_standings(club):
    league = League(club, 3)
    await league.start(name="=Café ☕")
    _, *rows = cells(await download(club.bob, league.standings))
    assert [row[0] for row in rows] == [""] * 3  # nobody has a place before the first result
    await league.finish()
    heading, *rows = cells(await download(club.bob, league.standings))
    assert heading == ["Place", "Player", "Card points", "Wins", "Spread", "Status"]
    assert {name: (place, *figures) for place, name, *figures, _ in rows} == league.table
    assert rows[-1][4] < 0

    ada = league.players[0]
    await ada.press("Forget me", await ada.type("forget-me"))
    standings = league.standings
    data = await download(club.bob, standings)
    assert b"Ada" not in data and b"Former member" in data
    await league.confirm("Cancel event", await league.manage())
    await club.click_unseen((club.bob, standings, "Download"))
    assert "was cancelled" in club.bob.sees()[-1].text


async def test_each_night_has_a_column_under_its_local_day(club):
    league = League(club, 3, "America/Los_Angeles")
    await league.manager.type("cribbage-settings", timezone=league.zone.key)
    for _ in range(2):
        await league.start()
        await league.finish()
        league.players[0] = league.arrive(f"Guest{len(league.people)}")
    heading, *rows = cells(
        await download(club.bob, await club.bob.type("leaderboard", by="card_points"))
    )
    assert heading[-2:] == ["2025-12-31 Club night", "2025-12-31 Club night (2)"]
    assert all(row[2] == sum(filter(None, row[-2:])) for row in rows)
    assert [row[-1] for row in rows if row[1] == "Ada"] == [""]
