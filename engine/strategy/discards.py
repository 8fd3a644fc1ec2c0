"""The 15 ways to throw two of six cards to the crib, valued in points."""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from engine.cards import Cards
from engine.strategy.beliefs import chance_of_nobs, likely_by_starter, unseen_cards
from engine.strategy.ranks import JACK_INDEX, RANKS, SUITS, Array, ranks_of, unseen_ranks
from engine.strategy.shows import (
    HIGHER_THROWN,
    LOWER_THROWN,
    crib_points,
    flush_points,
    hand_points,
    nobs_points,
    suits_of,
)
from engine.strategy.tables import DEALER, PONE, Tables, load


class ThrowChoice(NamedTuple):
    """One way to divide six cards between the crib and the hand, and the points that it makes."""

    throw: Cards
    keep: Cards
    # The hand's average, least and most, over the starters.
    hand: float
    low: int
    high: int
    # The crib's average, whoever it belongs to.
    crib: float
    # The hand plus one's own crib, or less the opponent's.
    net: float


class ThrowOutcomes(NamedTuple):
    """What each of the 15 choices makes with each of the 46 starters."""

    # One of each for every choice.
    throws: list[Cards]
    keeps: list[Cards]
    # [starter]
    starter_ranks: Array
    # [choice, starter]: the hand's points.
    hand_points: Array
    # [choice, their throw, starter's rank]: the crib's fifteens, pairs and runs.
    crib_points: Array
    # [their throw, starter's rank]: the chance of that throw.
    their_throws: Array
    # [choice, starter]: what nobs and a flush add to the crib on average.
    crib_suit_points: Array

    def crib_averages(self) -> Array:
        """Return [choice]: the crib's average over the opponent's throws and the starters."""
        by_starter_rank = np.einsum("ctr,tr->cr", self.crib_points, self.their_throws)
        by_starter = by_starter_rank[:, self.starter_ranks] + self.crib_suit_points
        averages: Array = by_starter.mean(axis=1)
        return averages

    def nets(self, own_crib: bool) -> Array:
        """Return [choice]: the average hand, plus one's own crib or less the opponent's."""
        hands = self.hand_points.mean(axis=1)
        cribs = self.crib_averages()
        nets: Array = hands + cribs if own_crib else hands - cribs
        return nets


def throws_best_first(
    cards: Cards, own_crib: bool, *, suits: bool = True
) -> tuple[ThrowChoice, ...]:
    """Return all 15 ways to throw two of six cards, with the best net points first.

    `hand`, `low` and `high` are exact over the 46 starters. `crib` averages over those starters
    and every two other unseen cards, with each pair of ranks weighted by how often the computer
    throws it from the opponent's seat, and all suits alike. Pegging and the scores are left
    out, and without `suits` so are flushes and nobs.
    """
    outcomes = throw_outcomes(load(), cards, own_crib, suits=suits)
    hands = outcomes.hand_points.mean(axis=1).tolist()
    lows = outcomes.hand_points.min(axis=1).tolist()
    highs = outcomes.hand_points.max(axis=1).tolist()
    cribs = outcomes.crib_averages().tolist()
    nets = outcomes.nets(own_crib).tolist()
    choices = [
        ThrowChoice(
            throw, outcomes.keeps[row], hands[row], lows[row], highs[row], cribs[row], nets[row]
        )
        for row, throw in enumerate(outcomes.throws)
    ]
    # Rounded, so that equal choices stay in the order of their cards.
    return tuple(sorted(choices, key=lambda choice: -round(choice.net, 9)))


def throw_outcomes(
    tables: Tables, cards: Cards, own_crib: bool, *, suits: bool = True
) -> ThrowOutcomes:
    """Score the hand and the crib for every throw from six cards, with every starter.

    Without `suits`, flushes and nobs are left out.
    """
    if len(cards) != 6 or len(set(cards)) != 6:
        raise ValueError("a discard is chosen from six different cards")
    in_order = sorted(cards)
    throws: list[Cards] = list(combinations(in_order, 2))
    keeps = [tuple(card for card in in_order if card not in throw) for throw in throws]
    starters = unseen_cards(cards)
    unseen = unseen_ranks(ranks_of(cards))
    their_role = PONE if own_crib else DEALER
    their_throws = likely_by_starter(tables.throws[their_role], 2, unseen)
    crib_suit_points = np.zeros((len(throws), len(starters)))
    if suits:
        crib_suit_points += nobs_points(throws)[:, suits_of(starters)]
        crib_suit_points += _points_from_their_suits(throws, starters, their_throws, unseen)
    return ThrowOutcomes(
        throws=throws,
        keeps=keeps,
        starter_ranks=np.array(ranks_of(starters)),
        hand_points=hand_points(tables, keeps, starters, suits=suits),
        crib_points=crib_points(tables, throws),
        their_throws=their_throws,
        crib_suit_points=crib_suit_points,
    )


def _points_from_their_suits(
    throws: list[Cards], starters: Cards, their_throws: Array, unseen: Array
) -> Array:
    """Return [choice, starter]: the crib's average points that depend on the opponent's suits.

    Those are for nobs that the opponent throws, and for a flush. `starters` is every unseen card.
    """
    ranks = np.array(ranks_of(starters))
    suits = suits_of(starters)
    # [starter]: 1 if the jack of its suit is another unseen card, which they could have thrown.
    jack_is_unseen = np.where(ranks == JACK_INDEX, 0, nobs_points([starters])[0, suits])
    nobs = chance_of_nobs(their_throws, 2, unseen)[ranks] * jack_is_unseen
    both_match = _chance_of_matching_suit(ranks, suits, their_throws, unseen)
    points: Array = nobs + flush_points(throws, crib=True)[:, suits] * both_match
    return points


def _chance_of_matching_suit(
    ranks: Array, suits: Array, their_throws: Array, unseen: Array
) -> Array:
    """Return [starter]: the chance that both cards of their throw are of the starter's suit.

    `ranks` and `suits` are [starter], for every unseen card.
    """
    # [suit, rank]: the chance that an unseen card of that rank is of that suit.
    of_suit = np.zeros((SUITS, RANKS))
    of_suit[suits, ranks] = 1 / unseen[ranks]
    # [starter, rank]: the same for the starter's suit. They cannot hold the starter itself.
    matches = of_suit[suits]
    matches[np.arange(len(ranks)), ranks] = 0
    # [starter, their throw]. The two cards of a pair are never of one suit.
    both_match = matches[:, LOWER_THROWN] * matches[:, HIGHER_THROWN]
    both_match[:, LOWER_THROWN == HIGHER_THROWN] = 0
    chances: Array = np.einsum("st,ts->s", both_match, their_throws[:, ranks])
    return chances
