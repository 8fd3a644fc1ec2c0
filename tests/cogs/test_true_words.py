"""Cases in which a game's messages must say what is so. test_true_games.py tries random ones."""

import re

import pytest

from bot.model.pace import DAY, HOUR, MINUTE
from bot.render.words import duration, literal

ALICE = "4C 6D 6S KS 2H 9H"
BOB = "5H 6H 7C QD AC 8D"


async def lobby_of(club, size, *guests, computers=0, **options):
    lobby = await club.alice.type("cribbage", players=size, **options)
    for guest in guests:
        await guest.press("Join", lobby)
    for _ in range(computers):
        await club.alice.press("Add computer", lobby)
    return lobby


async def between_games(club, **options):
    await club.start(best_of=3, **options)
    await club.bob.resign()


async def test_resigning_says_whether_it_would_lose_the_match(club):
    await between_games(club)
    await club.alice.press("Ready")
    await club.bob.press("Ready")
    assert "The match would go on" in (await club.alice.type("resign")).text
    question = await club.bob.type("resign")
    assert "Alice would win the match" in question.text
    await club.bob.press("Resign", question)
    assert "Alice wins the match" in club.result.text


async def test_a_resignation_that_has_come_to_end_the_game_is_asked_again(club):
    await lobby_of(club, 3, club.bob, club.carol)
    question = await club.bob.type("resign")
    assert "The computer would take your seat" in question.text
    await club.carol.resign()
    again = await club.bob.press("Resign", question)
    assert "The game would end" in again.text and "computer" not in again.text and club.table
    await club.bob.press("Resign", again)
    assert "Alice wins" in club.result.text


async def test_resign_names_a_game_that_has_not_begun(club):
    await club.alice.type("cribbage", opponent=club.bob)
    answer = await club.bob.type("resign")
    assert "hasn't begun" in answer.text and answer.live == ["Accept", "Decline"]


async def test_the_last_person_at_a_table_is_not_threatened(club):
    await lobby_of(club, 3, club.bob, computers=1, pace="live")
    await club.wait(2 * MINUTE)
    assert "Bob can give your seat" in club.having("Take my turn")[0].text
    await club.bob.resign()
    [reminder] = club.having("Take my turn")
    assert "against Bob's stand-in and Medium bot." in reminder.text
    assert "You have" not in reminder.text and "computer" not in reminder.text
    assert "The computer plays for Bob" in club.table.text


async def test_a_claim_that_would_end_a_game_for_three_says_so(club):
    await lobby_of(club, 3, club.bob, club.carol, pace="live")
    await club.move(club.alice)
    await club.wait(2 * MINUTE)
    await club.wait(8 * MINUTE)
    [offer] = club.having("Claim the time-out")
    assert "the game is yours" in offer.text and "computer" not in offer.text
    assert "The win is yours" in (await club.alice.press("Claim the time-out")).text


async def test_someone_who_left_is_not_placed_for_the_computers_play(club, stack):
    stack("4C 4D 5C 5D 6C 6D 4H 4S", "5H 6H 6S TC TD TH TS", "5S")
    await lobby_of(club, 3, club.bob, club.carol, length=61)
    await club.bob.resign()
    await club.play_on(club.alice, club.carol)
    assert "Bob's stand-in" in club.result.text
    assert not re.search(r"Bob (is|and|third|share|wins)", club.result.text)


async def test_computers_keep_their_letters_when_names_are_cut(club):
    await club.alice.type("practice", players=3)
    await club.alice.type("practice")
    labels = (await club.alice.type("hand")).live
    assert sorted(labels) == ["Medium bot", "Medium…X, Medium…Y"]


async def test_two_players_may_sit_in_each_others_lobbies(club):
    await lobby_of(club, 3, club.bob)
    second = await club.bob.type("cribbage", players=3)
    assert "Seat 2: Alice" in (await club.alice.press("Join", second)).text
    again = await club.alice.type("cribbage", players=3, opponent=club.bob)
    assert "already have a seat at a table with the same players" in again.text


