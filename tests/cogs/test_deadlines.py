"""Players who wander off."""

import time
from datetime import timedelta
from types import SimpleNamespace

import pytest

from bot.games import steady_clock
from bot.model.pace import DAY, HOUR, MINUTE


def stepped(seconds):
    """The machine's clocks, after its time of day has jumped."""
    return SimpleNamespace(time=lambda: time.time() + seconds, perf_counter=time.perf_counter)


async def test_the_sweep_runs_by_itself(club):
    leader, _ = await club.to_the_play()
    await club.env.advance_time(2 * MINUTE + 16)
    [reminder] = club.having("Take my turn")
    assert reminder.pinged == [leader.id]


@pytest.mark.parametrize(("pace", "left"), [("live", "8 minutes"), ("relaxed", "3 days")])
async def test_a_reminder_says_how_long_and_goes_with_the_move(club, pace, left):
    leader, _ = await club.to_the_play(pace=pace)
    await club.wait(2 * MINUTE - 1)
    assert not club.having("Take my turn")
    await club.wait(1)
    [reminder] = club.having("Take my turn")
    assert reminder.pinged == [leader.id] and f"You have {left}" in reminder.text
    assert (await leader.press("Take my turn")).playable
    await club.move(leader)
    assert reminder.id not in [seen.id for seen in club.public()]


async def test_the_second_reminder_replaces_the_first(club):
    await club.to_the_play()
    await club.wait(2 * MINUTE)
    await club.wait(2 * DAY)
    [reminder] = club.having("Take my turn")
    assert "You have 1 day" in reminder.text


async def test_the_win_is_claimed_when_time_is_up(club):
    leader, waiter = await club.to_the_play(pace="live")
    await club.wait(2 * MINUTE)
    await club.wait(8 * MINUTE - 1)
    assert not club.having("Claim the win")
    await club.wait(1)
    [offer] = club.having("Claim the win")
    assert offer.pinged == [waiter.id]
    assert "your move" in (await leader.press("Claim the win")).text
    assert "isn't your game" in (await club.carol.press("Claim the win")).text
    await waiter.press("Claim the win")
    assert "ran out of time" in club.result.text
    assert [seen.id for seen in club.public() if seen.live] == [club.result.id]


async def test_a_late_move_takes_the_offer_away(club):
    leader, waiter = await club.to_the_play(pace="live")
    await club.wait(2 * MINUTE)
    await club.wait(8 * MINUTE)
    [offer] = club.having("Claim the win")
    await club.move(leader)
    await club.click_unseen((waiter, offer, "Claim the win"))
    assert club.table and not club.having("Claim the win")


async def test_nobody_claims_while_both_owe_a_throw(club):
    await club.start(pace="live")
    await club.wait(2 * MINUTE)
    await club.wait(10 * MINUTE)
    assert len(club.having("Take my turn")) == 2 and not club.having("Claim the win")
    await club.move(club.alice)
    await club.wait(1)
    assert club.having("Claim the win")[0].pinged == [club.alice.id]


async def test_nobody_claims_before_the_reminder_is_delivered(club):
    await club.to_the_play(pace="live")
    await club.permit(send_messages=False)
    await club.wait(2 * MINUTE)
    await club.wait(20 * MINUTE)
    await club.permit(send_messages=True)
    await club.wait(MINUTE)
    assert "You have 2 minutes" in club.having("Take my turn")[0].text
    assert not club.having("Claim the win")
    await club.wait(MINUTE)
    assert club.having("Claim the win")


async def test_time_when_the_bot_was_down_is_charged_to_nobody(club):
    await club.to_the_play(pace="live")
    await club.wait(2 * MINUTE)
    await club.restart(down_for=5 * HOUR)
    await club.wait(7 * MINUTE)
    assert not club.having("Claim the win")
    await club.wait(MINUTE)
    assert club.having("Claim the win")


async def test_nor_is_time_when_it_was_disconnected(club):
    await club.to_the_play(pace="live")
    await club.wait(2 * MINUTE)
    await club.dispatch("disconnect")
    await club.wait(HOUR)
    await club.dispatch("resumed")
    await club.wait(7 * MINUTE)
    assert not club.having("Claim the win")
    await club.wait(MINUTE)
    assert club.having("Claim the win")


@pytest.mark.parametrize(("pace", "life"), [("live", 15 * MINUTE), ("relaxed", DAY)])
async def test_a_challenge_lapses(club, pace, life):
    challenge = await club.alice.type("cribbage", opponent=club.bob, pace=pace)
    await club.wait(life - 1)
    assert club.having("Accept")
    await club.wait(1)
    assert "lapsed" in club.public()[0].text and not club.having("Accept")
    await club.click_unseen((club.bob, challenge, "Accept"))
    assert "has lapsed" in club.bob.sees()[-1].text


async def test_a_forgotten_game_is_called_off(club):
    await club.to_the_play()
    await club.wait(14 * DAY)
    assert "called off, with no result" in club.public()[-1].text
    assert not any(seen.live for seen in club.public())
    assert "No finished games" in (await club.alice.type("stats")).text


async def test_a_game_picked_up_three_days_later(club, high_scoring):
    leader, waiter = await club.to_the_play(length=61)
    old = club.table
    await club.wait(3 * DAY)
    await club.move(leader)
    assert club.table.id > old.id
    await waiter.press("My hand")
    await club.play_on()
    assert "wins 61–" in club.result.text


async def test_practice_has_no_clock(club):
    await club.alice.type("practice")
    await club.wait(2 * MINUTE)
    await club.wait(4 * DAY)
    assert not club.having("Take my turn") and not club.having("Claim the win")


async def test_a_machine_that_slept_charges_nobody(club, monkeypatch):
    await club.to_the_play(pace="live")
    await club.wait(2 * MINUTE)
    monkeypatch.setattr(steady_clock, "time", stepped(8 * HOUR))
    await club.wait(8 * HOUR)
    assert not club.having("Claim the win")
    await club.wait(8 * MINUTE)
    assert club.having("Claim the win")


async def test_hand_brings_back_a_deleted_offer_of_the_win(club):
    _, waiter = await club.to_the_play(pace="live")
    await club.wait(2 * MINUTE)
    await club.wait(8 * MINUTE)
    club.env.backend.delete_message(club.channel.id, club.having("Claim the win")[0].id)
    await waiter.type("hand")
    await club.wait(15)
    await waiter.press("Claim the win")
    assert "on time" in club.result.text


@pytest.mark.parametrize("step", [-3 * DAY, 3 * DAY])
async def test_a_step_of_the_clock_moves_no_deadline_and_neither_stalls_nor_races_the_sweep(
    club, monkeypatch, step
):
    await club.start(club.carol, club.join("Dave"), pace="live")
    sweeps = []

    async def count():
        sweeps.append(None)

    club.env.bot.services.sweep_jobs.append(count)
    monkeypatch.setattr(steady_clock, "time", stepped(step))
    club.env.backend.clock._epoch += timedelta(seconds=step)
    await club.to_the_play(pace="live")  # before any sweep has noticed
    await club.env.advance_time(100)
    assert not club.having("Take my turn")
    await club.env.advance_time(40)
    assert len(club.having("Take my turn")) == 3 and 8 <= len(sweeps) <= 12
