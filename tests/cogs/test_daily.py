"""A hand a day."""

import re

import pytest

from bot.coach import daily
from bot.model.pace import DAY, HOUR, MINUTE
from engine.cards import from_codes
from engine.question import Problem
from tests.cogs import release_2

CARD = "(?:10|[2-9AJQK])[♣♦♥♠]"
BEST, POOR = ("J♦", "Q♥"), ("4♦", "5♠")
ASKED = {"cards": "3 4 4 5 j q", "crib": "mine"}


@pytest.fixture
def known(monkeypatch):
    problem = Problem(from_codes("3C 4D 4H 5S JD QH"), own_crib=False, scores=(113, 101))
    monkeypatch.setattr(daily, "daily_problem", lambda *_: problem)


async def attempt(player, cards):
    await player.type("daily")
    await player.throw(*cards)
    return player.find("Share")


async def test_everyone_gets_the_same_hand_until_the_day_ends(club):
    first = await club.alice.type("daily")
    assert first.private and len(first.cards) == 6 and not first.label("Throw")
    assert re.search(r"crib.*\nYou \d+ · Them \d+", first.text)
    await club.restart()
    for other in (club.bob, club.carol.dm):
        same = await other.type("daily")
        assert (same.text, same.cards) == (first.text, first.cards)
    for card in first.cards[:2]:
        await club.alice.press(card)
    await club.wait(DAY + HOUR)
    await club.alice.throw()
    late = club.alice.hand
    assert "That day is over" in late.text and late.cards != first.cards
    assert late.cards == (await club.bob.type("daily")).cards


async def test_a_second_tap_deselects_and_quick_taps_all_count(club, known):
    hand = await club.alice.type("daily")
    await club.click_unseen((club.alice, hand, "J♦"), (club.alice, hand, "Q♥"))
    assert club.alice.hand.label("Throw") == "Throw J♦ Q♥ to their crib"
    assert not (await club.alice.press("J♦")).label("Throw")


async def test_one_try_then_the_answer_with_its_reason(club, known):
    await club.alice.dm.type("daily")
    for card in BEST:
        await club.alice.dm.press(card)
    answer = await attempt(club.alice, POOR)
    assert "You threw 4♦ 5♠: a mistake" in answer.text
    assert "Throw J♦ Q♥: you need 8 and count first, so keep the sure 8" in answer.text
    await club.alice.dm.throw()
    for place in (club.alice, club.alice.dm):
        again = await place.type("daily")
        assert "You threw 4♦ 5♠" in again.text and not again.cards


async def test_a_server_sees_its_own_members_throws_and_a_dm_nobody_s(club, known):
    assert "first in this server" in (await attempt(club.alice, POOR)).text
    await club.quick_win(club.alice, club.bob)
    assert "server" not in (await attempt(club.bob.dm, BEST)).text
    await attempt(club.join("Dan").dm, BEST)
    seen = await attempt(club.carol, BEST)
    assert "How this server threw\nJ♦ Q♥ · 2 (67%) ✅\n4♦ 5♠ · 1 (33%)" in seen.text


async def test_a_streak_lasts_while_tries_are_under_48_hours_apart(club, known):
    for hours, cards, streak in (
        (23, BEST, "1 day, 1"),  # 3 pm in California
        (26, POOR, "2 days, 1"),  # 5 pm the next day, which is two days later in UTC
        (47, POOR, "3 days, 1"),
        (48, POOR, "1 day, 0"),
    ):
        await club.wait(hours * HOUR)
        assert f"Streak: {streak} solved" in (await attempt(club.alice, cards)).text


async def test_a_hand_opened_before_midnight_can_be_answered_for_an_hour(club, known):
    await club.wait(DAY - MINUTE)
    yesterdays = {player: await player.type("daily") for player in (club.alice, club.bob)}
    await club.wait(58 * MINUTE)
    await club.alice.throw(*BEST)
    answer = club.alice.find("Share").text
    assert "1 January" in answer and "You threw J♦ Q♥" in answer and "next hand is out" in answer

    await attempt(club.bob, POOR)
    hand = yesterdays[club.bob]
    for label in (*BEST, "Throw J♦ Q♥ to their crib"):
        hand = await club.bob.press(label, hand)
    assert "1 January" in hand.text and "J♦ Q♥ · 2 (100%)" in hand.text
    assert "You threw 4♦ 5♠" in (await club.bob.type("daily")).text


async def test_two_open_answers_share_once(club, known):
    first = await attempt(club.alice, BEST)
    second = await club.alice.type("daily")
    for answer in (first, second):
        assert "Shared" in (await club.alice.press("Share", answer)).buttons
    assert len(club.public()) == 1


async def test_yesterdays_answer_still_counts_those_who_have_tried_today(club, known):
    await attempt(club.bob, POOR)
    await attempt(club.alice, BEST)
    await club.wait(DAY)
    await attempt(club.bob, BEST)
    shared = await club.alice.press("Share")
    assert "You're the first" not in shared.text and "4♦ 5♠ · 1 (50%)" in shared.text


async def test_sharing_gives_nothing_away(club, known):
    await attempt(club.alice, BEST)
    await club.alice.press("Share")
    [post] = club.public()
    assert "Alice found Expert's throw" in post.text and "Streak: 1 day" in post.text
    assert not re.search(f"{CARD}|%", post.text) and not club.alice.find("Share")


async def test_discard_keeps_quiet_until_the_try_and_never_shares_it_that_day(club, known):
    await club.bob.type("daily")
    for place in (club.alice, club.alice.dm):
        assert "until you've tried" in (await place.type("discard", **ASKED)).text
    await attempt(club.alice, POOR)
    answer = await club.alice.type("discard", **ASKED)
    assert "Best: throw" in answer.text and "Share" not in answer.live


async def test_an_answer_from_before_the_daily_was_dealt_cannot_give_it_away(club, known):
    answer = await club.alice.type("discard", **ASKED)
    await attempt(club.alice, POOR)
    assert "would give away" in (await club.alice.press("Share", answer)).text
    assert not club.public()


async def test_forgetting_erases_the_try(club, known):
    await attempt(club.alice, BEST)
    prompt = await club.alice.type("forget-me")
    await club.alice.press(prompt.live[0], prompt)
    assert not club.sql("SELECT * FROM daily_tries")
    assert "no longer have" in (await club.alice.press("Share")).text
    assert "first in this server" in (await attempt(club.bob, POOR)).text


async def test_a_streak_outlives_the_upgrade_from_release_2(club, known):
    day = int(club.env.now().timestamp() // DAY)
    user = "(SELECT user_id FROM players WHERE name = 'Alice')"
    old_try = f"INSERT INTO daily_tries VALUES ({user}, {day - 1}, 0, '4D 5S', 0, 6, 2)"
    await release_2.upgrade(club, "match", old_try)
    assert "Streak: 7 days, 3 solved" in (await attempt(club.alice, BEST)).text
