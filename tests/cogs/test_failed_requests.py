"""What is owed arrives soon after Discord recovers, and little is asked for in vain."""

from datetime import timedelta

import discord
import pytest

from bot.club import members
from bot.games import moves
from bot.model.pace import DAY, HOUR, MINUTE
from bot.store.database import NotSaved
from cogs.delivery import retries, throttle
from tests.cogs.hall import Hall
from tests.cogs.outages import fail_everything, fail_posts, fill_the_disk, recover, requests_to
from tests.cogs.test_dm import close_dms


async def test_a_dm_that_has_closed_over_a_restart_is_soon_left_alone(club):
    await club.bob.type("preferences", hand="dm")
    await club.start(club.alice, club.bob)
    await club.start(club.carol, club.bob)
    before = len(club.env.http_requests)
    path = f"/channels/{club.bob.dm.channel.id}/messages*"
    club.env.inject_error("*", path, status=403, code=50007, times=50)
    await club.restart()
    await club.env.advance_time(10 * MINUTE)
    assert 0 < len(requests_to(club, club.bob.dm.channel, before)) <= 4
    assert len([seen for seen in club.public() if "reach your DMs" in seen.text]) == 1


@pytest.mark.parametrize(("status", "code"), [(429, 0), (503, 0), (401, 0), (403, 50001)])
@pytest.mark.parametrize("lasting", [100, 20 * MINUTE])
async def test_a_result_arrives_within_a_minute_of_recovery(club, status, code, lasting):
    await club.start()
    fail_posts(club, status, code)
    await club.bob.resign()
    await club.env.advance_time(MINUTE)
    before = len(club.env.http_requests)
    await club.env.advance_time(lasting - MINUTE)
    assert len(requests_to(club, club.channel, before)) <= 3 * lasting / MINUTE
    recover(club)
    await club.env.advance_time(MINUTE)
    assert len(club.having("Verify")) == 1 and not club.having("My hand")


@pytest.mark.parametrize(("status", "code"), [(403, 50001), (403, 50013), (404, 10003)])
async def test_a_pairing_outlives_one_refusal(club, status, code):
    await club.start(best_of=3)
    fail_posts(club, status, code, times=2)
    await club.bob.resign()
    await club.env.advance_time(MINUTE)
    assert club.having("Ready")


async def test_many_games_together_make_few_requests_in_a_long_outage(club, monkeypatch):
    monkeypatch.setattr(retries, "_TRIES_IN_AN_OUTAGE", 3, raising=False)
    await club.restart()
    pairs = [(club.join(f"A{number}"), club.join(f"B{number}")) for number in range(6)]
    for pair in pairs:
        await club.start(*pair)
    fail_everything(club, 429)
    await club.env.advance_time(3 * MINUTE)  # each game is owed its reminders
    before = len(club.env.http_requests)
    await club.env.advance_time(5 * MINUTE)
    assert 0 < len(requests_to(club, club.channel, before)) <= 3 * 5
    recover(club)
    await club.env.advance_time(MINUTE)
    assert len(club.having("Take my turn")) == 12


async def test_a_reminder_that_is_out_of_date_by_the_time_it_gets_through_is_silent(club):
    leader, _ = await club.to_the_play()
    fail_posts(club)
    await club.wait(2 * MINUTE)
    await club.move(leader)
    recover(club)
    before = len(club.env.http_requests)
    await club.env.advance_time(MINUTE)
    [sent] = [each for each in requests_to(club, club.channel, before) if each.method == "POST"]
    assert sent.json.get("flags", 0) & discord.MessageFlags(silent=True).value
    assert "time is up" not in sent.json["content"] and not club.having("Take my turn")


async def test_a_reminder_that_cannot_be_recorded_is_sent_once(club, monkeypatch):
    await club.to_the_play()
    send = discord.PartialMessageable.send

    async def send_as_the_disk_fills(*args, **kwargs):
        fill_the_disk(patch)
        return await send(*args, **kwargs)

    with monkeypatch.context() as patch:
        patch.setattr(discord.PartialMessageable, "send", send_as_the_disk_fills)
        await club.env.advance_time(20 * MINUTE)
    await club.env.advance_time(MINUTE)
    assert len(club.having("Take my turn")) == 1
    await club.play_deal()
    assert not club.having("Take my turn")


@pytest.mark.parametrize("cause_is_visible", [True, False])
async def test_a_change_of_role_costs_no_request_to_a_forbidden_channel(club, cause_is_visible):
    hall = Hall(club, 6)
    await hall.start()
    panel = await hall.organiser.press("Cancel event", await hall.manage())
    if cause_is_visible:
        await club.permit(view_channel=False)
    else:
        club.env.inject_error("*", "/channels/*", status=403, code=50001, times=None)
    await club.click_unseen((hall.organiser, panel, "Cancel event"))
    before = len(club.env.http_requests)
    role = club.env.bot.get_guild(club.guild.id).default_role
    for _ in range(3):
        await club.dispatch("guild_role_update", role, role)
    assert club.env.http_requests[before:] == []
    await club.wait(DAY)
    for _ in range(4):  # the event and its three games each have a last try
        await club.wait(MINUTE)
    before = len(club.env.http_requests)
    await club.wait(DAY)
    assert club.env.http_requests[before:] == []


