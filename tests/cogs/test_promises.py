"""What the first release stored and posted goes on working.

The files in tests/cases were written at commit 6da0f01, and must not change: release_1.json by this
module as it was then, and release_1_club.json by the script beside it. Between them, the tests
here press a button of each of that release's 28 actions.
"""

import json
import re

import pytest

from tests.cogs.release_1 import CASES, OldServer, start_on


@pytest.fixture
async def old(club):
    server = OldServer(club)
    await server.upgrade()
    return server


def posts_with(club, label, *names, channel=None):
    having = club.having(label, channel)
    return [seen for seen in having if all(name in seen.text for name in names)]


async def test_its_commands_keep_their_options_and_its_smallest_database_opens(club):
    case = json.loads((CASES / "release_1.json").read_bytes())
    # SimCord numbers things in order, and the bot's commands came before the server.
    now = [club.guild, club.channel, club.alice, club.bob, club.carol]
    ids = {
        str(1456074443980800066 + at): str(new.id)
        for at, new in zip((0, 3, 4, 5, 6), now, strict=True)
    }
    dump = [
        re.sub(r"\d{19}", lambda old: ids.get(old[0], old[0]), line) for line in case["database"]
    ]
    await start_on(club, dump)

    for name, options in case["commands"].items():
        assert name in club.commands
        for option, choices in options.items():
            assert set(choices) <= set(club.commands[name][option])
    assert case["record"] in (await club.alice.type("stats")).text
    saved = club.moves_saved
    for player, label in ((club.alice, "Verify"), (club.carol, "Accept"), (club.bob, "Throw")):
        posted = await player.type("rules")  # any message will do to carry the old button
        posted.buttons = {label: {"custom_id": case["buttons"][label]}}
        await club.click_unseen((player, posted, label))
    assert any("Verified." in seen.text for seen in club.alice.sees())
    assert club.moves_saved == saved + 2  # a deal and a throw


async def test_posts_still_owed_are_sent_once(club, old):
    for _ in range(2):
        [result] = posts_with(club, "Verify", "Tom", "Una")
        assert "Tom wins" in result.text and not posts_with(club, "My hand", "Tom")
        [table] = posts_with(club, "My hand", "Ray", "Sue")
        assert "Deal 2" in table.text
        [show] = [seen for seen in club.public() if "Ray" in seen.text and seen.pictures]
        assert show.id < table.id
        await club.restart()


async def test_records_and_settings_are_as_they_were(club, old):
    assert "0 wins, 11 losses" in (await club.carol.type("stats")).text
    assert "1516" in (await old.member("Winner A").type("stats")).text
    assert "void" in (await old.member("Vic").type("history")).text
    assert "Vic" not in (await club.alice.type("leaderboard")).text
    # Wes beat a member who was then forgotten, and lost the game that was voided.
    assert "1 win, 0 losses" in (await old.member("Wes").type("stats")).text
    history = (await old.member("Wes").type("history")).text
    assert "Former member" in history and "Zed" not in history
    assert "live" in (await old.member("Mo").type("cribbage-settings")).text.lower()


async def test_how_to_play_and_accept(club, old):
    cy, di, challenge = old.member("Cy"), old.member("Di"), old.message("challenge")
    primer = await di.press("How to play", challenge)
    assert primer.private and primer.text == (await di.type("rules")).text
    await di.press("Accept", challenge)
    assert len(di.hand.cards) == 6 and not old.message("challenge").label("Accept")
    [table] = posts_with(club, "My hand", "Cy", "Di")
    assert len((await cy.press("My hand", table)).cards) == 6


@pytest.mark.parametrize(
    ("name", "label", "word"), [("Di", "Decline", "declined"), ("Cy", "Withdraw", "withdrew")]
)
async def test_decline_and_withdraw(club, old, name, label, word):
    await old.member(name).press(label, old.message("challenge"))
    assert word in old.message("challenge").text and not club.having("Accept")


async def test_my_hand_pick_and_throw_lead_to_the_end_of_the_game(club, old):
    ed, flo, saved = old.member("Ed"), old.member("Flo"), club.moves_saved
    six = old.message("six cards")
    await ed.press(six.cards[0], six)
    picked = await ed.press(six.cards[1], ed.hand)
    assert all(card in picked.label("Throw") for card in six.cards[:2])
    assert (await ed.press("My hand", old.message("discard table"))).cards == six.cards

    two = old.message("two picked")
    kept = await flo.press(two.label("Throw"), two)
    assert kept.cards == two.cards[2:] and club.moves_saved == saved + 1
    await club.play_on(ed, flo)
    [result] = posts_with(club, "Verify", "Ed", "Flo")
    assert "61–" in result.text
    assert "Verified" in (await ed.press("Verify", result)).text


