"""Players who count for themselves."""

import pytest

from bot.model.pace import MINUTE


@pytest.fixture(autouse=True)
async def counting(club, stack):
    """Alice holds 14 and has pegged 4. Bob holds 12, with 4 in the crib, and has pegged 6."""
    stack("4C 6D 6S KS 2H 9H", "5H 6H 7C QD AC 8D", "5D")
    await club.by_hand()
    await club.start(muggins=True, length=61, pace="live")
    await club.alice.throw("2♥", "9♥")
    await club.bob.throw("A♣", "8♦")
    await club.lay("K♠ 5♥ 4♣ 6♥ 6♦ Q♦ 6♠ 7♣")


async def test_the_total_is_hidden_until_it_is_claimed(club):
    assert "Alice's hand:\n4♣ 6♦ 6♠ K♠ + 5♦ = ?" in club.table.text
    assert not any("14" in seen.text for seen in club.alice.sees()[2:])
    assert "Count" not in club.bob.hand.live
    assert "holding those cards" in (await club.alice.type("count", cards="4 6 6 k 5")).text


async def test_the_opponent_pegs_what_is_missed_or_overclaimed(club):
    await club.alice.declare("10")
    assert "Alice claimed 10. Muggins! Bob pegged 4." in club.table.text
    assert "You pegged 4." in club.bob.hand.text
    await club.restart()
    await club.bob.press("My hand")
    await club.bob.declare(" 12 ")
    await club.bob.declare("7")
    show = club.public()[-2]
    assert "Bob claimed 7. Muggins! Alice pegged 3." in show.text
    assert show.text.endswith("Alice 17 · 🟦 Bob 26")


@pytest.mark.parametrize("typed", ["30", "-1", "twelve?", "1.5", "²", "1 2"])
async def test_a_claim_that_is_not_a_count_is_asked_for_again(club, typed):
    saved = club.moves_saved
    answer = await club.alice.declare(typed)
    assert answer.private and "from 0 to 29" in answer.text and "Count" in answer.live
    assert club.moves_saved == saved


async def test_the_clock_runs_on_a_count(club):
    await club.wait(2 * MINUTE)
    await club.wait(8 * MINUTE)
    await club.bob.press("Claim the win")
    assert "Bob wins on time\n🔴 Alice 4 · 🟦 Bob 6" in club.result.text


async def test_muggins_can_win_the_game(club):
    await club.alice.declare("14")
    await club.bob.declare("29")
    await club.bob.declare("29")
    assert "60 Alice" in club.table.text
    await club.play_on()
    assert "Alice wins 61–" in club.result.text
