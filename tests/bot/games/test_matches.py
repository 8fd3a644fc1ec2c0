import pytest

from bot.model.game import Cancelled, Status
from bot.model.pace import MINUTE, Pace
from bot.model.posts import GameDestination, PostKind
from bot.model.refusal import Refusal
from engine.happenings import Ending
from tests.bot.house import ALICE, BOB, CAROL


async def next_after(house, game, loser):
    await house.deliver(await house.resign(game, loser))
    waiting = await house.unfinished(ALICE)
    if not waiting:
        return None
    following = await house.get(waiting[0])
    await house.deliver(following)
    return following


async def test_a_match_goes_on_until_one_has_most_and_the_loser_deals(house):
    game = await house.start(best_of=3)
    for loser, wins in ((0, (0, 1)), (1, (1, 1))):
        game = await next_after(house, game, loser)
        assert (game.info.wins, await house.live(game)) == (wins, [(PostKind.PAIRING, None, None)])
        with pytest.raises(Refusal):
            await house.sit(game, CAROL)
        assert (await house.sit(game, BOB)).info.status is Status.WAITING
        game = await house.sit(game, ALICE)
        assert (game.playing, game.state.dealer) == (True, loser)
    assert await next_after(house, game, 1) is None
    game = await house.get(game)
    assert (game.match_wins, game.match_winner) == ((2, 1), 0)
    assert await house.sql("SELECT rated FROM results") == [(1,)] * 3


async def test_the_next_game_is_announced_only_after_the_result(house):
    game = await house.resign(await house.start(best_of=3), 0)
    [following] = await house.unfinished(ALICE)
    for _ in range(2):
        await house.delivery.outbox.deliver(GameDestination(following.id))
        [pairing] = await house.posts(following)
        assert pairing.owed == bool(await house.posts(game, PostKind.RESULT))
        await house.deliver(game)
    assert not pairing.owed


@pytest.mark.parametrize(("ready", "winner"), [([ALICE], 0), ([BOB], 1), ([], None)])
async def test_a_no_show_loses_the_match(house, ready, winner):
    game = await next_after(house, await house.start(best_of=5, pace=Pace.BRISK), 0)
    await house.sit(game, *ready)
    await house.wait(3 * MINUTE, game)
    await house.wait(2 * MINUTE - 1)
    assert (await house.get(game)).info.status is Status.WAITING
    await house.wait(1)
    await house.restart()
    game = await house.get(game)
    assert (game.info.cancelled, game.match_winner) == (Cancelled.NO_SHOW, winner)
    assert await house.unfinished(ALICE) == []
    assert await house.sql("SELECT count(*) FROM results") == [(1,)]


async def test_a_time_out_needs_no_claim(house):
    game = await house.to_the_play(best_of=3, pace=Pace.BRISK)
    await house.wait(MINUTE, game)
    await house.wait(2 * MINUTE - 1)
    assert (await house.get(game)).playing
    await house.wait(1)
    won = (await house.get(game)).state.won
    assert (won.side, won.ending) == (game.state.dealer, Ending.TIMED_OUT)
    assert len(await house.unfinished(ALICE)) == 1


async def test_two_who_are_both_out_of_time_are_both_no_shows(house):
    game = await house.start(best_of=3, pace=Pace.BRISK)
    await house.wait(MINUTE, game)
    await house.wait(2 * MINUTE)
    game = await house.get(game)
    assert (game.info.cancelled, game.match_winner) == (Cancelled.NO_SHOW, None)
    assert await house.unfinished(ALICE) == []
