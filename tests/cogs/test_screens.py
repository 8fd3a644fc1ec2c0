"""No screen misleads: every point is accounted for, and a hand can always catch up."""

import re

import pytest

from bot.model.pace import MINUTE

ALICE = "4C 6D 6S KS 2H 9H"
BOB = "5H 6H 7C QD AC 8D"


async def to_the_play(club, stack, **options):
    """Bob deals. The cards below peg Alice 4 and Bob 6, and the show is 14, 12 and 4."""
    stack(ALICE, BOB, "5D")
    await club.start(**options)
    await club.alice.throw("2♥", "9♥")
    await club.bob.throw("A♣", "8♦")


async def test_last_cards_lay_themselves_and_every_point_is_accounted_for(club, stack):
    await to_the_play(club, stack)
    await club.lay("K♠ 5♥ 4♣ 6♥ 6♦ Q♦")
    *_, old_table, _, _ = club.public()
    assert "Alice's 6♠ laid itself" in old_table.text and "Bob's 7♣ laid itself" in old_table.text
    assert re.findall(r"▱ (\d+) (\w+)", old_table.text) == [("4", "Alice"), ("6", "Bob")]
    since = [
        "How the last deal ended:",
        "You played 6♦: 31 for 2 and a pair for 2",
        "Bob played Q♦",
        "Your 6♠ laid itself",
        "Bob's 7♣ laid itself",
        "Bob had last card for 1",
        "Your hand scored 14, Bob's hand 12 and Bob's crib 4",
    ]
    assert re.findall("-# (.*)", club.alice.hand.text) == since
    await club.restart()
    assert re.findall("-# (.*)", (await club.alice.press("My hand")).text) == since


async def test_the_new_hand_accounts_for_every_point_through_a_whole_game(club):
    def score(hand):
        return sum(map(int, re.search(r"You (\d+) · . Bob (\d+)", hand.text).groups()))

    await club.start(length=61)
    checked = 0
    while hand := club.alice.hand:
        if len(hand.cards) == 4 and hand.playable:
            before = score(hand)
        await club.move()
        new = club.alice.hand
        if new and len(new.cards) == 6 and len(hand.cards) == 4:
            points = re.findall(r"(?:for|scored|hand|crib) (\d+)", new.text)
            assert before + sum(map(int, points)) == score(new)
            checked += 1
    assert checked >= 3


async def test_a_forced_card_is_its_owners_secret(club, stack):
    stack("KC QC 4D 9S 2H 3H", "KD QD 7D 9H AC 8D", "5D")
    assert "had no choice" in (await club.alice.type("preferences", auto="forced")).text
    await club.start()
    await club.alice.throw("2♥", "3♥")
    await club.bob.throw("A♣", "8♦")
    await club.lay("K♣ 7♦ 9♠")
    assert "Your 4♦ laid itself" in club.alice.hand.text
    assert "4♦" in club.table.text and "laid itself" not in club.table.text + club.bob.hand.text


@pytest.mark.parametrize("gap", ["restart", "idle"])
async def test_a_waiting_hand_brings_itself_up_to_date(club, gap):
    leader, waiter = await club.to_the_play()
    await (club.restart() if gap == "restart" else club.wait(16 * MINUTE))
    await club.move(leader)
    stale = waiter.hand
    assert "Waiting for" in stale.text and stale.live == ["Refresh"]
    fresh = await waiter.press("Refresh", stale)
    assert fresh.id == stale.id and fresh.playable
    await club.move(waiter)
    await club.move(leader)
    assert waiter.hand.playable


async def test_hands_are_reached_only_by_the_documented_routes(club):
    await club.start()
    await club.play_deal()
    await club.alice.type("hand")
    await club.move()
    edits = [r.path.split("/") for r in club.env.http_requests if "/webhooks/" in r.path]
    by_id = [(path[3], int(path[5])) for path in edits if path[5:] not in ([], ["@original"])]
    sent = {each.token: each.followup_ids for each in club.env.backend.interactions.values()}
    assert by_id and all(message in sent[token] for token, message in by_id)


async def test_hand_puts_the_hand_under_the_table(club):
    await club.to_the_play()
    hand = await club.alice.type("hand")
    assert [seen.id for seen in club.alice.sees()[-2:]] == [club.table.id, hand.id]


