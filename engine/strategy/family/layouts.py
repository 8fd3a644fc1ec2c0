"""Guesses at the cards that a seat cannot see. One guess at all of them is a *layout*.

Throughout, `unseen` is [rank]: how many cards of that rank the seat has not seen.
"""

from math import perm
from typing import NamedTuple

import numpy as np

from engine.cards import Card, Cards, Rank
from engine.strategy.beliefs import seen_cards, unseen_cards
from engine.strategy.family.beliefs import likely_hands, unseen_by
from engine.strategy.family.throws import throwing_habits, worth_to
from engine.strategy.ranks import (
    ADD,
    COUNTS,
    EMPTY,
    HAND_SIZE,
    HANDS,
    JACK_INDEX,
    OF_SIZE,
    RANKS,
    SUITS,
    Array,
    places_of_fours,
    ranks_of,
)
from engine.strategy.shows import FOUR_CARD_FLUSH
from engine.strategy.tables import load
from engine.views import SeatView

# For each size, [card, hand]: the ranks of every hand of that size.
_RANKS_OF_HANDS = [np.array(HANDS[of_size], np.int8).T for of_size in OF_SIZE]
# Three hands and a starter could all be guessed to be of one rank.
_MOST_DRAWN = 3 * HAND_SIZE + 1
# [unseen, drawn]: in how many orders so many cards of one rank can be drawn. Zero if too many are.
_ORDERS = np.array(
    [[perm(unseen, drawn) for drawn in range(_MOST_DRAWN + 1)] for unseen in range(SUITS + 1)],
    float,
)
# [cards laid]: roughly the chance that a hand is a flush, if those cards are all of one suit.
_FLUSH_CHANCE = (0.035, 0.035, 0.14, 0.42, 1)


class Layouts(NamedTuple):
    """Many guesses at the hidden cards. Only the starters have suits."""

    # [layout]: its chance. They add up to 1.
    weights: Array
    # The cards that the starter could be. Once it is turned, there is only one.
    starters: Cards
    # [layout]: which of `starters` it has, and that card's rank.
    starter_index: Array
    starter_rank: Array
    # For each other seat, [card, layout]: the ranks that it still holds.
    held: dict[int, Array]
    # For each other seat, [layout]: what its hand will score in the show.
    shows: dict[int, Array]
    # [layout]: the crib's three other cards, as the number of that hand of ranks.
    crib: Array

    @property
    def size(self) -> int:
        """How many layouts there are."""
        return len(self.weights)


