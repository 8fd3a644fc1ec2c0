from collections import Counter
from itertools import pairwise

import pytest

from engine.cards import DECK
from engine.shuffle import cut_for_deal, cut_winner, deck_for_deal

SEED = bytes(range(32))


@pytest.fixture(scope="module")
def decks():
    return [deck_for_deal(SEED, salt, deal) for salt in range(1000) for deal in range(1, 11)]


def deviations(counts, cells, freedom):
    """How many standard deviations the chi-squared statistic is from that of fair chance."""
    expected = counts.total() / cells
    statistic = sum(count**2 for count in counts.values()) / expected - counts.total()
    return abs(statistic - freedom) / (2 * freedom) ** 0.5


def test_every_deck_is_whole_and_new(decks):
    assert {tuple(sorted(deck)) for deck in decks} == {DECK}
    assert len(set(decks)) == len(decks)


def test_every_card_is_as_likely_in_every_place(decks):
    counts = Counter(pair for deck in decks for pair in enumerate(deck))
    assert deviations(counts, cells=52 * 52, freedom=52 * 51) < 4


def test_every_card_is_as_likely_to_follow_every_other(decks):
    counts = Counter(pair for deck in decks for pair in pairwise(deck))
    assert deviations(counts, cells=52 * 51, freedom=51 * 51) < 4


def test_the_first_pick_has_no_modulo_bias(decks):
    assert deviations(Counter(deck[-1] for deck in decks), cells=52, freedom=51) < 4


def test_the_seed_changes_the_deck():
    assert deck_for_deal(SEED, 1, 1) != deck_for_deal(SEED[::-1], 1, 1)


def test_the_cut_is_even_and_goes_on_until_one_rank_is_lower():
    wins, recuts = 0, 0
    for salt in range(1000):
        *ties, last = cut_for_deal(SEED, salt)
        winner = cut_winner(SEED, salt)
        assert all(first.rank == second.rank for first, second in ties)
        assert last[winner].rank < last[1 - winner].rank
        wins, recuts = wins + winner, recuts + len(ties)
    assert 440 < wins < 560
    assert recuts > 0


@pytest.mark.parametrize("seats", [3, 4])
def test_at_a_larger_table_only_those_tied_for_lowest_cut_again(seats):
    winners, recuts = Counter(), 0
    for salt in range(600):
        cuts, cutting = cut_for_deal(SEED, salt, seats), list(range(seats))
        for cut in cuts:
            assert [seat for seat in range(seats) if cut[seat]] == cutting
            lowest = min(cut[seat].rank for seat in cutting)
            cutting = [seat for seat in cutting if cut[seat].rank == lowest]
        assert cutting == [cut_winner(SEED, salt, seats)]
        winners.update(cutting)
        recuts += len(cuts) - 1
    assert deviations(winners, cells=seats, freedom=seats - 1) < 4
    assert recuts > 0
