"""The computer as an outside referee meets it, and the benchmark's own measure."""

import random

from benchmarks import text_player
from benchmarks.arena import START, pegs_gained, play
from benchmarks.rivals import forgetful, greedy
from engine.happenings import Laid, TookGo
from engine.log import replay
from engine.moves import Lay, Throw, other
from engine.state import unpack_play
from tests.engine.strategy.games import game, turns


def codes(cards):
    return [each.code for each in cards]


def asked(outside, view):
    """The referee's question for this view, and the answer as codes."""
    table, seat = view.table, view.seat
    board = (seat == table.dealer, table.scores[seat], table.scores[other(seat)])
    if not view.playable:
        return outside.discard(codes(view.held), *board)
    mine, theirs = (
        [laid.card for laid in table.plays if laid.seat == who] for who in (seat, other(seat))
    )
    cards = map(codes, (view.held, view.playable, table.series, mine, theirs, view.thrown))
    return [outside.lay(*cards, table.starter.code, *board)]


def written(move):
    return codes(move.cards if isinstance(move, Throw) else [move.card])


def test_an_outside_referee_gets_the_moves_that_the_bot_would_make():
    outside = text_player.player("expert")
    for number in range(2):
        for _, view, move in turns(game("expert", "expert", number)):
            outside.new_game()
            for laid in map(unpack_play, view.table.past_plays):
                played = [(seat == view.seat, card.code) for seat, card in laid]
                outside.watch(played, is_dealer=not played[0][0])
            assert asked(outside, view) == written(move)


def test_a_referee_that_tells_of_no_earlier_deal_gets_an_expert_that_does_not_learn():
    outside, learned = text_player.player("expert"), 0
    outside.watch([(False, "KS"), (True, "5H")], is_dealer=True)
    for _, view, move in turns(game("expert", "greedy", 0)):
        if view.seat == 0:
            unaware = forgetful(view, random.Random(1))
            assert asked(outside, view) == written(unaware)
            learned += unaware != move
    assert learned


def lowest(view, rng):
    return Lay(view.seat, view.playable[0]) if view.playable else Throw(view.seat, view.held[:2])


def highest(view, rng):
    return Lay(view.seat, view.playable[-1]) if view.playable else lowest(view, rng)


def test_the_pegs_gained_are_the_difference_between_two_games_with_the_same_cards():
    def leads(log):
        by_deal = {}
        for step in replay(START, log):
            for happening in step.happenings:
                if isinstance(happening, Laid | TookGo):
                    lead = happening.points if happening.seat == 0 else -happening.points
                    by_deal[step.after.deal] = by_deal.get(step.after.deal, 0) + lead
        return list(by_deal.values())[:6]

    def rival(view, rng):
        return greedy(view, rng) if view.playable else lowest(view, rng)

    low, high = (play((player, rival), "gains") for player in (lowest, highest))
    gained = list(pegs_gained(low, 0, highest, rival, random.Random(1)))[:6]
    assert gained == [a - b for a, b in zip(leads(low), leads(high), strict=True)]
    assert any(gained)
