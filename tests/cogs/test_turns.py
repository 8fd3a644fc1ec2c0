"""A clock runs only while its player could act, for Ready as for a move."""

import pytest

from bot.model.pace import DAY, HOUR, MINUTE
from tests.cogs.hall import Hall, seeded_draw  # noqa: F401
from tests.cogs.outages import fail_everything, fail_posts, fill_the_disk, losses, recover
from tests.cogs.test_dm import close_dms

pytestmark = pytest.mark.usefixtures("seeded_draw")


async def between_games(club, pace):
    """Bob has resigned the first game of a match, and Alice is ready for the second."""
    await club.start(best_of=3, pace=pace)
    await club.bob.resign()
    await club.alice.press("Ready")


@pytest.mark.parametrize(
    ("pace", "reminder", "limit"),
    [("brisk", 3 * MINUTE, 5 * MINUTE), ("live", 10 * MINUTE, 15 * MINUTE)],
)
async def test_ready_has_a_reminder_and_then_the_bot_settles_it(club, pace, reminder, limit):
    await between_games(club, pace)
    await club.wait(reminder - 1)
    assert len(club.having("Ready")) == 1
    await club.wait(1)
    _, reminded = club.having("Ready")
    assert reminded.pinged == [club.bob.id] and "then you forfeit the match" in reminded.text
    await club.wait(limit - reminder - 1)
    assert not losses(club.public())
    await club.wait(1)
    assert "Alice wins the match by forfeit" in club.public()[-1].text and not club.having("Ready")


async def test_ready_on_a_reminder_counts_and_takes_the_reminder_away(club):
    await club.start(best_of=3, pace="brisk")
    await club.bob.resign()
    await club.wait(3 * MINUTE)
    reminders = {seen.pinged[0]: seen for seen in club.having("Ready")[1:]}
    await club.alice.press("Ready", reminders[club.alice.id])
    assert club.alice.sees()[-1].text.startswith("You're ready")
    pairing, left = club.having("Ready")
    assert left.pinged == [club.bob.id] and "Alice is ready" in pairing.text
    assert f"<@{club.alice.id}>" not in pairing.text
    await club.bob.press("Ready", left)
    assert len(club.alice.hand.cards) == len(club.bob.hand.cards) == 6 and not club.having("Ready")


async def test_a_reminder_that_could_not_be_deleted_loses_its_button_at_a_click(club):
    await between_games(club, "brisk")
    await club.wait(3 * MINUTE)
    club.env.inject_error("DELETE", "/channels/*/messages/*", status=404, code=10008, times=None)
    await club.wait(2 * MINUTE)
    [left_behind] = club.having("Ready")
    await club.bob.press("Ready", left_behind)
    assert not club.having("Ready") and club.bob.sees()[-1].private


async def test_readys_time_starts_when_its_call_arrives(club):
    hall = Hall(club, 4)
    sheet = await hall.open()
    fail_posts(club)
    await hall.organiser.press("Start", sheet)
    await club.env.advance_time(100)
    recover(club)
    await club.env.advance_time(MINUTE)
    assert len(hall.called()) == 2
    await club.env.advance_time(4 * MINUTE - 1)
    assert len(hall.called()) == 2 and not losses(hall.public())
    await club.env.advance_time(2 * MINUTE)
    assert hall.saying("both forfeit")


@pytest.mark.parametrize("status", [503, 429])
async def test_a_night_does_not_play_itself_out_in_an_outage(club, status):
    hall = Hall(club, 6)
    await hall.start()
    playing, _, waiting = hall.called()
    await hall.ready(playing)
    await club.move(playing.players[0])
    await waiting.players[0].press("Ready", waiting.post)
    await club.env.advance_time(80)  # whoever has yet to throw has had a reminder
    fail_everything(club, status)
    await club.env.advance_time(13 * MINUTE)
    recover(club)
    await club.env.advance_time(MINUTE)
    assert not losses(hall.public()) and not club.sql("SELECT * FROM results")
    assert set(hall.table.values()) == {(1, 0, 0, 0)}
    await club.env.advance_time(6 * MINUTE)
    assert hall.line(playing.players[0]) == hall.line(waiting.players[0]) == (2, 1, 10)


async def test_nobody_forfeits_while_their_reminder_cannot_be_posted(club):
    await between_games(club, "brisk")
    fail_posts(club)
    await club.env.advance_time(13 * MINUTE)
    recover(club)
    await club.env.advance_time(MINUTE)
    assert club.having("Ready")[-1].pinged == [club.bob.id] and not losses(club.public())
    await club.env.advance_time(5 * MINUTE)
    assert losses(club.public())


