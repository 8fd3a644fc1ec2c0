"""Whole games, and what the channel and the hands show along the way."""

import re

import pytest

from tests.cogs.club import final_score, open_club

ALICE = "4C 6D 6S KS 2H 9H"
BOB = "5H 6H 7C QD AC 8D"


@pytest.fixture
async def playing(club, stack):
    """Bob deals, so Alice leads."""
    stack(ALICE, BOB, "5D")
    await club.by_hand()
    await club.start()
    await club.alice.throw("2♥", "9♥")
    await club.bob.throw("A♣", "8♦")


async def check_the_end_of_the_game(club):
    """Check that someone won at 121, that they lead the board, and that no old button is live."""
    winner = re.search(r"(\w+) wins", club.result.text)[1]
    assert final_score(club.result)[0] == 121 > final_score(club.result)[1]
    assert f"🥇 1516 · {winner}" in (await club.carol.type("leaderboard")).text
    for player in (club.alice, club.bob):
        live = [label for seen in player.sees() for label in seen.live]
        assert live == ["Rematch", "Review", "Verify", "Download"]


async def test_a_whole_game_is_quiet_and_reaches_the_leaderboard(club):
    await club.start()
    await club.play_on()
    [(deals,)] = club.sql("SELECT count(*) FROM moves WHERE move LIKE 'deal %'")
    assert len(club.public()) <= 2 * deals + 4
    sent = [request.json.get("data", request.json) for request in club.requests_with_messages]
    pinged = [int(user) for each in sent for user in each["allowed_mentions"].get("users", [])]
    assert pinged == [club.bob.id, club.alice.id]
    await check_the_end_of_the_game(club)


async def test_a_game_with_a_restart_reaches_the_leaderboard(club, high_scoring):
    await club.start()
    await club.play_deal()
    await club.move(club.alice)
    await club.restart()
    await club.alice.press("Refresh", club.alice.hand)
    card = club.bob.hand.cards[0]
    await club.bob.press(card, club.bob.hand)
    assert club.bob.hand.buttons[card]["style"] == 3
    await club.bob.press(card, club.bob.hand)
    await club.play_on()
    await check_the_end_of_the_game(club)


async def test_accepting_cuts_deals_and_sends_both_hands(club, stack):
    stack(ALICE, BOB, "5D")
    challenge = await club.alice.type("cribbage", opponent=club.bob)
    assert challenge.live == ["Accept", "Decline", "Withdraw", "How to play"]
    assert (await club.carol.press("How to play")).private
    await club.bob.press("Accept")

    challenge, cut, table = club.public()
    assert not challenge.live
    assert "Alice cuts" in cut.text and "Bob cuts" in cut.text
    assert "Bob's crib" in table.text and "Starter" not in table.text
    assert club.alice.hand.cards == ["2♥", "4♣", "6♦", "6♠", "9♥", "K♠"]
    assert club.bob.hand.cards == ["A♣", "5♥", "6♥", "7♣", "8♦", "Q♦"]


async def test_both_choose_their_throws_at_once_and_change_their_minds(club, stack):
    stack(ALICE, BOB, "5D")
    await club.start()
    alice, bob = club.alice, club.bob
    for player, card in [(alice, "2♥"), (bob, "A♣"), (alice, "K♠"), (alice, "K♠"), (bob, "8♦")]:
        await player.press(card)
    assert not alice.hand.label("Throw")
    await bob.press("Throw A♣ 8♦ to your crib")
    assert (await alice.press("9♥")).label("Throw") == "Throw 2♥ 9♥ to their crib"
    assert (await alice.press("4♣")).label("Throw") == "Throw 4♣ 9♥ to their crib"


async def test_two_quick_taps_both_count_and_a_double_tap_counts_once(club, stack):
    stack(ALICE, BOB, "5D")
    await club.start()
    hand = club.alice.hand
    await club.click_unseen(*((club.alice, hand, card) for card in ("2♥", "2♥", "9♥")))
    assert club.alice.hand.label("Throw") == "Throw 2♥ 9♥ to their crib"


async def test_a_selection_survives_a_restart(club, stack):
    stack(ALICE, BOB, "5D")
    await club.start()
    await club.alice.press("2♥")
    await club.restart()
    assert (await club.alice.press("9♥")).label("Throw") == "Throw 2♥ 9♥ to their crib"