async def test_games_that_are_waiting_for_you_come_first(club):
    await club.start(club.alice, club.carol)
    await club.start()
    await club.move(club.alice)
    choice = await club.alice.type("hand")
    assert choice.live == ["Carol", "Bob"] and "Waiting for you: Carol." in choice.text


async def test_nineteen_is_nothing_and_muggins_says_who_pegged_what(club, stack):
    await to_the_play(club, stack, muggins=True)
    await club.lay("K♠ 5♥ 4♣ 6♥ 6♦ Q♦")
    for typed in ("25", "26", "27"):
        assert f"No hand scores {typed}" in (await club.alice.declare(typed)).text
    await club.alice.declare("19")
    assert "Alice claimed 0. Muggins! Bob pegged 14." in club.table.text
    await club.bob.declare("10")
    await club.bob.declare("4")
    assert re.findall("-# (.*)", club.alice.hand.text)[1:] == [
        "Your hand was worth 14, and you claimed 0. Muggins! Bob pegged 14.",
        "Bob's hand was worth 12, and Bob claimed 10. Muggins! You pegged 2.",
        "Bob's crib was worth 4, as claimed.",
    ]


async def test_an_old_rematch_goes_by_the_latest_game_and_keeps_the_colours(club):
    await club.quick_win(club.alice, club.bob)
    old = club.result
    await club.bob.press("Accept", await club.alice.press("Rematch"))
    await club.alice.press("Resign", await club.alice.type("resign"))
    club.env.backend.edit_member(club.guild.id, club.alice.id, {"nick": "Alison"})
    await club.alice.type("rules")
    offer = await club.bob.press("Rematch", old)
    assert "Alison lost the last game, and deals first" in offer.text
    assert offer.pinged == [club.alice.id]
    await club.alice.press("Accept")
    assert "Alison's crib" in club.table.text
    assert re.findall(r"([🔴🟦]) .* (\w+)\n", club.table.text) == [("🔴", "Alison"), ("🟦", "Bob")]


async def test_a_resignation_never_costs_more_than_its_question_said(club, stack):
    stack("5C 5D 5H JS 2C 3C", "KC 9S QH 2S 7D 4D", "5S")
    await club.start(length=61)
    question = await club.bob.type("resign")
    assert "count as a loss" in question.text
    await club.alice.throw("2♣", "3♣")
    await club.bob.throw("7♦", "4♦")
    await club.play_deal()
    again = await club.bob.press("Resign", question)
    assert "moved on" in again.text and "count as a skunk" in again.text and club.table
    await club.bob.press("Resign", again)
    assert "skunk" in club.result.text


async def test_refused_challenges_use_up_nothing(club):
    await club.alice.type("cribbage", opponent=club.bob)
    for _ in range(11):
        assert "already challenged" in (await club.alice.type("cribbage", opponent=club.bob)).text
    await club.bob.press("Decline", club.public()[0])
    assert not (await club.alice.type("cribbage", opponent=club.bob)).private


async def test_a_right_to_left_name_is_kept_apart_from_the_numbers(club):
    await club.quick_win(club.join("שרה"), club.join("علي"))
    for seen in club.public():
        assert not re.search("[\u0590-\u06ff]", re.sub("\u2068.*?\u2069", "", seen.raw))
    assert "שרה" in club.result.raw


@pytest.mark.parametrize("blank", ["\u3164", "\u2800\u2800", "\u200d \u200c"])
async def test_a_blank_nickname_gives_way_to_the_username(club, blank):
    ghost = club.join(blank)
    await club.start(ghost, club.bob)
    assert f"0 {ghost.actor.name}" in club.table.text


async def test_a_member_who_has_left_is_neither_played_nor_offered_a_rematch(club):
    await club.quick_win(club.alice, club.bob)
    await club.alice.type("cribbage", opponent=club.carol)
    club.guild.remove_member(club.alice.actor)
    assert "have left this server" in (await club.bob.press("Rematch")).text
    await club.carol.press("Accept")
    assert any("Alice has left this server" in seen.text for seen in club.carol.sees())
    assert "challenge is off" in club.public()[-1].text
    assert sum("Game on!" in seen.text for seen in club.public()) == 1  # that of Bob's game
    assert not club.having("Accept") and not club.having("My hand") and not club.carol.hand


async def test_a_profiles_menu_challenges(club):
    await club.alice.actor.context_menu(club.channel, "Challenge to cribbage", club.bob.actor)
    await club.bob.press("Accept")
    assert club.alice.hand and club.bob.hand
