"""Hands in DMs: who is called and when, and what happens when DMs close."""

import pytest

from bot.club import members
from bot.games import relocation
from bot.model.pace import AWAY_AFTER, MINUTE, Pace
from bot.model.people import NO_SERVER, Preferences
from bot.model.posts import DM_HANDS, AboutMove, AboutSeat, AboutSeats, PostKind
from bot.model.refusal import Refusal
from bot.model.terms import Venue
from tests.bot.house import ALICE, BOB, CAROL, PEOPLE, dm_of


@pytest.fixture
async def game(house):
    """A live game by DM, in which Alice has thrown and waits for Bob."""
    await house.by_dm(ALICE, BOB)
    return await house.move(await house.start(pace=Pace.LIVE), 0)


async def claim(house, game):
    return (await house.claim(game, 0)).state.won


async def test_one_who_is_there_is_called_only_in_place_of_the_first_reminder(house, game):
    assert await house.live(game, *DM_HANDS) == [(PostKind.HAND, None, 0), (PostKind.HAND, None, 1)]
    await house.wait(2 * MINUTE)
    hands = await house.live(game, *DM_HANDS, PostKind.REMINDER)
    assert hands == [(PostKind.HAND, None, 0), (PostKind.CALL, AboutMove(0), 1)]


async def test_one_who_is_away_is_called_at_once_and_not_again(house, game):
    await house.wait(AWAY_AFTER + 1, game)
    game = await house.move(game, 1)
    await house.deliver(game)
    called = await house.posts(game)
    assert (PostKind.CALL, AboutMove(1), game.state.turn) in await house.live(game)
    await house.wait(2 * MINUTE, game)
    assert await house.posts(game) == called


async def test_the_end_reaches_each_dm_and_the_channel_calls_nobody(house, game):
    await house.wait(AWAY_AFTER + 1)
    house.games.note_click(game.id, BOB.user_id)
    await house.resign(game, 1)
    results = [(PostKind.RESULT, None, seat) for seat in (None, 0, 1)]
    assert await house.live(game) == [(PostKind.ENDED, AboutSeats((0,)), 0), *results]


async def test_closed_dms_send_every_game_back_to_the_channel_and_one_says_so(house, game):
    another = await house.start(BOB, CAROL)
    await members.dm_closed(house.games, game.id, 1)
    await members.dm_closed(house.games, another.id, 0)
    assert await members.preferences_of(house.games, BOB.user_id) == Preferences(
        dm_channel_id=dm_of(BOB)
    )
    assert [seat.dm for seat in (await house.get(another)).info.seats] == [None, None]
    assert await house.live(another, PostKind.DM_CLOSED, *DM_HANDS) == []
    said = await house.live(game, PostKind.DM_CLOSED, *DM_HANDS)
    assert said == [(PostKind.HAND, None, 0), (PostKind.DM_CLOSED, AboutSeat(1), None)]


async def test_one_whose_dms_close_is_called_in_the_channel_but_gains_no_time(house, game):
    await house.wait(2 * MINUTE, game)
    await house.wait(7 * MINUTE)
    await members.dm_closed(house.games, game.id, 1)
    await house.wait(0, game)
    assert await house.live(game, PostKind.REMINDER) == [(PostKind.REMINDER, AboutSeat(1), None)]
    await house.wait(MINUTE - 1)
    with pytest.raises(Refusal):
        await claim(house, game)
    await house.wait(1)
    assert await claim(house, game)


async def test_outside_servers_the_clock_runs_on_when_dms_close(house):
    alice, bob = (person._replace(club_id=NO_SERVER) for person in (ALICE, BOB))
    for person in (alice, bob):
        await members.dm_opened(house.games, person.user_id, dm_of(person))
    game = await house.move(
        await house.start(alice, bob, where=Venue(NO_SERVER), pace=Pace.LIVE), 0
    )
    await members.shut_out(house.games, game.id, 1)
    await house.wait(10 * MINUTE)
    assert await house.live(game, PostKind.CLAIM_OFFER) == [(PostKind.CLAIM_OFFER, AboutSeat(0), 0)]
    assert await claim(house, game)


@pytest.mark.parametrize("how", ["asking for the hand", "changing places"])
async def test_a_player_who_has_been_called_cannot_put_off_their_time_out(house, game, how):
    await house.wait(2 * MINUTE, game)
    await house.wait(7 * MINUTE)
    if how == "asking for the hand":
        await relocation.move_dm_hand(house.games, game.id, 1)
    else:
        await house.prefer(BOB, by_dm=False)
        await house.prefer(BOB, by_dm=True)
    await house.wait(0, game)
    await house.wait(MINUTE)
    assert await claim(house, game)


@pytest.mark.parametrize("closed", [False, True])
async def test_the_offer_of_the_win_follows_its_player_back_to_the_channel(house, game, closed):
    await house.wait(2 * MINUTE, game)
    await house.wait(8 * MINUTE, game)
    if closed:
        await members.dm_closed(house.games, game.id, 0)
    else:
        await house.prefer(ALICE, by_dm=False)
    await house.wait(15)
    assert await house.live(game, PostKind.CLAIM_OFFER) == [
        (PostKind.CLAIM_OFFER, AboutSeat(0), None)
    ]


async def test_a_leavers_hand_is_put_away(house):
    await house.by_dm(*PEOPLE)
    game = await house.resign(await house.start(seats=3), 1)
    await house.play_until(game, lambda state: state.deal == 2)
    assert [kind for kind, _, seat in await house.live(game) if seat == 1] == [PostKind.LEFT]
