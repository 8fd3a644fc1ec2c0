"""Three players, and four as partners."""

import re

import pytest

from bot.model.pace import MINUTE
from engine.record import read_record, verify


@pytest.fixture
def family(club):
    return [club.alice, club.bob, club.carol, club.join("Dave")]


async def sit_down(club, players, **options):
    await players[0].type("cribbage", players=len(players), **options)
    for player in players[1:]:
        await player.press("Join")


def seats(lobby):
    return re.findall(r"Seat \d: (.*)", lobby.text)


async def test_a_lobby_shows_who_sits_where_and_starts_when_full(club, family):
    alice, bob, carol, dave = family
    lobby = await alice.type("cribbage", opponent=bob, players=4)
    assert lobby.pinged == [bob.id]
    assert lobby.live[:5] == ["Join", "Join as partner", "Leave", "Add computer", "Withdraw"]
    assert seats(await dave.press("Join as partner")) == [
        "Alice",
        "Bob (seat kept)",
        "Dave",
        "*open*",
    ]
    assert "partner's seat is taken" in (await carol.press("Join as partner")).text
    assert "opened this table" in (await dave.press("Add computer")).text
    await carol.press("Join")
    assert "kept for someone" in (await club.join("Eve").press("Join")).text
    assert seats(await carol.press("Leave"))[3] == "*open*"
    await club.restart()
    await alice.press("Add computer")
    await bob.press("Join")
    assert "Alice & Dave" in club.table.text and "Bob & Medium bot" in club.table.text
    assert len(alice.hand.cards) == len(bob.hand.cards) == 5 and not carol.hand
    assert "Hint" not in alice.hand.buttons and not club.having("Join")


async def test_whoever_left_a_seat_never_gets_its_cards(club):
    await club.alice.type("cribbage", players=3)
    await club.bob.press("Join")
    await club.bob.press("Leave")
    await club.alice.press("Add computer")
    await club.carol.press("Join")
    assert club.carol.hand and not club.bob.hand


async def test_a_race_for_the_last_seat(club, family):
    lobby = await club.alice.type("cribbage", players=3)
    await club.bob.press("Join")
    await club.click_unseen(*((player, lobby, "Join") for player in family[2:]))
    [late] = [player for player in family[2:] if not player.hand]
    assert sum(seen.private and "table is full" in seen.text for seen in late.sees()) == 1


@pytest.mark.parametrize("size", [3, 4])
async def test_a_whole_game_with_a_dm_a_restart_and_a_leaver(club, family, size):
    await club.bob.type("preferences", hand="dm")
    await sit_down(club, family[:size], length=61)
    players = [club.alice, club.bob.dm, *family[2:size]]
    assert "All to throw one to the crib" in club.table.text
    for player in players:
        await club.move(player)
    assert re.search(r"\w+ to play, then \w+", club.table.text)
    await club.play_deal(*players)
    show = club.public()[-2]
    assert show.text.count(" = ") == size + 1 and show.pictures

    await club.restart()
    await club.carol.press("Resign", await club.carol.type("resign"))
    assert "The computer plays for Carol" in club.table.text
    assert "You have left" in (await club.carol.press("My hand")).text
    assert "no game" in (await club.carol.type("hand")).text
    players.remove(club.carol)
    await club.play_on(*players)

    scores = re.search(r"wins? ([\d–]+)", club.result.text)[1].split("–")
    assert scores[0] == "61" and len(scores) == (3 if size == 3 else 2)
    assert "Carol resigned" in club.result.text
    file = (await club.alice.press("Verify")).message.attachments[0]
    assert sorted(verify(read_record(await file.read())).scores) == sorted(map(int, scores))
    assert "decisions" in (await club.alice.press("Review")).text

    lobby = await club.carol.press("Rematch")
    assert [name.split()[0] for name in seats(lobby)] == ["Alice", "Bob", "Carol", "Dave"][:size]
    await club.alice.press("Rematch")
    for player in (club.bob, *family[3:size]):
        await player.press("Join")
    assert "Deal 1" in club.table.text and "cuts" in club.public()[-2].text


async def test_each_late_player_is_reminded_and_can_be_timed_out(club, family):
    await sit_down(club, family, pace="live")
    await club.move(club.alice)
    await club.move(club.bob)
    await club.wait(2 * MINUTE)
    assert [seen.pinged for seen in club.having("Take my turn")] == [[p.id] for p in family[2:]]
    await club.wait(8 * MINUTE)
    [offer] = club.having("Claim the time-out")
    assert offer.pinged == [club.alice.id, club.bob.id] and "Carol and Dave have" in offer.text
    assert "your move" in (await club.carol.press("Claim the time-out")).text
    await club.bob.press("Claim the time-out")
    assert "Starter" in club.table.text and club.table.text.count("The computer plays for") == 2
    await club.bob.press("Resign", await club.bob.type("resign"))
    assert "Alice & Carol's stand-in win by resignation" in club.result.text


async def test_forgetting_leaves_the_game_to_the_rest(club, family):
    await sit_down(club, family[:3], thread=True)
    await club.bob.press("Forget me", await club.bob.type("forget-me"))
    [table] = club.having("My hand", club.channel.threads[0])
    assert "The computer plays for Former member" in table.text and "Bob" not in table.text


async def test_practice_fills_the_other_seats(club):
    await club.alice.type("practice", players=4, level="easy")
    assert "Alice & Easy bot Y" in club.table.text
    assert "💡 Throw" in (await club.alice.press("Hint")).text
    await club.play_deal(club.alice)
    await club.alice.press("Resign", await club.alice.type("resign"))
    assert "Easy bot X & Easy bot Z win" in club.result.text


async def test_options_that_do_not_apply(club):
    for option, reason in (("muggins", "Muggins"), ("rated", "Ratings"), ("best_of", "A match")):
        asked = {option: 3 if option == "best_of" else True}
        answer = await club.alice.type("cribbage", players=3, **asked)
        assert answer.private and answer.text.startswith(reason)
    await club.join("Mo", manager=True).type("cribbage-settings", muggins=True)
    assert "First to 121 · unrated" in (await club.alice.type("cribbage", players=3)).text


async def test_the_longest_show_is_one_message(club, stack):
    players = [club.join(sign * 32) for sign in "*@_𝕎"]
    stack("7C 7D 8C 8D AC 7H 7S 8H 8S AD", "4C 4D 5C 5D AH 4H 4S 5H 5S AS", "6H")
    await sit_down(club, players)
    for player in players:
        await player.throw(player.hand.cards[0])
    await club.play_deal(*players)
    [show] = [seen for seen in club.public() if seen.text.startswith("The show")]
    assert show.text.count(" = ") == 5 and show.text.count("Runs for 12") == 4 and show.pictures
