"""This file holds fixed opponents to measure the computer against. None sees a hidden card."""

import random
from collections import Counter
from collections.abc import Callable
from functools import cache
from itertools import combinations
from math import comb

import numpy as np

from engine.cards import DECK, Card, Cards, Rank
from engine.moves import Lay, Move, Throw, other
from engine.scoring import MAX_COUNT, count_of, score_play, score_ranks
from engine.strategy.discards import throws_best_first
from engine.strategy.levels import Level, choose
from engine.strategy.ranks import COUNTS, JACK_INDEX, OF_SIZE, Array, place_of
from engine.strategy.tables import DEALER, PONE, load
from engine.views import SeatView
from scripts.tables.keeping import crib_averages, keeps_and_throws

Player = Callable[[SeatView, random.Random], Move]


def greedy(view: SeatView, rng: random.Random) -> Move:
    """Return the move that makes the most points at once. Among equal cards, lay the highest."""
    if view.playable:
        series = view.table.series
        return Lay(view.seat, max(view.playable, key=lambda card: (_pegs(series, card), card.pips)))

    def points(keep: Cards) -> int:
        return score_ranks(keep).points + 4 * (len({card.suit for card in keep}) == 1)

    # Shuffled, so that ties do not always keep the low cards.
    keep = max(combinations(rng.sample(view.held, 6), 4), key=points)
    return Throw(view.seat, tuple(card for card in view.held if card not in keep))


def club(view: SeatView, rng: random.Random) -> Move:
    """Return the move of a sound club player.

    It throws for the best average hand and crib, and allows for the best reply to each card.
    """
    if view.playable:
        cards = rng.sample(view.playable, len(view.playable))
        return Lay(view.seat, max(cards, key=lambda card: (_net_pegs(view, card), card.pips)))
    dealing = view.seat == view.table.dealer
    cribs = _cribs()[DEALER] if dealing else -_cribs()[PONE]
    choices = throws_best_first(view.held, dealing)
    return Throw(view.seat, max(choices, key=lambda c: c.hand + cribs[place_of(c.throw)]).throw)


def forgetful(view: SeatView, rng: random.Random) -> Move:
    """Return Expert's move with no memory of earlier deals, to measure what it learns from them."""
    return choose(Level.EXPERT, view._replace(table=view.table._replace(past_plays=())), rng)


@cache
def _cribs() -> Array:
    """Return the crib's average points, indexed by the thrower's role and the two ranks thrown.

    It assumes that both players throw with no thought of pegging.
    """
    show = load().show
    _, throws = keeps_and_throws(show, np.zeros((2, len(show))))
    nobs = COUNTS[OF_SIZE[2], JACK_INDEX] / 4
    return np.array([crib_averages(show, throws[other(role)]) + nobs for role in (PONE, DEALER)])


def _pegs(series: Cards, card: Card) -> int:
    """Return the points for laying a card on a series, or 0 if it does not fit."""
    return score_play((*series, card)).points if count_of(series) + card.pips <= MAX_COUNT else 0


def _net_pegs(view: SeatView, card: Card) -> float:
    """Return the points for laying a card, less the average of the opponent's best reply."""
    table = view.table
    seen = {*view.dealt, table.starter, *(play.card for play in table.plays)}
    unseen = {card.rank: card for card in DECK if card not in seen}
    left = Counter(card.rank for card in DECK if card not in seen)
    said_go = bool(table.series) and table.series[-1] in view.dealt
    held = 0 if said_go else table.cards_left[other(view.seat)]
    replies: dict[Rank, int] = {rank: _pegs((*table.series, card), unseen[rank]) for rank in unseen}
    # The average of the best reply is the sum of the chances that it reaches 1, 2, ...
    risk = 0.0
    for points in range(1, max(replies.values()) + 1):
        short = sum(left[rank] for rank in unseen if replies[rank] < points)
        risk += 1 - comb(short, held) / comb(left.total(), held)
    return _pegs(table.series, card) - risk
