import random
from functools import cache
from itertools import combinations
from statistics import fmean

import pytest

from engine.cards import DECK, Rank, from_codes
from engine.scoring import score_ranks, score_show
from engine.strategy.discards import throws_best_first
from engine.strategy.ranks import place_of
from engine.strategy.tables import DEALER, PONE, load

AWKWARD = ["5C 5D 5H 5S JC JD", "2H 4H 6H 8H JH KH", "JC JD JH JS QC KC", "AC AD 2C 2D 3C 3D"]
HANDS = [*map(from_codes, AWKWARD), *(tuple(random.Random(n).sample(DECK, 6)) for n in range(6))]


def unseen(cards):
    return [each for each in DECK if each not in cards]


@pytest.mark.parametrize("cards", HANDS, ids=str)
@pytest.mark.parametrize("suits", [True, False])
def test_every_hand_figure_is_the_scorer_s_over_the_46_starters(cards, suits):
    own_crib = cards[0].rank % 2 == 0
    choices = throws_best_first(cards, own_crib, suits=suits)
    assert {choice.throw for choice in choices} == set(combinations(sorted(cards), 2))
    for choice in choices:
        assert sorted(choice.keep + choice.throw) == sorted(cards)
        points = [
            (score_show(choice.keep, cut) if suits else score_ranks([*choice.keep, cut])).points
            for cut in unseen(cards)
        ]
        assert (choice.low, choice.high) == (min(points), max(points))
        assert choice.hand == pytest.approx(fmean(points))
        assert choice.net == pytest.approx(choice.hand + choice.crib * (1 if own_crib else -1))
    nets = [round(choice.net, 6) for choice in choices]
    assert nets == sorted(nets, reverse=True)


@cache
def rank_points(ranks):
    return score_ranks([DECK[4 * (rank - 1)] for rank in ranks]).points


@pytest.mark.parametrize(
    ("cards", "throw", "own_crib"),
    [
        ("2H 4H 6H 8H JH KH", "JH KH", True),
        ("5C 5D 5H 5S JC JD", "5C 5D", False),
        ("AC 3D 7S 8S 9H QD", "7S 8S", True),
    ],
)
def test_the_crib_is_the_weighted_average_of_all_45_540_cribs(cards, throw, own_crib):
    cards, throw = from_codes(cards), from_codes(throw)
    likeliness = load().throws[PONE if own_crib else DEALER].tolist()
    weights = {pair: likeliness[place_of(pair)] for pair in combinations(unseen(cards), 2)}
    by_starter = []
    for starter in unseen(cards):
        total = weight = 0
        for pair in combinations(unseen([*cards, starter]), 2):
            crib = (*throw, *pair)
            suited = [each.rank for each in crib if each.suit == starter.suit]
            points = rank_points(tuple(sorted(each.rank for each in (*crib, starter))))
            total += weights[pair] * (points + (Rank.JACK in suited) + 5 * (len(suited) == 4))
            weight += weights[pair]
        by_starter.append(total / weight)
    choice = next(one for one in throws_best_first(cards, own_crib) if one.throw == throw)
    assert choice.crib == pytest.approx(fmean(by_starter), abs=1e-5)


def test_fives_go_to_one_s_own_crib_and_not_to_the_opponent_s():
    cards = from_codes("5C 5D AH 2S 7C 8D")
    assert throws_best_first(cards, own_crib=True)[0].throw == from_codes("5C 5D")
    assert throws_best_first(cards, own_crib=False)[0].throw != from_codes("5C 5D")


def test_the_order_of_the_cards_does_not_matter():
    assert throws_best_first(HANDS[5][::-1], True) == throws_best_first(HANDS[5], True)


@pytest.mark.parametrize("codes", ["AC 2C 3C 4C 5C", "AC AC 3C 4C 5C 6C", "AC 2C 3C 4C 5C 6C 7C"])
def test_anything_but_six_different_cards_is_refused(codes):
    with pytest.raises(ValueError, match="six different cards"):
        throws_best_first(from_codes(codes), True)
