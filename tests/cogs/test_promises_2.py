"""What the second release stored and posted goes on working. release_2.json must not change."""

import json

import pytest

from bot.model.leaderboard import Measure
from tests.cogs.recorded import check_clicks, check_commands, restore
from tests.cogs.release_1 import CASES
from tests.cogs.test_leaderboard import board

CASE = json.loads((CASES / "release_2.json").read_bytes())


@pytest.fixture
async def who(club):
    return await restore(club, CASE)


async def test_its_database_opens_whole_and_its_buttons_work(club, who):
    check_commands(club)
    assert "1 win, 0 losses" in (await who["Dave"].type("stats")).text
    assert "hand:dm" in (await who["Fay"].type("preferences")).text

    await check_clicks(club, who)

    said = "\n".join(seen.text for seen in club.public())
    for outcome in (
        "Expert's throw",
        "Shared by Bob",
        "Seat 2: Medium bot\n🔴 Seat 3: Bob",
        "Dave is ready",
        "Gil resigned",
        "3 still in",
        "Olga has admitted",
        "both forfeit in Club night",
        "play again in Club night",
        "Olga has dropped",
        "Ben has dropped out",
        "Olga has ended Club night early",
    ):
        assert outcome in said
    assert who["Hal"].dm.hand and len(who["Fay"].dm.hand.cards) == 4


async def test_all_that_it_played_is_in_season_one(club, who):
    for by in set(Measure) - {Measure.CARD_POINTS}:
        ever = await board(who["Mo"], by=by.value)
        season = await board(who["Mo"], by=by.value, period="season")
        if by is Measure.RATING:
            ever = [
                (place, name, f"{int(now) - 1500:+}".replace("-", "−")) for place, name, now in ever
            ]
        assert ever and season == ever