async def test_lay_fetch_and_hint(club, old):
    leader, waiter, saved = old.member("leader"), old.member("waiter"), club.moves_saved
    lead = old.message("lead")
    await leader.press(lead.cards[0], lead)
    [table] = posts_with(club, "My hand", "Gus", "Hal")
    assert lead.cards[0] in table.text and club.moves_saved == saved + 1

    practice = old.message("practice")
    hinted = await waiter.press("Hint", practice)
    assert re.search(r"💡 Throw (\S+) (\S+):", hinted.text) and hinted.cards == practice.cards

    which = old.message("which hand")
    await waiter.press(which.label("Gus") or which.label("Hal"), which)
    assert len(waiter.hand.playable) == 4 and lead.cards[0] in waiter.hand.text
    [moved] = posts_with(club, "My hand", "Gus", "Hal")
    assert moved.id > table.id


async def test_practice_is_played_out(club, old):
    waiter, practice = old.member("waiter"), old.message("practice")
    await waiter.press(practice.cards[0], practice)
    await waiter.press(practice.cards[1], old.message("practice"))
    ready = old.message("practice")
    await waiter.press(ready.label("Throw"), ready)
    await club.play_on(waiter)
    assert "61–" in club.result.text and "Easy" in club.result.text


async def test_count_and_its_form(club, old):
    counter, saved = old.member("counter"), club.moves_saved
    await counter.press("Count", old.message("muggins"))
    assert counter.last.modal
    await old.submit_count(counter, "3")
    [table] = posts_with(club, "My hand", "Ida", "Jo")
    assert "claimed 3" in table.text and club.moves_saved == saved + 1


async def test_a_game_stays_in_its_thread(club, old):
    players = [old.member("Pat"), old.member("Quin")]
    for player in players:
        player.channel = old.thread
        await player.press("My hand", old.message("thread table"))
    for player in players:
        await club.move(player)
    [table] = club.having("My hand", old.thread)
    assert "Starter" in table.text and not posts_with(club, "My hand", "Pat")


async def test_take_my_turn_and_claim_the_win(club, old):
    assert (await old.member("late").press("Take my turn", old.message("reminder"))).playable
    await old.member("claimant").press("Claim the win", old.message("claim offer"))
    [result] = posts_with(club, "Verify", "Lou", "Kim")
    assert "ran out of time" in result.text
    assert not club.having("Take my turn") and not club.having("Claim the win")


async def test_which_game_to_resign_and_never_mind(club, old):
    waiter, which = old.member("waiter"), old.message("which to resign")
    saved, prompt = club.moves_saved, old.message("resign prompt")
    asked = await waiter.press(which.label("Gus") or which.label("Hal"), which)
    assert asked.private and "Resign" in asked.live
    assert not (await waiter.press("Keep playing", prompt)).live
    assert club.moves_saved == saved and posts_with(club, "My hand", "Gus", "Hal")


async def test_resign(club, old):
    await old.member("waiter").press("Resign", old.message("resign prompt"))
    [result] = posts_with(club, "Verify", "Gus", "Hal")
    assert "resigned" in result.text
    assert "1 win, 0 losses" in (await old.member("leader").type("stats")).text


async def test_verify_review_and_rematch(club, old):
    result = old.message("result")
    assert "Verified" in (await club.carol.press("Verify", result)).text
    review = await club.alice.press("Review", result)
    assert review.private and "Bob" in review.text and review.pictures
    await club.alice.press("Rematch", result)
    await club.bob.press("Accept")
    assert posts_with(club, "My hand", "Alice", "Bob") and len(club.bob.hand.cards) == 6


async def test_share_and_read_on(club, old):
    await club.carol.press("Share", old.message("count"))
    count = club.public()[-1]
    assert not count.private and "29" in count.text
    await club.carol.press("Share", old.message("discard"))
    discard = club.public()[-1]
    assert not discard.private and "your crib" in discard.text and "Q♦" in discard.text
    page = await club.carol.choose("nobs", old.message("rules"))
    assert page.text == (await club.carol.type("rules", topic="nobs")).text


async def test_pages_of_the_leaderboard_and_of_history(club, old):
    board = await club.carol.press("Next", old.message("leaderboard"))
    assert "Previous" in board.live and "Next" not in board.live and "wins" in board.text
    history = old.message("history")
    [menu] = [part for part in history.parts if "options" in part]
    opened = await club.carol.choose(menu["options"][0]["value"], history)
    assert "Winner K" in opened.text and "Download" in opened.live
    older = await club.carol.press("Older", history)
    assert re.findall(r"Winner \w", older.text) == ["Winner A"]


async def test_void_and_forget_me(club, old):
    manager = old.member("Mo")
    assert "Void" in (await manager.press("Void", old.message("past game"))).live
    assert "void" not in (await club.alice.type("history")).text
    await manager.press("Void", old.message("void prompt"))
    assert "void" in (await club.alice.type("history")).text

    await club.carol.press("Forget me", old.message("forget prompt"))
    history = (await old.member("Winner A").type("history")).text
    assert "Former member" in history and "Carol" not in history