async def test_the_table_calls_every_point_and_the_hands_follow(club, playing):
    assert club.bob.hand.playable == []
    await club.lay("K♠ 5♥ 4♣ 6♥")
    for said in (
        "Deal 1 · Bob's crib · Starter 5♦",
        "K♠ 5♥ 4♣ 6♥ · Count 25",
        "Bob played 5♥: fifteen for 2",
        "Bob played 6♥: a run of three for 3",
        "5 Bob",
        "Alice has 2, Bob has 2",
        "Alice to play",
    ):
        assert said in club.table.text
    assert club.alice.hand.cards == ["4♣", "6♦", "6♠", "K♠"]
    assert club.alice.hand.playable == ["6♦", "6♠"]
    await club.lay("6♦")
    assert "Alice played 6♦: 31 for 2 and a pair for 2" in club.table.text
    assert "Your lead" in club.bob.hand.text


async def test_the_show_lists_every_point_in_order(club, playing):
    await club.lay("K♠ 5♥ 4♣ 6♥ 6♦ Q♦ 6♠ 7♣")
    *_, old_table, show, table = club.public()
    assert not old_table.live and "Bob had last card for 1" in old_table.text
    assert re.findall(r"(\w+'s \w+):\n.* = (\d+)", show.text) == [
        ("Alice's hand", "14"),
        ("Bob's hand", "12"),
        ("Bob's crib", "4"),
    ]
    assert "Fifteens for 6: 5♦ K♠ · 4♣ 5♦ 6♦\n4♣ 5♦ 6♠" in show.text
    assert "Runs for 6: 4♣ 5♦ 6♦ · 4♣ 5♦ 6♠" in show.text
    assert re.findall(r"Alice (\d+) · . Bob (\d+)", show.text) == [
        ("18", "6"),
        ("18", "18"),
        ("18", "22"),
    ]
    assert len(show.pictures) == 1
    assert "Deal 2 · Alice's crib" in table.text
    for player in (club.alice, club.bob):
        [hand] = [seen for seen in player.sees() if seen.private]
        assert hand.id > table.id and len(hand.playable) == 6


async def test_a_card_costs_three_requests(club, playing):
    before = len(club.env.http_requests)
    await club.lay("K♠")
    assert len(club.env.http_requests) - before == 3


async def test_his_heels_needs_no_click(club, stack):
    stack(ALICE, BOB, "JD")
    await club.to_the_play()
    assert "Bob turned up a jack: his heels for 2" in club.table.text


async def test_a_late_accept_leaves_the_challenger_one_click(club):
    await club.alice.type("cribbage", opponent=club.bob)
    await club.wait(3600)
    await club.bob.press("Accept")
    assert club.bob.hand and not club.alice.hand
    assert len((await club.alice.press("My hand")).cards) == 6


async def test_hand_moves_the_table_down_and_replaces_the_old_hand(club, playing):
    old = club.table
    await club.carol.actor.send(club.channel, "chatter")
    hand = await club.alice.type("hand")
    assert [seen.id for seen in club.alice.sees() if seen.private] == [hand.id]
    assert club.public()[-1].id == club.table.id
    assert club.table.text == old.text
    assert old.id not in [seen.id for seen in club.public()]


async def test_resigning_asks_once(club, playing):
    await club.alice.press("Keep playing", await club.alice.type("resign"))
    assert club.table
    await club.alice.press("Resign", await club.alice.type("resign"))
    assert "Bob wins by resignation\n🔴 Alice 0 · 🟦 Bob 0\nAlice resigned" in club.result.text
    assert not club.having("My hand") and not club.alice.hand and not club.bob.hand


@pytest.mark.parametrize("agree", ["Accept", "Rematch"])
async def test_a_rematch_keeps_the_rules_and_the_loser_deals(club, agree):
    await club.quick_win(club.alice, club.bob, length=61, muggins=True, pace="live", rated=False)
    offer = await club.alice.press("Rematch")
    assert offer.pinged == [club.bob.id]
    assert "First to 61 · muggins · unrated · live pace" in offer.text
    assert not club.having("My hand")
    await club.bob.press(agree)
    assert "Bob's crib" in club.table.text
    assert club.alice.hand and club.bob.hand and not club.having("Accept")