async def test_the_computer_takes_its_turn_once_the_disk_has_room(club, monkeypatch):
    play = moves.play

    async def play_as_the_disk_fills(*args):
        fill_the_disk(patch)
        return await play(*args)

    with monkeypatch.context() as patch:
        patch.setattr(moves, "play", play_as_the_disk_fills)
        await club.alice.type("practice", level="easy")
        await club.env.advance_time(5 * MINUTE)
        assert club.moves_saved == 1
    await club.env.advance_time(MINUTE)
    assert club.moves_saved == 2


async def test_a_closed_dm_is_not_warned_at_every_sweep(club):
    await club.alice.dm.type("practice", level="easy")
    close_dms(club, club.alice)
    await club.wait(12 * DAY)
    before = len(club.env.http_requests)
    for _ in range(5):
        await club.wait(15)
    assert requests_to(club, club.alice.dm.channel, before) == []


async def test_a_bot_whose_time_out_by_a_moderator_has_run_out_posts_again(club):
    await club.start()
    me = club.env.bot.get_guild(club.guild.id).me
    me.timed_out_until = club.env.now() + timedelta(minutes=5)
    fail_posts(club, 403, 50013)
    await club.bob.resign()
    await club.wait(5 * MINUTE - 1)
    recover(club)
    await club.wait(15)
    assert club.having("Verify")


async def test_a_refusal_of_hours_makes_the_result_no_slower(club):
    await club.start()
    fail_posts(club, 403, 50001)
    await club.bob.resign()
    await club.wait(3 * HOUR)
    recover(club)
    await club.wait(MINUTE)
    assert club.having("Verify")


async def test_a_result_is_kept_for_a_day_however_long_its_channel_has_been_closed(club):
    await club.start()
    await club.permit(send_messages=False)
    await club.wait(3 * MINUTE)
    await club.wait(2 * DAY)
    await club.bob.resign()
    await club.wait(DAY - MINUTE)
    await club.permit(send_messages=True)
    assert club.having("Verify")


async def test_the_standings_back_off_like_any_other_edit(club, monkeypatch):
    hall = Hall(club, 3)
    await hall.start()
    [called] = hall.called()
    await hall.ready(called)
    monkeypatch.setattr(throttle, "SECONDS_APART", 6)
    club.env.inject_error("PATCH", f"/channels/*/{hall.standings.id}", status=429, times=None)
    await called.players[0].resign()
    await club.env.advance_time(MINUTE)
    before = len(club.env.http_requests)
    await club.env.advance_time(90)
    edits = [
        each for each in club.env.http_requests[before:] if str(hall.standings.id) in each.path
    ]
    assert len(edits) == 2


async def test_an_offer_follows_a_closed_dm_to_the_channel_though_the_disk_fails_once(
    club, monkeypatch
):
    await club.alice.type("preferences", hand="dm")
    await club.start(pace="live")
    await club.move(club.alice.dm)
    await club.wait(2 * MINUTE)

    async def fail(*_, **__):
        raise NotSaved("database or disk is full")

    monkeypatch.setattr(members, "_update_games", fail)
    close_dms(club, club.alice)
    await club.wait(8 * MINUTE)
    await club.wait(15)
    assert club.having("Claim the win")


async def test_the_final_standings_outlast_a_void_made_while_their_last_edit_is_failing(club):
    hall = Hall(club, 3)
    await hall.start()
    [called] = hall.called()
    await hall.quick(called)
    [result] = club.having("Verify", called.channel)
    fail_posts(club)
    await hall.organiser.press(
        "End now", await hall.organiser.press("End now", await hall.manage())
    )
    await hall.void(result)
    recover(club)
    await club.env.advance_time(MINUTE)
    assert "Final standings" in hall.standings.text and set(hall.table.values()) == {(1, 0, 0, 0)}


@pytest.mark.parametrize("closed", [False, True])
async def test_hand_in_another_channel_asks_discord_nothing_while_it_is_down(club, closed):
    await club.to_the_play()
    await club.permit(send_messages=not closed)
    await club.play_deal()
    club.alice.channel = club.guild.create_text_channel("elsewhere")
    fail_everything(club)
    before = len(club.env.http_requests)
    for _ in range(3):
        await club.alice.actor.slash(club.alice.channel, "hand")
    assert len([each for each in club.env.http_requests[before:] if each.method == "GET"]) <= 1


@pytest.mark.parametrize("how", ["deleted", "forbidden"])
async def test_hand_does_not_ask_about_a_channel_that_is_known_to_be_lost(club, how):
    await club.start()
    club.alice.channel = club.guild.create_text_channel("elsewhere")
    if how == "deleted":
        club.env.backend.delete_channel(club.channel.id)
    else:
        await club.permit(view_channel=False)
    await club.alice.type("hand")
    assert club.having("My hand", club.alice.channel)
    assert f"/channels/{club.channel.id}" not in [each.path for each in club.env.http_requests]