async def test_a_move_made_just_after_a_full_disk_is_not_put_back_by_it(club, monkeypatch):
    leader, waiter = await club.to_the_play(pace="brisk")
    with monkeypatch.context() as patch:
        fill_the_disk(patch)
        await club.wait(10 * MINUTE)
    await club.move(leader)
    await club.wait(0)
    await club.wait(MINUTE)
    assert club.having("Take my turn")[0].pinged == [waiter.id]


async def test_closing_dms_again_and_again_buys_no_time_and_pesters_nobody(club):
    leader, _ = await club.to_the_play(pace="brisk")
    await club.wait(MINUTE)
    offers = set()
    for _ in range(4):
        recover(club)
        await leader.type("preferences", hand="dm")
        close_dms(club, leader)
        await leader.type("practice", level="easy")  # its hand is refused
        which = await leader.type("resign")
        practice = next(label for label in which.live if "Easy" in label)
        await leader.press("Resign", await leader.press(practice, which))
        await club.wait(0)
        await club.wait(50)
        offers |= {seen.id for seen in club.having("Claim the win")}
    assert len(offers) == 1


async def test_time_that_ran_out_in_an_outage_that_nobody_saw_brings_a_new_call(club):
    await between_games(club, "brisk")
    await club.wait(3 * MINUTE)
    first = club.having("Ready")[-1]
    fail_everything(club)
    await club.wait(2 * MINUTE)
    recover(club)
    await club.env.advance_time(7)
    await club.wait(10)
    again = club.having("Ready")[-1]
    assert again.id > first.id and again.pinged == [club.bob.id] and not losses(club.public())


async def test_an_outage_is_added_to_the_time_of_a_game_that_made_no_request_in_it(club):
    await club.to_the_play(pace="live")
    await club.wait(2 * MINUTE)
    fail_everything(club)
    await club.carol.actor.slash(club.channel, "rules")
    await club.wait(5 * MINUTE)
    recover(club)
    await club.wait(0)
    await club.wait(8 * MINUTE - 1)
    assert not club.having("Claim the win")
    await club.wait(1)
    assert club.having("Claim the win")


@pytest.mark.parametrize("lost_to", ["Discord", "the disk"])
async def test_a_player_whose_last_click_was_lost_is_called_again(club, monkeypatch, lost_to):
    leader, _ = await club.to_the_play(best_of=3, pace="brisk")
    await club.wait(MINUTE)
    await club.wait(2 * MINUTE - 5)
    [reminder] = club.having("Take my turn")
    with monkeypatch.context() as patch:
        if lost_to == "Discord":
            club.env.inject_error("POST", "/interactions/*", status=404, code=10062)
            await club.click_unseen((leader, reminder, "Take my turn"))
        else:
            fill_the_disk(patch)
            await club.move(leader)
    await club.wait(5)
    [again] = club.having("Take my turn")
    assert again.id > reminder.id and "You have 1 minute" in again.text
    await club.wait(MINUTE)
    assert losses(club.public())


async def test_of_two_absent_players_the_one_called_later_does_not_win(club):
    await club.bob.type("preferences", hand="dm")
    await club.start(best_of=3, pace="brisk")
    path = f"/channels/{club.bob.dm.channel.id}/messages"
    club.env.inject_error("POST", path, status=503, times=None)
    await club.bob.resign()
    await club.env.advance_time(MINUTE)
    recover(club)
    await club.env.advance_time(9 * MINUTE)
    assert "both forfeit the match" in club.public()[-1].text


async def test_ready_goes_to_the_dm_of_one_who_plays_there(club):
    await club.bob.type("preferences", hand="dm")
    phone = club.bob.dm
    await between_games(club, "relaxed")
    result, call = phone.sees()[-2:]
    assert "Verify" in result.live and call.live == ["Ready"] and not call.silent
    assert "within 3 days, or Alice can claim the match" in call.text
    assert club.bob.id not in club.having("Ready")[0].pinged
    await club.wait(2 * DAY)
    reminder = phone.sees()[-1]
    assert not reminder.silent and "You have 1 day" in reminder.text
    await phone.press("Ready", reminder)
    assert len(phone.hand.cards) == 6 and not phone.find("Ready") and not club.having("Ready")


async def test_a_pairing_that_is_posted_again_gives_the_deadline_that_still_holds(club):
    await club.bob.type("preferences", hand="dm")
    await club.start(best_of=3)
    await club.bob.resign()
    deadline = club.env.now().timestamp() + 3 * DAY
    await club.wait(DAY)
    await club.bob.dm.press("Ready")
    [pairing] = club.having("Ready")
    assert f"Press Ready by <t:{deadline:.0f}:f>" in pairing.text


