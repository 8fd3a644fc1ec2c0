from collections import Counter
from random import Random

import pytest

from engine.tournament.knockout import Knockout
from engine.tournament.marks import Mark

SIZES = range(3, 65)
FIRST_WINS = (Mark(2, True), Mark(1))


def ties(knockout):
    return ["".join(pairing.players) for pairing in knockout.due()]


@pytest.mark.parametrize("size", SIZES)
def test_byes_fill_the_first_round_evenly(size):
    first = Knockout.drawn(range(size)).rounds[0]
    players = [[slot.player for slot in tie.slots if slot.player is not None] for tie in first]
    assert len(first) in (2, 4, 8, 16, 32) and len(first) < size <= 2 * len(first)
    assert sorted(player for tie in players for player in tie) == list(range(size))
    assert all(players)
    assert abs(2 * sum(map(len, players[: len(first) // 2])) - size) <= 1


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("mishaps", [0, 0.3])
def test_a_knockout_ends_whatever_the_order_of_results_and_drop_outs(size, mishaps):
    chance, knockout, out = Random(size), Knockout.drawn(range(size)), set()
    while not knockout.over:
        for pairing in knockout.due():
            assert not (out | knockout.dropped) & set(pairing.players)
            knockout = knockout.start(pairing.number)
        playing = Counter(player for pairing in knockout.in_play for player in pairing.players)
        assert set(playing.values()) == {1}
        pairing, marks = chance.choice(knockout.in_play), FIRST_WINS[:: chance.choice([1, -1])]
        if chance.random() < mishaps:
            losers = pairing.players[: chance.choice([1, 2])]
            marks = (
                knockout.forfeit(pairing.number, losers, excused=False)
                .pairing(pairing.number)
                .marks
            )
        out |= {player for player, mark in zip(pairing.players, marks, strict=True) if not mark.won}
        knockout = knockout.settle(pairing.number, marks)
        if chance.random() < mishaps:
            knockout = knockout.drop(chance.randrange(size))
    assert all(tie.winner.decided for ties in knockout.rounds for tie in ties)
    assert {knockout.champion} - {None} == set(range(size)) - out - knockout.dropped
    assert sorted(knockout.places()) == list(range(size))
    if not mishaps:
        assert len(knockout.pairings) == size - 1
        assert list(knockout.places().values())[:3] == [1, 2, 3]


def test_a_tie_is_due_as_soon_as_both_players_are_known():
    knockout = Knockout.drawn("abcde")
    assert ties(knockout) == ["de", "bc"]
    assert ties(knockout.settle(5, FIRST_WINS)) == ["bc", "ad"]


def test_if_neither_comes_the_next_opponent_has_a_bye():
    knockout = Knockout.drawn("abcd").forfeit(2, "ad", excused=False)
    assert knockout.champion is None
    knockout = knockout.settle(3, FIRST_WINS)
    assert knockout.over and knockout.places() == {"b": 1, "a": 3, "d": 3, "c": 3}


def test_a_tie_can_be_replayed_until_the_next_is_decided():
    knockout = Knockout.drawn("abc").settle(3, FIRST_WINS).start(1)
    assert knockout.can_reopen(3)
    again = knockout.reopen(3)
    assert ties(again) == ["bc"] and not again.in_play
    assert ties(again.settle(3, FIRST_WINS[::-1])) == ["ac"]
    assert not knockout.settle(1, FIRST_WINS).can_reopen(3)


def test_a_forfeit_in_a_knockout_has_no_card_points_and_no_spread():
    knockout = Knockout.drawn("abcd").forfeit(2, "a", excused=False).drop("b")
    marks = [mark for number in (2, 3) for mark in knockout.pairing(number).marks]
    assert [mark[:3] for mark in marks] == [(0, False, 0), (0, True, 0)] * 2
