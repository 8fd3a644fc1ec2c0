from collections import Counter, defaultdict
from itertools import combinations, combinations_with_replacement, product
from math import comb

import pytest

from engine.cards import DECK, Card, Rank, Suit, from_codes, to_codes
from engine.scoring import ScoreKind, score_play, score_show
from tests.engine.table import card, cases

CASES = cases("scoring")
JACK_OF_CLUBS = Card(Rank.JACK, Suit.CLUBS)


def itemised(score):
    return [(each.kind, to_codes(each.cards), each.points) for each in score.combinations]


@pytest.mark.parametrize("case", CASES["show"], ids=lambda case: case["why"])
def test_the_show(case):
    score = score_show(from_codes(case["hand"]), card(case["starter"]), case["crib"])
    assert score.points == case["points"]


@pytest.mark.parametrize("case", CASES["play"], ids=lambda case: case["why"])
def test_the_play(case):
    cards = from_codes(case["cards"])
    assert [score_play(cards[: n + 1]).points for n in range(len(cards))] == case["points_each"]


def test_the_show_names_each_combination_with_its_cards():
    assert itemised(score_show(from_codes("6S KS 4C 6D"), card("5D"))) == [
        (ScoreKind.FIFTEEN, "5D KS", 2),
        (ScoreKind.FIFTEEN, "4C 5D 6D", 2),
        (ScoreKind.FIFTEEN, "4C 5D 6S", 2),
        (ScoreKind.PAIR, "6D 6S", 2),
        (ScoreKind.RUN, "4C 5D 6D", 3),
        (ScoreKind.RUN, "4C 5D 6S", 3),
    ]


def test_the_play_names_each_combination_with_its_cards():
    assert itemised(score_play(from_codes("4C 6D 5H"))) == [
        (ScoreKind.FIFTEEN, "4C 6D 5H", 2),
        (ScoreKind.RUN, "4C 6D 5H", 3),
    ]


@pytest.mark.parametrize("hand", ["AC 2C 3C", "AC 2C 3C 4C 6C", "AC AC 2C 3C", "AC 2C 3C 5D"])
def test_a_show_is_five_different_cards(hand):
    with pytest.raises(ValueError, match="four different cards"):
        score_show(from_codes(hand), card("5D"))


@pytest.fixture(scope="module")
def alike_shows():
    """Return one hand and starter for each group that must score alike, and the group's size.

    Beyond the ranks, all that matters is whether the hand is of one suit, whether the starter
    shares it, and whether the hand holds the jack of the starter's suit. No suit is special,
    so the starter is always a club, and counts four times. That leaves 44,825 groups.
    """
    starters = [Card(rank, Suit.CLUBS) for rank in Rank]
    shows = []
    for ranks in combinations_with_replacement(Rank, 4):
        for hands in hands_by_suit_kind(ranks).values():
            for starter in starters:
                group = hands
                if starter.rank in ranks:
                    group = [hand for hand in hands if starter not in hand]
                if group:
                    shows.append((group[len(group) // 2], starter, len(group) * len(Suit)))
    return shows


def hands_by_suit_kind(ranks):
    """Return every hand that has these four ranks, grouped by `suit_kind`."""
    holdings = [
        combinations([Card(rank, suit) for suit in Suit], times)
        for rank, times in Counter(ranks).items()
    ]
    groups = defaultdict(list)
    for parts in product(*holdings):
        hand = sum(parts, ())
        groups[suit_kind(hand)].append(hand)
    return groups


def suit_kind(hand):
    suits = {each.suit for each in hand}
    return len(suits) == 1, suits == {Suit.CLUBS}, JACK_OF_CLUBS in hand


@pytest.mark.parametrize(("crib", "row"), [(False, "hand"), (True, "crib")])
def test_one_show_of_each_group_gives_the_published_distribution(alike_shows, crib, row):
    found = Counter()
    for hand, starter, size in alike_shows:
        found[score_show(hand, starter, crib).points] += size
    assert found.total() == comb(len(DECK), 4) * 48 == 12_994_800
    assert [found[points] for points in range(30)] == CASES[f"{row}_distribution"]


@pytest.mark.parametrize("suit", Suit)
def test_flushes_and_nobs_count_in_every_suit(suit):
    *hand, starter = (Card(Rank(rank), suit) for rank in (2, 6, 8, 11, 13))
    assert [each.kind for each in score_show(hand, starter).combinations] == [
        ScoreKind.FLUSH,
        ScoreKind.NOBS,
    ]