async def test_a_command_asks_which_game(club):
    await club.start()
    await club.start(club.alice, club.carol)
    assert sorted((await club.alice.type("hand")).live) == ["Bob", "Carol"]
    assert "Carol 0" in (await club.alice.press("Carol")).text
    await club.alice.press("Resign", await club.alice.press("Bob", await club.alice.type("resign")))
    assert "Bob wins" in club.result.text
    assert "Carol" in club.table.text


async def test_anyone_can_take_an_open_challenge(club):
    challenge = await club.alice.type("cribbage")
    assert "Decline" not in challenge.live
    await club.carol.press("Accept")
    assert "Carol" in club.table.text


@pytest.mark.parametrize(("who", "label"), [("bob", "Decline"), ("alice", "Withdraw")])
async def test_a_challenge_can_be_turned_down(club, who, label):
    await club.alice.type("cribbage", opponent=club.bob)
    await getattr(club, who).press(label)
    [challenge] = club.public()
    assert not challenge.live and re.search("declined|withdrew", challenge.text)
    await club.start()
    assert club.table


async def test_resign_withdraws_a_challenge_that_has_scrolled_away(club):
    await club.alice.type("cribbage", opponent=club.bob)
    await club.alice.press("Withdraw", await club.alice.type("resign"))
    assert "withdrew" in club.public()[0].text


async def test_a_game_can_have_its_own_thread(club, high_scoring):
    await club.start(thread=True, length=61)
    [thread] = club.channel.threads
    assert thread.name == "Cribbage: Alice v Bob"
    assert not club.having("My hand")
    assert sorted(club.public(thread)[0].pinged) == [club.alice.id, club.bob.id]
    for player in (club.alice, club.bob):
        player.channel = thread
        await player.press("My hand")
    await club.play_on()
    await club.alice.press("Rematch")
    await club.bob.press("Accept")
    assert club.having("My hand", thread) and club.bob.hand


async def test_what_others_see_does_not_depend_on_hidden_cards(tmp_path, stack, seeded):
    async def seen_by_others(bobs_cards, name):
        stack(ALICE, bobs_cards, "5D")
        seeded.seed(0)
        async with open_club(tmp_path / name) as club:
            screens = []
            for step in (
                club.start,
                lambda: club.bob.throw(*[c for c in club.bob.hand.cards if c[0] in "A38"]),
                lambda: club.alice.throw("2♥", "9♥"),
                lambda: club.lay("K♠ 5♥"),
                lambda: club.alice.type("hand"),
                lambda: club.wait(150),
                lambda: club.bob.type("resign"),
                lambda: club.bob.press("Resign"),
            ):
                await step()
                screens += [seen.parts for each in (club.alice, club.carol) for seen in each.sees()]
            return re.sub(r"\d{18,}", "id", repr(screens))

    first = await seen_by_others(BOB, "one.db")
    assert "card_5H" in first
    assert first == await seen_by_others("5H TC JC QC 3S 3D", "two.db")


async def test_a_double_tap_on_my_hand_leaves_one_hand(club, playing):
    await club.click_unseen(*[(club.alice, club.table, "My hand")] * 2)
    assert len([seen for seen in club.alice.sees() if seen.private]) == 1


async def test_the_hand_that_answers_after_a_restart_stays_put(club, playing):
    await club.restart()
    assert (await club.alice.type("hand")).id == club.alice.hand.id


async def test_rematch_accepts_only_the_terms_of_the_result_that_was_pressed(club):
    await club.quick_win(club.alice, club.bob, rated=False)
    friendly = club.result
    await club.quick_win(club.alice, club.bob, muggins=True)
    await club.alice.press("Rematch")
    assert "waiting for you" in (await club.bob.press("Rematch", friendly)).text


async def test_rematch_after_rematch_is_not_pestering(club):
    await club.quick_win(club.alice, club.bob)
    for _ in range(12):
        await club.alice.press("Rematch")
        await club.bob.press("Rematch")
        await club.bob.press("Resign", await club.bob.type("resign"))
    assert "13 games to 0" in club.result.text
