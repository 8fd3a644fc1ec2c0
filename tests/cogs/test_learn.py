"""The computer and the coach."""

import re

import pytest

from bot.games import computer
from bot.render.coach.rulebook import PAGES
from tests.cogs.club import final_score


@pytest.mark.parametrize("level", ["easy", "medium", "expert"])
async def test_a_practice_game_has_its_own_record(club, level):
    await club.alice.type("practice", level=level, length=61, muggins=level == "easy")
    await club.play_on(club.alice)
    assert final_score(club.result)[0] == 61
    assert re.search(f"Practice, {level}: . wins?, . loss", (await club.alice.type("stats")).text)
    assert "No rated games" in (await club.alice.type("leaderboard")).text
    assert not any("bot claimed" in s.text and "Muggins! Alice" in s.text for s in club.public())
    await club.alice.press("Rematch")
    assert len(club.alice.hand.cards) == 6


async def test_challenging_the_bot_is_practice(club):
    await club.alice.type("cribbage", opponent=club.the_bot)
    assert "Medium bot" in club.table.text and club.alice.hand


async def test_the_players_card_and_the_reply_both_stay_readable(club, stack):
    stack("4C 6D 6S KS 2H 9H", "5H 5C 5S JD AC 8D", "2D")
    await club.alice.type("practice")
    await club.alice.throw("2♥", "9♥")
    await club.alice.press("K♠")
    assert re.search(r"(?s)bot played 5.: fifteen for 2.*K♠ 5. · Count 15", club.alice.hand.text)


@pytest.mark.logs_errors
async def test_the_computer_resumes_after_a_restart(club, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(computer, "choose", lambda *_: 1 / 0)
        await club.alice.type("practice")
        await club.move(club.alice)
    assert "Medium bot to throw" in club.table.text
    await club.restart(down_for=3600)
    assert "Starter" in club.table.text


async def test_a_hint_names_a_move_until_it_is_made(club, stack):
    stack("5C 5D 5H JS 2C 9D", "KC KD QH QS 7D 9H", "3S")
    await club.alice.type("practice")
    assert "💡 Throw 2♣ 9♦: " in (await club.alice.press("Hint")).text
    assert "💡" in (await club.alice.press("2♣")).text
    await club.alice.throw("9♦")
    assert "💡" not in club.alice.hand.text
    assert "💡 Play " in (await club.alice.press("Hint")).text


async def test_there_is_no_hint_against_a_person(club):
    await club.start()
    assert "Hint" not in club.alice.hand.buttons


async def test_count_lists_every_point_and_can_be_shared(club):
    answer = await club.alice.type("count", cards="5h 5c 5s jd 5d")
    assert answer.private and answer.pictures
    for said in ("= 29", "Fifteens for 16", "Pairs for 12", "His nobs for 1: J♦"):
        assert said in answer.text
    await club.click_unseen(*[(club.alice, answer, "Share")] * 2)
    [shared] = club.public()
    assert shared.pictures and shared.text == f"{answer.text}\n-# Shared by Alice"
    assert not club.alice.find("Share")


async def test_a_share_that_fails_can_be_tried_again(club):
    await club.alice.type("count", cards="5 5 5 j 5")
    club.env.inject_error("POST", "/webhooks/*", status=403, code=50013, times=1)
    await club.alice.press("Share")
    assert not club.public()
    await club.alice.press("Share")
    assert len(club.public()) == 1


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"cards": "2h 4h 6h 8h ks"}, "= 4"),
        ({"cards": "2h 4h 6h 8h ks", "crib": True}, "= 0"),
        ({"cards": "2h 4h 6h 8h ks", "crib": True}, "Four of a suit score nothing in a crib"),
        ({"cards": "7 7 8 8 and a 9"}, "= 24"),
        ({"cards": "5 5 j q k"}, "= 17"),
        ({"cards": "5 5 j q k"}, "flush and nobs are left out"),
        ({"cards": "5h 5c 5s jd"}, "29 with any 5"),
        ({"cards": "5h 5h 5s jd 5d"}, "That's 5♥ twice. Give five different cards"),
        ({"cards": "5h 6h"}, "That's 2 cards. Give five"),
        ({"cards": "5h " * 70}, "200"),
        ({"cards": "@everyone"}, "5h 5c 5s jd 5d"),
    ],
)
async def test_count_as_people_type(club, options, said):
    answer = await club.alice.type("count", **options)
    assert answer.private and said in answer.text and "@everyone" not in answer.raw


