"""Challenges, their limits, and rematches."""

import asyncio

import pytest

from bot.games import challenges, lobby
from bot.model.game import Cancelled, Status
from bot.model.pace import Pace
from bot.model.people import Member
from bot.model.posts import AboutDeal, PostKind
from bot.model.refusal import Refusal
from engine.strategy.levels import Level
from tests.bot.house import ALICE, BOB, CAROL, CLUB, HERE

STRANGERS = [
    Member(CLUB, 100 + number, f"Guest {number}") for number in range(lobby.MOST_OPEN_GAMES)
]


async def test_only_the_one_who_is_challenged_can_accept(house):
    game = await house.offer(ALICE, BOB)
    assert await house.live(game) == [(PostKind.CHALLENGE, None, None)]
    for outsider in (ALICE, CAROL):
        with pytest.raises(Refusal):
            await house.sit(game, outsider)
    game = await house.sit(game, BOB)
    assert (game.playing, game.state.deal, game.people_to_move) == (True, 1, [0, 1])
    assert await house.live(game) == [
        (PostKind.START, None, None),
        (PostKind.TABLE, AboutDeal(1), None),
    ]


async def test_nobody_plays_themself(house):
    with pytest.raises(Refusal):
        await house.offer(ALICE, ALICE)
    assert await house.unfinished(ALICE) == []


async def test_the_computer_accepts_at_once(house):
    game = await house.offer(ALICE, Level.EASY, practice=True)
    assert (game.playing, game.info.practice, game.people_to_move) == (True, True, [0])


@pytest.mark.parametrize(("who", "why"), [(ALICE, Cancelled.WITHDRAWN), (BOB, Cancelled.DECLINED)])
async def test_each_side_has_its_own_way_out_of_a_challenge(house, who, why):
    game = await house.offer(ALICE, BOB)
    for user_id, as_challenger in ((CAROL.user_id, False), (who.user_id, who != ALICE)):
        with pytest.raises(Refusal):
            await lobby.turn_down(house.games, game.id, user_id, as_challenger=as_challenger)
    game = await lobby.turn_down(house.games, game.id, who.user_id, as_challenger=who == ALICE)
    assert (game.info.cancelled, await house.live(game)) == (why, [])
    with pytest.raises(Refusal):
        await house.sit(game, BOB)


@pytest.mark.parametrize("pace", Pace)
async def test_a_challenge_lapses_on_the_second(house, pace):
    game = await house.offer(ALICE, BOB, pace=pace)
    await house.wait({Pace.RELAXED: 86_400, Pace.LIVE: 900, Pace.BRISK: 300}[pace] - 1)
    assert (await house.get(game)).info.status is Status.WAITING
    await house.wait(1)
    assert (await house.get(game)).info.cancelled is Cancelled.LAPSED


async def test_two_people_have_one_game_at_a_time_in_a_club(house):
    open_challenge = await house.offer(ALICE)
    both = house.offer(ALICE, BOB), house.offer(BOB, ALICE)
    game, refusal = await asyncio.gather(*both, return_exceptions=True)
    assert refusal.obstacle.id == game.id
    with pytest.raises(Refusal) as raised:
        await house.sit(open_challenge, BOB)
    assert raised.value.obstacle.id == game.id
    alice, bob = (each._replace(club_id=2) for each in (ALICE, BOB))
    await house.offer(alice, bob, where=HERE._replace(club_id=2))
    assert len(await house.unfinished(BOB)) == 2


async def test_challenges_made_use_up_ones_places_and_those_received_do_not(house):
    received = await house.offer(CAROL, ALICE)
    made = [await house.offer(ALICE, stranger) for stranger in STRANGERS]
    with pytest.raises(Refusal):
        await house.offer(ALICE, BOB)
    with pytest.raises(Refusal):
        await house.sit(received, ALICE)
    await lobby.turn_down(house.games, made[0].id, ALICE.user_id, as_challenger=True)
    assert (await house.sit(received, ALICE)).playing


async def test_a_rematch_keeps_terms_and_seats_and_the_latest_loser_deals(house):
    first = await house.resign(await house.start(length=61, muggins=True, pace=Pace.LIVE), 0)
    second = await house.sit(await house.rematch(first, 1), ALICE)
    assert (second.info.terms, second.info.names) == (first.info.terms, ("Alice", "Bob"))
    assert (second.info.challenger, second.state.dealer) == (1, 0)
    await house.resign(second, 1)
    assert (await house.rematch(first, 0)).info.first_dealer == 1


async def test_a_rematch_has_the_name_that_the_opponent_has_now(house):
    game = await house.resign(await house.start(), 0)
    await house.offer(BOB._replace(name="Robert"), CAROL)
    assert (await house.rematch(game, 0)).info.names == ("Alice", "Robert")


async def test_both_asking_for_a_rematch_is_agreement(house):
    game = await house.resign(await house.start(), 0)
    await house.rematch(game, 0)
    with pytest.raises(Refusal) as raised:
        await house.rematch(game, 1)
    assert challenges.is_same_rematch(raised.value.obstacle, game.info, BOB.user_id)
    assert not challenges.is_same_rematch(raised.value.obstacle, game.info, ALICE.user_id)


async def test_a_family_rematch_keeps_every_seat_and_has_a_cut(house):
    game = await house.start(seats=3)
    await house.resign(game, 0)
    again = (await house.rematch(await house.resign(game, 1), 2)).info
    assert (again.names, again.first_dealer) == (("Alice", "Bob", "Carol"), None)
    assert [seat.ready for seat in again.seats] == [False, False, True]
