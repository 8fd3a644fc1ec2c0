"""The batched search and its tables, against the engine played out a card at a time."""

import random
from collections import defaultdict
from itertools import combinations
from statistics import fmean

import numpy as np
import pytest

from engine.cards import DECK, Card, Rank, Suit, from_codes
from engine.game import apply
from engine.happenings import Laid, SaidGo, TookGo
from engine.moves import Lay, other
from engine.rules import Rules
from engine.scoring import MAX_COUNT, count_of, score_play, score_ranks
from engine.state import Phase
from engine.strategy.beliefs import read_play
from engine.strategy.ranks import HANDS, OF_SIZE, number_of, place_of, ranks_of
from engine.strategy.search import lay_values
from engine.strategy.tables import FRESH, PATH, load
from engine.views import seat_view
from scripts.tables.keeping import stakes_for_points
from tests.engine.strategy.games import game, turns
from tests.engine.table import DEALER, happenings_of, lay, playing


def series_number(cards):
    number = FRESH
    for rank in ranks_of(cards):
        number = load().follows[number, rank]
    return number


def one_of_each_rank(cards):
    """Suits do not matter in the play, so the other cards would only repeat these lines."""
    return list({each.rank: each for each in cards}.values())


def their_choices(state, styles):
    """Each card that the opponent model may lay, with its chance."""
    seat, tables = state.turn, load()
    held, role = state.held[seat], int(seat == state.dealer)
    cards = one_of_each_rank(state.playable(seat))
    if len(cards) == 1:
        return [(cards[0], 1)]
    series, hand, chances = np.array([series_number(state.series)]), number_of(ranks_of(held)), 0
    for style, share in styles.items():
        appeal = style.liking(tables, role, len(held), series)[0] * style.habit(tables, role, hand)
        chances += share * appeal[ranks_of(cards)] / appeal[ranks_of(cards)].sum()
    return zip(cards, chances, strict=True)


def after_laying(worlds, seat, me, styles):
    """My lead in pegs from here on. `worlds` are (state, card to lay, chance)."""
    total, alike = 0, defaultdict(list)
    for state, card, chance in worlds:
        state, happenings = apply(state, Lay(seat, card))
        for happening in happenings:
            if isinstance(happening, Laid | TookGo):
                total += chance * happening.points * (1 if happening.seat == me else -1)
        if state.phase is Phase.PLAY:
            alike[card.rank, state.turn, len(state.series)].append((state, chance))
    for (_, turn, _), group in alike.items():
        if turn == me:
            total += max(
                after_laying([(state, card, chance) for state, chance in group], me, me, styles)
                for card in one_of_each_rank(group[0][0].playable(me))
            )
        else:
            theirs = [
                (s, card, c * odds) for s, c in group for card, odds in their_choices(s, styles)
            ]
            total += after_laying(theirs, turn, me, styles)
    return total


def holding(state, seat, ranks):
    cards = tuple(Card(Rank(rank + 1), Suit(place)) for place, rank in enumerate(ranks))
    return state._replace(held=(state.held[0], cards) if seat else (cards, state.held[1]))


def test_the_search_agrees_with_playing_every_line_through_the_engine():
    rng, checked, mixed = random.Random(2), 0, 0
    for state, view, _ in turns(game("random", "random", 1)):
        if not view.playable or max(state.scores) > 80:
            continue
        me, them = view.seat, other(view.seat)
        position = read_play(load(), view)
        # A few of their hands keep the plain search short.
        possible = np.flatnonzero(position.weights).tolist()
        places = rng.sample(possible, min(len(possible), 4))
        weights = np.zeros(len(position.weights))
        weights[places] = position.weights[places] / position.weights[places].sum()
        hands = HANDS[OF_SIZE[len(state.held[them])]]
        values = lay_values(load(), position._replace(weights=weights), stakes_for_points())
        # With muggins the engine stops at the show, which would be slow to count in every line.
        start = state._replace(rules=Rules(muggins=True))
        for card in view.playable:
            worlds = [(holding(start, them, hands[at]), card, weights[at]) for at in places]
            assert values[card.rank - 1].real == pytest.approx(
                after_laying(worlds, me, me, position.styles), abs=1e-4
            )
            checked += 1
            mixed += len(position.styles) > 1
    assert checked > 80
    assert mixed > 20


def test_the_hand_that_they_really_hold_is_never_ruled_out():
    for number in range(4):
        for state, view, _ in turns(game("random", "random", number)):
            if view.playable:
                assert read_play(load(), view).weights[place_of(state.held[other(view.seat)])] > 0


def test_a_go_rules_out_every_hand_with_a_card_that_fits():
    state = lay(playing("KS JD 9C 8C", "5H AD 2S 3S", starter="7C"), "KS 5H JD AD")
    assert happenings_of(state, SaidGo)
    weights = read_play(load(), seat_view(state, DEALER)).weights
    lowest = {
        hand[0] + 1 for hand, weight in zip(HANDS[OF_SIZE[2]], weights, strict=True) if weight
    }
    assert lowest == set(range(6, 14))


def test_the_tables_score_the_play_as_the_scorer_does():
    rng, tables = random.Random(3), load()
    for _ in range(1500):
        # Neighbouring ranks, for plenty of pairs and long runs.
        low, series = 4 * rng.randrange(9), ()
        for card in rng.sample(DECK[low : low + rng.choice([8, 20, 28, 52])], 8):
            at = series_number(series), card.rank - 1
            assert tables.fits[at] == (count_of(series) + card.pips <= MAX_COUNT)
            if tables.fits[at]:
                series = (*series, card)
                assert tables.pegs[at] == score_play(series).points
                series = () if count_of(series) == MAX_COUNT else series


@pytest.mark.parametrize("series", ["5C", "KC", "7C 8D", "4C 4D", "KC QD JH"])
def test_the_threat_is_the_average_best_reply_of_two_cards(series):
    cards = from_codes(series)
    room = MAX_COUNT - count_of(cards)
    points = [score_play((*cards, card)).points if card.pips <= room else 0 for card in DECK]
    average = fmean(max(two) for two in combinations(points, 2))
    assert load().threat[2, series_number(cards)] == pytest.approx(average, abs=1e-3)


def test_the_tables_score_the_show_as_the_scorer_does():
    rng = random.Random(5)
    for _ in range(1000):
        *hand, starter = cards = rng.sample(DECK, 5)
        assert load().show[place_of(hand), starter.rank - 1] == score_ranks(cards).points


def test_a_point_never_lowers_the_chance_of_winning():
    odds = load().odds[1:, 1:]
    assert np.diff(odds, axis=0).max() < 1e-4
    assert np.diff(odds, axis=1).min() > -1e-4
    assert 0.54 < odds[-1, -1] < 0.58


def test_the_tables_are_at_most_2_mb():
    assert PATH.stat().st_size <= 2_000_000
