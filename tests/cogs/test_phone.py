"""What reaches a locked phone. The fixture also holds every other post to silence."""

from bot.model.pace import MINUTE

ALICE = "4C 6D 6S KS 2H 9H"
BOB = "5H 6H 7C QD AC 8D"


def on_lock_screen(seen, *said):
    return not seen.silent and all(each in seen.lock_screen for each in said)


async def test_a_challenge_and_a_start_say_who_and_what_to_press(club):
    challenge = await club.alice.type("cribbage", opponent=club.bob)
    assert on_lock_screen(challenge, "Alice challenges you", "lapses in 1 day")
    await club.bob.press("Accept")
    _, start, table = club.public()
    assert on_lock_screen(start, "Bob accepts", "Press My hand") and table.silent
    assert (await club.carol.type("cribbage")).silent


async def test_a_reminder_and_a_claim_offer_say_it_all(club, stack):
    stack(ALICE, BOB, "5D")
    await club.start(pace="live")
    await club.alice.throw("2♥", "9♥")
    await club.bob.throw("A♣", "8♦")
    await club.lay("K♠ 5♥")
    await club.wait(2 * MINUTE)
    [reminder] = club.having("Take my turn")
    assert on_lock_screen(
        reminder,
        "your move against Bob",
        "Bob played 5♥: fifteen for 2\nK♠ 5♥ · Count 15",
        "Alice 0 · 🟦 Bob 2",
        "You have 8 minutes, then Bob can claim the win",
    )
    await club.wait(8 * MINUTE)
    [offer] = club.having("Claim the win")
    assert on_lock_screen(offer, "Alice has run out of time", "Bob 2", "they can still move")


async def test_only_a_player_who_is_away_is_told_that_the_game_has_ended(club):
    await club.start()
    await club.wait(2 * MINUTE)
    await club.alice.press("Resign", await club.alice.type("resign"))
    call, result = club.public()[-2:]
    assert call.pinged == [club.bob.id] and result.id == club.result.id
    assert on_lock_screen(call, "your game is over", "Bob wins by resignation")

    await club.quick_win(club.alice, club.bob)
    assert sum("your game is over" in seen.text for seen in club.public()) == 1