def guess_layouts(view: SeatView, most: int, rng: np.random.Generator) -> Layouts:
    """Draw as many layouts, up to `most`, as gives every possible starter an equal share."""
    table = view.table
    unseen = unseen_by(view)
    starters = (table.starter,) if table.starter else unseen_cards(view.dealt)
    starter_index = np.arange(len(starters)).repeat(most // len(starters))
    starter_rank = np.array(ranks_of(starters))[starter_index]
    layout_count = len(starter_index)
    others = table.rules.round_from(view.seat)[:-1]

    # Each hand is drawn on its own, and the weights then allow for their sharing one deck.
    held = {}
    rank_counts = []
    for seat in others:
        size = min(HAND_SIZE, table.cards_left[seat])
        places = _draw(likely_hands(view, seat, unseen), layout_count, rng)
        held[seat] = _RANKS_OF_HANDS[size].take(places, axis=1)
        rank_counts.append(COUNTS[OF_SIZE[size]].T.take(places, axis=1))
    if not table.starter:
        rank_counts.append(COUNTS[OF_SIZE[1]].T.take(starter_rank, axis=1))
    # The floor keeps a starter's share defined even if all its layouts use some card twice.
    weights = _chance_of_no_overlap(rank_counts, unseen) + 1e-12
    total_by_starter = np.bincount(starter_index, weights)
    weights /= total_by_starter[starter_index] * len(starters)

    seen = set(seen_cards(view))
    nobs_is_unseen = np.array([_nobs_for(card) not in seen for card in starters])[starter_index]
    shows = {}
    for seat in others:
        laid = tuple(play.card for play in table.plays if play.seat == seat)
        points = _points_for_ranks(laid, held[seat], starter_rank)
        # Layouts have no suits, so nobs and a flush are drawn by their chances. Each seat is drawn
        # apart from the others, so now and then two of them get the same jack.
        has_nobs = nobs_is_unseen & _draw_nobs(held[seat], unseen, rng)
        if table.starter and _nobs_for(table.starter) in laid:
            has_nobs[:] = True
        has_flush = _draw_flushes(laid, layout_count, rng)
        shows[seat] = points + np.where(has_nobs, 1, 0) + np.where(has_flush, FOUR_CARD_FLUSH, 0)

    crib = _draw_crib(view, others, unseen, layout_count, rng)
    return Layouts(weights, starters, starter_index, starter_rank, held, shows, crib)


def _nobs_for(starter: Card) -> Card:
    return Card(Rank.JACK, starter.suit)


def _points_for_ranks(laid: Cards, held: Array, starter_rank: Array) -> Array:
    """Return [layout]: the fifteens, pairs and runs of the cards `laid` and `held` together."""
    known = np.array(ranks_of(laid), np.int8)[:, None].repeat(len(starter_rank), axis=1)
    points: Array = load().show[places_of_fours(np.vstack([known, held])), starter_rank]
    return points


def _draw_nobs(held: Array, unseen: Array, rng: np.random.Generator) -> Array:
    """Draw [layout]: whether the ranks `held` [card, layout] include one particular unseen jack."""
    jacks_held = (held == JACK_INDEX).sum(axis=0)
    # The chance is jacks held / jacks unseen. Multiplying instead is safe when none is unseen.
    has_it: Array = rng.random(len(jacks_held)) * unseen[JACK_INDEX] < jacks_held
    return has_it


def _draw_flushes(laid: Cards, layout_count: int, rng: np.random.Generator) -> Array:
    """Draw [layout]: whether the hand that has laid these cards is a flush."""
    one_suit = len({card.suit for card in laid}) <= 1
    chance = _FLUSH_CHANCE[len(laid)] if one_suit else 0
    return rng.random(layout_count) < chance


def _draw_crib(
    view: SeatView,
    others: tuple[int, ...],
    unseen: Array,
    layout_count: int,
    rng: np.random.Generator,
) -> Array:
    """Draw [layout]: the number of the three ranks in the crib that are not this seat's throw."""
    rules = view.table.rules
    preferences = [
        throwing_habits(worth_to(rules, seat, view.table.dealer)).throws for seat in others
    ]
    if rules.seats == 3:
        # The crib's fourth card comes from the deck.
        preferences.append(np.ones(RANKS))
    crib = np.array(EMPTY)
    for preference in preferences:
        crib = ADD[crib, _draw(preference * unseen, layout_count, rng)]
    return crib


def _draw(weights: Array, count: int, rng: np.random.Generator) -> Array:
    """Draw `count` indexes into `weights`, each in proportion to its weight.

    The draws are evenly spaced and then shuffled, so each index gets close to its exact share.
    """
    running_total = weights.cumsum()
    evenly_spaced = (np.arange(count) + 0.5) / count * running_total[-1]
    return rng.permutation(running_total.searchsorted(evenly_spaced))


def _chance_of_no_overlap(rank_counts: list[Array], unseen: Array) -> Array:
    """Return [layout]: the chance that hands drawn separately have no card in common.

    `rank_counts` has [rank, layout] for each hand. The chance is the number of ways to draw them
    all together, divided by the ways to draw each alone.
    """
    orders = _ORDERS[unseen]  # [rank, drawn]
    # `orders.take(counts + row_starts)` is orders[rank, counts[rank, layout]], but faster.
    row_starts = np.arange(RANKS)[:, None] * orders.shape[1]
    chances: Array = orders.take(sum(rank_counts) + row_starts).prod(axis=0)
    for counts in rank_counts:
        chances /= orders.take(counts + row_starts).prod(axis=0)
    return chances
