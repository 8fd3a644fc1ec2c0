"""Moves, the cards that lay themselves, and leaving."""

import asyncio

import pytest

from bot.games import moves
from bot.model.consequence import Loss, Stake
from bot.model.game import STAND_IN
from bot.model.people import Auto
from bot.model.posts import AboutSeat, PostKind
from bot.model.refusal import OutdatedMove, Refusal
from engine.cards import DECK, from_codes
from engine.moves import Lay, Throw
from engine.rules import Margin
from tests.bot.house import ALICE, BOB, PEOPLE


@pytest.fixture
async def lay(house, monkeypatch):
    """Alice keeps `AS 9C KC KD` and leads. Bob keeps `2D QC QD QH`."""
    top = from_codes("AS 9C KC KD 3C 4C  2D QC QD QH 3D 4D  7S")
    deck = (*top, *(card for card in DECK if card not in top))
    monkeypatch.setattr(moves, "deck_for_deal", lambda *_: deck)
    monkeypatch.setattr("bot.model.game.cut_winner", lambda *_: 1)

    async def lay(codes):
        game = await house.start()
        for seat, thrown in enumerate(("3C 4C", "3D 4D")):
            game = await moves.play(house.games, game.id, Throw(seat, from_codes(thrown)), 0)
        for card in from_codes(codes):
            seat = game.state.turn
            game = await moves.play(house.games, game.id, Lay(seat, card), game.state.moves[seat])
        return game

    return lay


async def test_last_cards_lay_themselves_and_a_restart_remembers_which(house, lay):
    game = await lay("KC QC AS 2D KD QD")
    assert (game.state.deal, game.recent().last_auto_laid) == (2, from_codes("9C QH"))
    await house.restart()
    assert await house.get(game) == game


async def test_with_auto_off_a_last_card_waits(house, lay):
    await house.prefer(ALICE, auto=Auto.OFF)
    game = await lay("KC QC AS 2D KD QD")
    assert (game.state.playable(0), game.auto_laid) == (from_codes("9C"), set())


async def test_a_forced_card_lays_itself_for_who_asks_and_only_they_are_told(house, lay):
    await house.prefer(BOB, auto=Auto.FORCED)
    game = await lay("KC QC 9C")
    assert (game.state.held[1], game.state.turn) == (from_codes("QC QD QH")[1:], 0)
    told = [game.recent(reader).auto_laid for reader in (None, 0, 1)]
    assert told == [(), (), from_codes("2D")]


async def test_a_move_made_twice_at_once_counts_once(house):
    game = await house.start()
    throws = [Throw(seat, game.state.held[seat][:2]) for seat in (0, 0, 1)]
    plays = (moves.play(house.games, game.id, throw, 0) for throw in throws)
    outcomes = await asyncio.gather(*plays, return_exceptions=True)
    assert [isinstance(outcome, OutdatedMove) for outcome in outcomes] == [False, True, False]
    assert await house.sql("SELECT count(*) FROM moves") == [(3,)]


async def test_an_illegal_move_spoils_no_other_in_its_commit(house):
    one, two = await house.start(*PEOPLE[:2]), await house.start(*PEOPLE[2:])
    good, bad = await asyncio.gather(
        moves.play(house.games, one.id, Throw(0, one.state.held[0][:2]), 0),
        moves.play(house.games, two.id, Throw(0, two.state.held[1][:2]), 0),
        return_exceptions=True,
    )
    await house.restart()
    assert [(await house.get(game)).state for game in (one, two)] == [good.state, two.state]
    assert isinstance(bad, OutdatedMove)


async def test_resigning_never_costs_more_than_was_agreed(house, lay):
    game = await house.play_until(await lay(""), lambda state: max(state.scores) > 90)
    loser = game.state.scores.index(min(game.state.scores))
    with pytest.raises(OutdatedMove):
        await moves.resign(house.games, game.id, loser, Loss(Stake.GAME))
    assert (await house.resign(game, loser)).state.won.margin > Margin.WIN


async def test_the_computer_takes_a_leavers_seat(house):
    game = await house.resign(await house.start(seats=4), 1)
    assert (game.playing, game.level_at(1), game.people_to_move) == (True, STAND_IN, [0, 2, 3])
    assert await house.live(game, PostKind.LEFT) == [(PostKind.LEFT, AboutSeat(1), None)]
    assert await house.unfinished(BOB) == []
    with pytest.raises(Refusal):
        await house.resign(game, 1)
    assert (await house.resign(game, 3)).state.won.side == 0


async def test_leaving_lays_nobody_elses_card(house):
    for person in PEOPLE:
        await house.prefer(person, auto=Auto.OFF)
    game = await house.to_the_play(seats=3)
    game = await house.play_until(game, lambda state: sum(map(len, state.held)) == 1)
    last, leaver = game.state.turn, (game.state.turn + 1) % 3
    await house.prefer(PEOPLE[last], auto=Auto.LAST)
    await house.resign(game, leaver)
    assert await house.live(game, PostKind.LEFT) == [(PostKind.LEFT, AboutSeat(leaver), None)]
    assert await house.unfinished(PEOPLE[leaver]) == []