@pytest.mark.parametrize(
    ("cards", "rows"), [("ah 2c 6s 9d qd kh", 15), ("5 5 6 j q k", 11), ("2c 2d 7h 7s kc kd", 7)]
)
async def test_discard_ranks_every_throw_once(club, cards, rows):
    for crib in ("mine", "theirs"):
        answer = await club.alice.type("discard", cards=cards, crib=crib)
        nets = [float(net) for net in re.findall(r"net (-?[\d.]+)", answer.text)]
        assert answer.private and len(nets) == rows and nets == sorted(nets, reverse=True)
        assert rows + sum(int(n) - 1 for n in re.findall(r"(\d) ways", answer.text)) == 15
        await club.alice.press("Share")
        assert club.public()[-1].text.startswith(answer.text)


@pytest.mark.parametrize("cards", ["2c 3h 5d 7c 9d kh", "2 3 5 7 9 k"])
async def test_with_the_scores_discard_ranks_by_the_chance_of_winning(club, cards):
    asked = {"cards": cards, "crib": "mine"}
    for_points = await club.alice.type("discard", **asked)
    answer = await club.alice.type("discard", **asked, my_score=119, their_score=116)
    chances = [float(chance) for chance in re.findall(r"· wins ([\d.]+)%", answer.text)]
    assert len(chances) == 15 and chances == sorted(chances, reverse=True)
    best = [re.search("Best: throw (.*),", seen.text)[1] for seen in (for_points, answer)]
    assert best[0] != best[1] and f"1. Throw {best[1]} ·" in answer.text
    assert "You need 2 and they need 5" in answer.text
    await club.alice.press("Share")
    assert club.public()[-1].text.startswith(answer.text)
    assert "Give both" in (await club.alice.type("discard", **asked, my_score=0)).text


async def test_discard_s_reason_can_be_worked_out_from_its_rows(club):
    asked = {"cards": "2c 3d 3h 5h jc kc", "crib": "theirs", "my_score": 0, "their_score": 0}
    text = (await club.alice.type("discard", **asked)).text.replace("−", "-")
    best, second, *_ = re.findall(r"hand ([\d.]+), crib ([\d.]+), pegging ([-+\d.]+)", text)
    hand, crib, pegging = (float(a) - float(b) for a, b in zip(best, second, strict=True))
    assert (
        f"gains {pegging:.1f} in pegging, and loses {-hand:.1f} in the hand"
        f" and {crib:.1f} in the crib: 0.2 points in all."
    ) in text


async def test_a_coach_speaks_up_only_after_a_clear_mistake(club, stack):
    stack("5C 5D 5H JS 2C 9D", "KC KD QH QS 7D 9H", "3S")
    for coach, throw, speaks in (
        (True, "5♣ 5♦", True),
        (True, "2♣ 9♦", False),
        (False, "5♣ 5♦", False),
    ):
        await club.alice.type("practice", coach=coach)
        assert "🎓" not in club.alice.hand.text
        await club.alice.throw(*throw.split())
        assert (
            "🎓 You threw 5♣ 5♦.\n2♣ 9♦ was better. It keeps a better" in club.alice.hand.text
        ) == speaks
        assert ("🎓" in club.alice.hand.text) == speaks
        await club.move(club.alice)
        assert "🎓 You threw" not in club.alice.hand.text
        await club.alice.press("Resign", await club.alice.type("resign"))


async def test_the_coach_s_note_outlasts_a_card_that_lays_itself(club, stack):
    stack("KC AC 5D 4S 2C 9D", "KD QS QH JS 7D 8H", "3S")
    await club.alice.type("practice", coach=True)
    await club.alice.throw("2♣", "9♦")
    for card in ("K♣", "A♣", "5♦"):
        await club.alice.press(card, club.alice.hand)
    assert "Deal 2" in club.alice.hand.text
    assert "🎓 You played 5♦ in deal 1, when the count was 0." in club.alice.hand.text


async def test_in_a_dm_the_coach_stays_off_the_lock_screen(club, stack):
    stack("5C 5D 5H JS 2C 9D", "KC KD QH QS 7D 9H", "3S")
    alice = club.alice.dm
    await alice.type("practice", coach=True)
    await alice.throw("5♣", "5♦")
    [note] = [seen for seen in alice.sees() if "🎓" in seen.text]
    assert note.private and not note.lock_screen


async def test_the_coach_declines_cards_held_against_a_person(club, stack):
    stack("4C 6D 6S KS 2H 9H", "5H 6H 7C QD AC 8D", "5D")
    await club.alice.type("practice")
    disguised = {"cards": "4d 6c 6h kd 2s 9s", "crib": "mine"}
    assert "net" in (await club.alice.type("discard", **disguised)).text
    await club.start()
    assert "holding those cards" in (await club.alice.type("discard", **disguised)).text
    assert "holding those cards" in (await club.alice.type("count", cards="4 6 6 k")).text
    assert "net" in (await club.bob.type("discard", **disguised)).text


async def test_every_page_of_the_rules_opens(club):
    page = await club.alice.type("rules", topic="nobs")
    for topic, expected in PAGES.items():
        page = await club.alice.choose(topic, page)
        assert page.private and expected.title in page.text
