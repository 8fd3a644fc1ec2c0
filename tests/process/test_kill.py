"""kill -9, at the worst moments and at any."""

import asyncio
import random

import pytest

from tests.process.rig import says


async def play_until_killed(rig):
    await rig.play(lambda: not rig.bot.running)


async def test_a_move_that_was_saved_but_never_sent_reaches_the_table(rig):
    await rig.reach_the_play()
    before = await rig.saved()
    rig.kill_at(lambda call: True)
    await play_until_killed(rig)
    assert (await rig.saved()).logged == before.logged + 1
    assert not await rig.shows_saved_game()

    await rig.restart()
    await rig.catches_up()
    # The hand still offers the card that was played, so its owner taps again.
    await rig.finish()


@pytest.mark.parametrize("delivered", [False, True], ids=["lost", "posted but not recorded"])
async def test_the_result_is_posted_once(rig, delivered):
    rig.kill_at(lambda call: call.route == "post" and "🏆" in says(call), delivered=delivered)
    await play_until_killed(rig)
    assert (await rig.saved()).state.won
    assert bool(rig.match.result) == delivered

    await rig.restart()
    await rig.catches_up()
    await rig.finish()


async def test_a_game_survives_kills_at_random_moments(rig):
    chance = random.Random(3)
    for _ in range(4):
        await rig.play_clicks(chance.randrange(2, 12))
        rig.match.act()
        await asyncio.sleep(chance.uniform(0, 0.005))  # about as long as a move takes
        await rig.restart()
    await rig.finish()
