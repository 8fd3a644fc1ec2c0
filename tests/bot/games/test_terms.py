import pytest

from bot.games.terms import BUSY_FOR, resolve_terms, set_defaults
from bot.model.pace import Pace
from bot.model.people import NO_SERVER
from bot.model.refusal import Refusal
from bot.model.terms import Options, Terms, Venue
from engine.rules import Rules
from tests.bot.house import ALICE, BOB, CAROL, CLUB, DAVE, HERE

NOWHERE = Venue(NO_SERVER)


async def terms(house, where=HERE, practice=False, **asked):
    return await resolve_terms(house.games, Options(**asked), where, practice=practice)


async def test_what_is_asked_beats_the_servers_default_which_beats_the_usual(house):
    assert await terms(house) == Terms()
    await set_defaults(house.games, CLUB, Options(length=61, muggins=True))
    await set_defaults(house.games, CLUB, Options(pace=Pace.LIVE))
    assert await terms(house, muggins=False) == Terms(rules=Rules(61), pace=Pace.LIVE)
    assert await terms(house, HERE._replace(club_id=2)) == Terms()


async def test_a_default_that_cannot_apply_is_dropped(house):
    await set_defaults(house.games, CLUB, Options(muggins=True, thread=True))
    no_threads = HERE._replace(may_open_threads=False)
    assert await terms(house, no_threads, seats=3) == Terms(rules=Rules(seats=3), rated=False)


async def test_practice_and_games_outside_servers_are_not_rated(house):
    assert await terms(house, practice=True) == await terms(house, NOWHERE) == Terms(rated=False)
    assert (await terms(house, NOWHERE, practice=True, seats=4)).rules.seats == 4


@pytest.mark.parametrize(
    "asked",
    [
        {"seats": 3, "muggins": True},
        {"seats": 4, "rated": True},
        {"seats": 3, "best_of": 3},
        {"practice": True, "best_of": 3},
        {"where": HERE._replace(may_open_threads=False), "thread": True},
        {"where": NOWHERE, "seats": 3},
        {"where": NOWHERE, "best_of": 3},
        {"where": NOWHERE, "rated": True},
        {"where": NOWHERE, "thread": True},
    ],
    ids=str,
)
async def test_what_cannot_apply_is_refused_when_it_is_asked_for(house, asked):
    with pytest.raises(Refusal):
        await terms(house, **asked)


async def test_three_games_on_the_move_send_the_next_to_a_thread(house):
    games = [await house.start(ALICE, rival) for rival in (BOB, CAROL, DAVE)]
    for game in games:
        assert not (await terms(house)).thread
        await house.move(game)
    assert (await terms(house)).thread
    assert not (await terms(house, thread=False)).thread
    assert not (await terms(house, HERE._replace(channel_id=11))).thread
    assert not (await terms(house, HERE._replace(has_threads=False))).thread
    await house.wait(BUSY_FOR + 1)
    assert not (await terms(house)).thread
    for game in games:
        await house.move(game)
    await set_defaults(house.games, CLUB, Options(thread=False))
    assert not (await terms(house)).thread