async def test_ready_follows_a_player_whose_dms_close_back_to_the_channel(club):
    await club.bob.type("preferences", hand="dm")
    await between_games(club, "live")
    path = f"/channels/{club.bob.dm.channel.id}/messages*"
    club.env.inject_error("*", path, status=403, code=50007, times=None)
    await club.wait(10 * MINUTE)
    assert club.having("Ready")[-1].pinged == [club.bob.id]


@pytest.mark.parametrize("pressed", ["in a DM", "in the channel"])
async def test_a_rematch_reaches_the_dm_of_one_who_plays_there(club, pressed):
    for player in (club.alice, club.bob):
        await player.type("preferences", hand="dm")
    await club.quick_win(club.alice, club.bob)
    await (club.alice.dm if pressed == "in a DM" else club.alice).press("Rematch")
    offer = club.bob.dm.sees()[-1]
    assert not offer.silent and offer.live == ["Accept", "Decline"]
    await club.bob.dm.press("Accept")
    assert len(club.bob.dm.hand.cards) == 6 and not club.having("Accept")


async def test_a_relaxed_match_waits_for_a_claim_of_a_move(club):
    _, waiter = await club.to_the_play(best_of=3)
    await club.wait(2 * MINUTE)
    await club.wait(10 * DAY)
    assert not losses(club.public())
    await waiter.press("Claim the win")
    assert "on time" in club.result.text and club.having("Ready")


async def test_a_relaxed_match_waits_for_a_claim_of_a_no_show(club):
    await between_games(club, "relaxed")
    await club.wait(3 * DAY - 1)
    assert not club.having("Claim the win")
    await club.wait(1)
    [offer] = club.having("Claim the win")
    assert offer.pinged == [club.alice.id] and "Bob hasn't pressed Ready" in offer.text
    assert "nothing to claim" in (await club.bob.press("Claim the win")).text
    await club.alice.press("Claim the win")
    assert "Alice wins the match by forfeit" in club.public()[-1].text


@pytest.mark.parametrize("waiting_for", ["a move", "Ready"])
async def test_everyone_is_warned_before_a_game_is_called_off_and_may_keep_it(club, waiting_for):
    await club.bob.type("preferences", hand="dm")
    await (club.start() if waiting_for == "a move" else between_games(club, "relaxed"))
    await club.wait(12 * DAY - 1)
    assert not club.having("Keep this game")
    await club.wait(1)
    warning, by_dm = club.alice.find("Keep this game"), club.bob.dm.find("Keep this game")
    assert warning.pinged == [club.alice.id] and not by_dm.silent
    assert "called off in 2 days" in warning.text
    assert "isn't your game" in (await club.carol.press("Keep this game")).text
    await club.wait(DAY)
    await club.bob.dm.press("Keep this game")
    assert not club.having("Keep this game") and not club.bob.dm.find("Keep this game")
    await club.wait(14 * DAY - 1)
    assert club.having("Keep this game")
    await club.wait(1)
    assert "called off, with no result" in club.public()[-1].text


async def test_a_move_takes_the_warning_away(club):
    await club.start()
    await club.wait(12 * DAY)
    assert club.having("Keep this game")
    await club.alice.press("My hand")
    await club.move(club.alice)
    assert not club.having("Keep this game")


async def test_a_leagues_organiser_gives_a_game_three_more_days(club):
    hall = Hall(club, 3)
    await hall.start(pace="relaxed")
    [called] = hall.called()
    came, absent = called.players
    await came.press("Ready", called.post)
    await club.wait(2 * DAY)
    await hall.organiser.press("Give 3 days more", await hall.manage(came, absent))
    assert set(hall.saying("3 days more")[0].pinged) == called.ids
    assert "Press Ready by <t:" in hall.called()[0].post.text
    await club.wait(3 * DAY)
    assert "You have 1 day" in club.having("Ready", called.channel)[-1].text
    await club.wait(DAY - 1)
    assert not losses(hall.public())
    await club.wait(1)
    assert hall.line(came) == (2, 1, 10)


async def test_my_card_has_ready_until_it_is_pressed(club):
    hall = Hall(club, 3)
    await hall.start()
    [called] = hall.called()
    first, second = (hall.people[player.id] for player in called.players)
    await first.press("Ready", await hall.card(first))
    card = await hall.card(first)
    assert "You're ready, and waiting for" in card.text and "Ready" not in card.buttons
    await second.press("Ready", await hall.card(second))
    assert club.having("My hand", called.channel)


@pytest.mark.parametrize("hand", ["dm", "channel"])
async def test_a_preference_moves_the_hand_of_a_game_that_is_not_in_memory(club, hand):
    await club.bob.type("preferences", hand="channel" if hand == "dm" else "dm")
    await club.start()
    await club.wait(HOUR)
    await club.restart()
    await club.bob.type("preferences", hand=hand)
    assert bool(club.bob.dm.hand) == (hand == "dm")
