import asyncio

import pytest

from bot.games import lobby
from bot.model.game import STAND_IN, Game
from bot.model.posts import PostKind
from bot.model.refusal import Refusal, TooLate
from tests.bot.house import ALICE, BOB, CAROL, DAVE, SALT


def seated(game):
    return [seat.player.name if seat.player else seat.level for seat in game.info.seats]


async def test_seats_fill_in_the_order_of_joining_and_a_partner_sits_opposite(house):
    game = await house.sit(await house.offer(seats=4), DAVE, partner=True)
    with pytest.raises(Refusal):
        await house.sit(game, BOB, partner=True)
    game = await house.sit(game, CAROL)
    assert (game.playing, await house.live(game)) == (False, [(PostKind.LOBBY, None, None)])
    game = await house.sit(game, BOB)
    assert (game.playing, seated(game)) == (True, ["Alice", "Carol", "Dave", "Bob"])


async def test_nobody_takes_two_seats_but_anyone_may_move_to_the_partners(house):
    game = await house.sit(await house.offer(seats=4), BOB)
    for again in (ALICE, BOB):
        with pytest.raises(Refusal):
            await house.sit(game, again)
    assert seated(await house.sit(game, BOB, partner=True)) == ["Alice", None, "Bob", None]


async def test_a_kept_seat_is_nobody_elses_until_it_is_left(house):
    game = await house.sit(await house.offer(ALICE, BOB, seats=3), CAROL)
    with pytest.raises(Refusal):
        await house.sit(game, DAVE)
    with pytest.raises(Refusal):
        await lobby.add_computer(house.games, game.id, ALICE.user_id, SALT)
    await lobby.turn_down(house.games, game.id, BOB.user_id, as_challenger=False)
    assert await house.unfinished(BOB) == []
    assert seated(await house.sit(game, DAVE)) == ["Alice", "Dave", "Carol"]


async def test_only_the_challenger_adds_the_computer(house):
    game = await house.sit(await house.offer(seats=3), BOB)
    with pytest.raises(Refusal):
        await lobby.add_computer(house.games, game.id, BOB.user_id, SALT)
    game = await lobby.add_computer(house.games, game.id, ALICE.user_id, SALT)
    assert (seated(game), game.people_to_move) == (["Alice", "Bob", STAND_IN], [0, 1])


@pytest.mark.parametrize("seats", [2, 3])
async def test_a_race_for_the_last_seat_has_one_winner_and_one_deal(house, seats):
    game = await house.sit(await house.offer(seats=seats), *[BOB][: seats - 2])
    outcomes = await asyncio.gather(
        house.sit(game, CAROL),
        house.sit(game, DAVE),
        lobby.add_computer(house.games, game.id, ALICE.user_id, SALT),
        lobby.turn_down(house.games, game.id, ALICE.user_id, as_challenger=True),
        return_exceptions=True,
    )
    assert [type(outcome) for outcome in outcomes] == [Game, TooLate, TooLate, TooLate]
    await house.restart()
    game = await house.get(game)
    assert (seated(game)[-1], game.logged, await house.unfinished(DAVE)) == ("Carol", 1, [])
