"""Looking back: the review, the replay, and the points given up a game."""

import asyncio
import re
from unittest.mock import AsyncMock

import discord
import pytest

from bot.coach import reviews

CARD = "(?:10|[2-9AJQK])[♣♦♥♠]"


def place(page):
    return tuple(map(int, re.search(r"Decision (\d+) of (\d+)", page.text).groups()))


def given_up(review):
    return sum(map(float, re.search(r"(\S+) in throws, (\S+) in the", review.text).groups()))


async def progress(club, player):
    return (await player.type("stats")).text.partition("Points given up a game\n")[2]


@pytest.fixture
def short(stack):
    """A game to 61 takes three deals, and whoever throws at random throws a lot away."""
    stack("5C 5D 5H JS TC KD", "7C 7D 8H 8S 9C 6D", "5S")


async def test_each_player_gets_their_own_review(club, short):
    await club.start(length=61)
    await club.play_on()
    lucks = []
    for player, opponent in ((club.alice, "Bob"), (club.bob, "Alice")):
        review = await player.press("Review")
        assert review.private and f"against {opponent}" in review.text
        assert len(re.findall(r"Deal \d.*\n.*You \d+.*\nFrom .*\n💡.*\n-# Cost:", review.text)) == 3
        high, low = re.search(r"high (\S+), low (\S+)", review.text).groups()
        assert f"Lowest {low}, highest {high}." in review.pictures[0]["description"]
        lucks.append(re.findall(rf"(?:You|{opponent}) (\S+\n-# cards .*cribs .*)", review.text))
    assert len(lucks[0]) == 2 and lucks[0] == lucks[1][::-1]


async def test_reviewing_a_game_that_ended_at_once(club):
    await club.quick_win(club.alice, club.bob)
    review = await club.bob.press("Review")
    assert "before you had a decision" in review.text and not review.buttons


async def test_a_replay_steps_through_every_decision_in_one_message(club, short):
    alice = club.alice.dm
    await alice.type("practice", length=61)
    await club.play_on(alice)
    review = await alice.press("Review")
    pages = [await alice.press("Replay")]
    assert "You held 5♣ 5♦ 5♥ 10♣ J♠ K♦\nMedium bot held " in pages[0].text
    assert "Back" not in pages[0].live
    while "Next" in pages[-1].live:
        pages.append(await alice.press("Next", pages[-1]))
    total = int(re.search(r"(\d+) decisions", review.text)[1])
    assert [place(page) for page in pages] == [(at + 1, total) for at in range(total)]
    assert {(page.id, page.private) for page in pages} == {(pages[0].id, True)}
    assert all("💡" in page.text and re.search(r"%( · \S+)? ◂ you", page.text) for page in pages)
    costs = [float(cost) for page in pages for cost in re.findall(r"Cost: (\S+) points", page.text)]
    # Near the finish a page gives only chances, and the total counts up to a point for each 2.5%.
    late = [float(cost) for page in pages for cost in re.findall(r"Cost: (\S+)% ch", page.text)]
    rounding = 0.15 * len(costs) + 0.1 * (len(late) + 1)
    assert costs
    assert -rounding <= given_up(review) - sum(costs) <= sum(late) / 2.5 + rounding

    await club.restart()
    page, visited = await alice.choose("0", pages[-1]), []
    while "Next mistake" in page.live:
        visited.append(page := await alice.press("Next mistake", page))
    assert visited
    assert [each.text for each in visited] == [p.text for p in pages[1:] if "a mistake" in p.text]
    [menu] = [part for part in page.parts if "options" in part]
    page = await alice.choose(menu["options"][1]["value"], page)
    assert page.text == next(each.text for each in pages if each.text.startswith("Deal 2"))


@pytest.mark.parametrize("players", [3, 4])
async def test_a_larger_table_has_hints_a_review_and_a_replay(club, players):
    await club.alice.type("practice", players=players, length=61)
    assert re.search(f"💡 Throw {CARD}: ", (await club.alice.press("Hint")).text)
    await club.play_deal(club.alice)
    await club.alice.press("Resign", await club.alice.type("resign"))
    review = await club.alice.press("Review")
    assert "in throws" in review.text and "Luck" not in review.text
    assert (await club.alice.press("Replay")).text.count(" held ") == players


async def test_points_given_up_are_charted_and_forgotten(club, short):
    losses = []
    for _ in range(2):
        await club.alice.type("practice", length=61)
        await club.play_on(club.alice)
        losses.append(2 * given_up(await club.alice.press("Review")))
    await club.quick_win(club.alice, club.bob)
    await club.restart()
    assert "Still working out 2 games" in await progress(club, club.alice)
    average, games = re.match(r"(\S+) over (\d+) games", await progress(club, club.alice)).groups()
    assert (float(average), games) == (pytest.approx(sum(losses) / 2, abs=0.3), "2")
    charts = [each["description"] for each in (await club.alice.type("stats")).pictures]
    assert any("given up in 2 games" in chart for chart in charts)
    assert not await progress(club, club.bob)
    prompt = await club.alice.type("forget-me")
    await club.alice.press(prompt.live[0], prompt)
    assert not club.sql("SELECT * FROM losses")


async def test_a_busy_bot_studies_one_game_at_each_sweep(club, short, monkeypatch):
    monkeypatch.setattr(reviews, "BUSY", -1)
    await club.start(length=61)
    await club.play_on()
    studied = []
    for _ in range(4):
        studied.append(len(club.sql("SELECT * FROM losses")))
        await club.as_the_bot(club.env.bot.get_cog("Sweep").sweep())
    assert studied == [0, 1, 2, 2]


async def test_no_review_starts_while_a_stopping_bot_waits_for_discord(club, short, monkeypatch):
    await club.start(length=61)
    await club.play_on()
    disconnect = discord.Client.close

    async def disconnect_after_a_sweep(bot):
        await bot.services.reviewer.sweep()
        await asyncio.sleep(0.05)
        await disconnect(bot)

    study = AsyncMock(side_effect=ValueError)
    monkeypatch.setattr(reviews, "study", study)
    monkeypatch.setattr(discord.Client, "close", disconnect_after_a_sweep)
    await club.as_the_bot(club.env.bot.close())
    study.assert_not_called()