@pytest.mark.parametrize("ending", ["withdrew the table", "lapsed"])
async def test_those_seated_are_told_where_they_play_that_a_lobby_is_off(club, ending):
    await club.carol.type("preferences", hand="dm")
    await lobby_of(club, 4, club.bob, club.carol)
    if ending == "lapsed":
        await club.wait(DAY)
    else:
        await club.alice.press("Withdraw")
    in_channel, by_dm = club.public()[-1], club.carol.dm.sees()[-1]
    assert in_channel.pinged == [club.alice.id] * (ending == "lapsed") + [club.bob.id]
    assert by_dm.pinged == [club.carol.id]
    assert ending in in_channel.lock_screen and ending in by_dm.lock_screen


async def test_a_lobby_that_is_posted_again_gives_the_time_that_it_has_left(club):
    await club.carol.type("preferences", hand="dm")
    lobby = await lobby_of(club, 4, club.carol)
    await club.wait(20 * HOUR)
    await club.carol.dm.press("Leave", await club.carol.dm.type("resign"))
    [again] = club.having("Join")
    lapses_at = int(re.search(r"lapses <t:(\d+):R>", again.text)[1])
    assert lapses_at == pytest.approx(lobby.message.created_at.timestamp() + DAY, abs=5)


@pytest.mark.parametrize("restart", [False, True])
async def test_refresh_after_a_long_wait_brings_the_hand_under_the_new_table(club, stack, restart):
    stack(ALICE, BOB, "5D")
    await club.start()
    await club.alice.throw("2♥", "9♥")
    await club.bob.throw("A♣", "8♦")
    await club.lay("K♠ 5♥ 4♣ 6♥ 6♦")
    if restart:
        await club.restart()
    else:
        await club.wait(20 * MINUTE)
    await club.lay("Q♦")
    await club.alice.press("Refresh")
    *_, table, hand = club.alice.sees()
    assert table.id == club.table.id and "Deal 2" in hand.text and len(hand.playable) == 6
    assert sum(bool(seen.cards) for seen in club.alice.sees()) == 1


async def test_a_hand_that_is_under_its_table_stays_there_after_a_restart(club):
    await club.start()
    await club.restart()
    hand = club.alice.hand
    await club.alice.press(hand.cards[0], hand)
    assert club.alice.hand.id == hand.id


@pytest.mark.parametrize("label", ["Accept", "Ready", "Resign", "Withdraw"])
async def test_a_private_button_that_is_too_late_goes(club, label):
    if label == "Ready":
        await between_games(club)
        prompt = await club.bob.type("hand")
        await club.alice.press("Concede", await club.alice.type("resign"))
    elif label == "Resign":
        await club.start()
        prompt = await club.bob.type("resign")
        await club.alice.resign()
    elif label == "Accept":
        await club.alice.type("cribbage", opponent=club.bob)
        prompt = await club.bob.type("cribbage", opponent=club.alice)
        await club.alice.press("Withdraw")
    else:
        await club.bob.type("cribbage")
        prompt = await club.bob.type("resign")
        await club.alice.press("Accept")
    answer = await club.bob.press(label, prompt)
    assert prompt.private and answer.id == prompt.id and label not in answer.live


async def test_a_late_button_tells_a_player_that_they_are_in_the_game(club):
    await lobby_of(club, 3, club.bob)
    question = await club.bob.type("resign")
    await club.carol.press("Join")
    answer = await club.bob.press("Leave", question)
    assert "you're in it" in answer.text and answer.live == ["My hand"]


async def test_a_double_tap_still_says_what_the_first_did(club):
    await club.start(best_of=3)
    for label, done in (("Resign", "You have left that game"), ("Concede", "You have conceded")):
        question = await club.bob.type("resign")
        await club.bob.press(label, question)
        await club.click_unseen((club.bob, question, label))
        assert any(done in seen.text for seen in club.bob.sees())


async def test_the_computers_cards_are_not_put_down_to_the_player_who_left(club, stack):
    stack("KC KD QC QD 2C", "5C 5D 5H 5S 3C 9C 9D 8C 8D 4C", "7H", dealer=2)
    await lobby_of(club, 3, club.bob, club.carol)
    await club.alice.throw("2♣")
    await club.bob.throw("3♣")
    await club.carol.throw("4♣")
    await club.alice.press("K♣")
    await club.bob.resign()
    for seen in (club.table, club.carol.hand):
        assert "Bob's stand-in played 5" in seen.text
    assert "played" not in (await club.bob.press("My hand")).text


async def test_a_card_played_before_leaving_stays_the_players_own(club, stack):
    stack("KC KD QC QD 2C", "5C 5D 5H 5S 3C 9C 9D 8C 8D 4C", "7H", dealer=2)
    await lobby_of(club, 3, club.bob, club.carol)
    for player, card in ((club.alice, "2♣"), (club.bob, "3♣"), (club.carol, "4♣")):
        await player.throw(card)
    await club.alice.press("K♣")
    await club.bob.press("5♣")
    await club.bob.resign()
    assert "Bob played 5♣" in club.table.text and "Bob played 5♣" in club.carol.hand.text


async def test_long_names_that_start_alike_stay_apart(club):
    anna, dina = club.join("CribbageQueen_Anna"), club.join("CribbageQueen_Dina")
    await lobby_of(club, 3, anna, dina)
    await club.move(club.alice)
    assert "Waiting for CribbageQue…An and CribbageQue…Di" in club.alice.hand.text


async def test_a_player_who_has_a_seat_is_not_offered_one(club):
    await lobby_of(club, 4, club.bob)
    assert (await club.bob.type("hand")).live == ["Leave"]


async def test_the_crib_and_the_score_are_below_a_long_recap(club):
    players = [club.join(name * 32) for name in "WXYZ"]
    await players[0].type("cribbage", players=4)
    for player in players[1:]:
        await player.press("Join")
    await club.play_deal(*players)
    heading, *scores, prompt = players[0].hand.text.splitlines()[-4:]
    assert re.fullmatch(r"Deal 2 · .* crib", heading) and prompt.startswith("Your throw")
    assert all(re.fullmatch(r". .{1,14} & .{1,14} \d+", line) for line in scores)


async def test_a_call_by_dm_starts_with_the_opponent_and_the_score(club, stack):
    stack(ALICE, BOB, "5D")
    await club.alice.type("preferences", hand="dm")
    await club.start()
    await club.alice.dm.throw("2♥", "9♥")
    await club.bob.throw("A♣", "8♦")
    await club.alice.dm.press("K♠")
    await club.wait(2 * MINUTE)
    await club.bob.press("5♥")
    first_line = club.alice.dm.hand.lock_screen.splitlines()[0]
    assert first_line == "Your play against Bob · 🔴 You 0 · 🟦 Bob 2"


async def test_a_move_by_dm_is_followed_once_by_the_other_games_that_wait(club):
    alice = club.alice.dm
    await alice.type("preferences", hand="dm")
    await between_games(club)
    dave = club.join("Dave")
    await club.start(club.alice, club.carol)
    await club.start(club.alice, dave)
    await club.move(alice)
    await club.move(dave)
    await club.move(dave)
    await alice.press(alice.hand.playable[0], alice.hand)
    [also] = [seen for seen in alice.sees() if seen.text.startswith("Also waiting")]
    assert also.private and sorted(also.live) == ["Carol", "Ready: Bob (match)"]
    assert "against Carol" in (await alice.press("Carol", also)).text
    assert "You're ready" in (await alice.press("Ready: Bob (match)", also)).text


async def test_a_late_player_cannot_ping_their_opponent_again_and_again(club):
    leader, _ = await club.to_the_play(pace="live")
    await club.wait(2 * MINUTE)
    await club.wait(8 * MINUTE)
    [offer] = club.having("Claim the win")
    await leader.type("hand")
    await club.wait(MINUTE)
    assert [seen.id for seen in club.having("Claim the win")] == [offer.id]


@pytest.mark.parametrize(
    ("seconds", "words"),
    [
        (36 * HOUR, "1 day and 12 hours"),
        (90, "1 minute and 30 seconds"),
        (58 * MINUTE, "1 hour"),
        (50 * MINUTE, "50 minutes"),
        (3 * DAY - 2 * MINUTE, "3 days"),
        (0.2, "1 second"),
    ],
)
def test_a_length_of_time_is_not_rounded_far(seconds, words):
    assert duration(seconds) == words


def test_a_name_neither_starts_a_list_nor_loses_its_gaps():
    assert [literal(name) for name in ("1. Bob", "Mary\nAnn")] == ["1\\. Bob", "Mary Ann"]
