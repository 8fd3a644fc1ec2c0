"""Measures how lucky a player was in a game of two, in points above the average."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from engine.cards import DECK, Card, Cards, Rank, Suit
from engine.happenings import Heels, Shown
from engine.log import Step
from engine.state import Phase, State
from engine.strategy import tables
from engine.strategy.discards import throws_best_first
from engine.strategy.ranks import ADD, COUNTS, HANDS, JACK_INDEX, OF_SIZE, RANKS, ways_to_draw


class Luck(NamedTuple):
    """One player's luck in three parts, each in points above the average."""

    # What each six cards dealt were worth at their best throw, against the average six.
    cards: float = 0.0
    # What each starter gave the hand kept, and the dealer for his heels, against the average one.
    starters: float = 0.0
    # What each of the player's cribs scored, against the average crib with the two cards that
    # the player threw to it.
    cribs: float = 0.0


def luck(steps: Sequence[Step], seat: int) -> Luck:
    """Return a seat's luck over a whole game of two.

    A hand or a crib that was never counted, because the game ended first, adds no luck.
    """
    # The states are kept by the deal's number, because a resignation between deals ends the game
    # in a second state for the deal that has just ended.
    deal_ends: dict[int, State] = {}
    for step in steps:
        state = step.after
        if state.phase in (Phase.DEAL, Phase.OVER) and state.starter:
            deal_ends[state.deal] = state
    deals = [_luck_in_deal(end, seat) for end in deal_ends.values()]
    return Luck(
        cards=sum((deal.cards for deal in deals), 0.0),
        starters=sum((deal.starters for deal in deals), 0.0),
        cribs=sum((deal.cribs for deal in deals), 0.0),
    )


def _luck_in_deal(end: State, seat: int) -> Luck:
    """Return a seat's luck in one deal, given the state in which that deal ended."""
    assert end.starter
    is_dealer = seat == end.dealer
    choices = throws_best_first(end.dealt[seat], is_dealer)
    best = choices[0]
    made = next(choice for choice in choices if choice.keep == end.kept(seat))
    # Points in the crib are good for the dealer and bad for the other player.
    crib_sign = 1 if is_dealer else -1

    cards = starters = cribs = 0.0
    if is_dealer:
        starters += _heels_luck(end.dealt[seat], end.starter)
    shows = [happening for happening in end.happenings if isinstance(happening, Shown)]
    for shown in shows:
        if shown.crib:
            cards += crib_sign * (best.crib - _average_crib())
            if is_dealer:
                cribs += shown.score.points - made.crib
        elif shown.seat == seat:
            cards += best.hand - _average_hand(is_dealer)
            starters += shown.score.points - made.hand
    return Luck(cards, starters, cribs)


def _heels_luck(dealt: Cards, starter: Card) -> float:
    """Return what the dealer pegged for a jack as the starter, less what was to be expected."""
    jacks_dealt = [card for card in dealt if card.rank is Rank.JACK]
    chance_of_jack = (len(Suit) - len(jacks_dealt)) / (len(DECK) - len(dealt))
    jacks_turned = 1 if starter.rank is Rank.JACK else 0
    return Heels.points * (jacks_turned - chance_of_jack)


def _average_hand(is_dealer: bool) -> float:
    """Return the points in the average hand that is kept after the best throw."""
    # Par is the average hand plus the dealer's crib, or less it for the other player.
    par = tables.load().par
    if is_dealer:
        return float(par[tables.DEALER]) - _average_crib()
    return float(par[tables.PONE]) + _average_crib()


@cache
def _average_crib() -> float:
    """Return the points in the average crib, leaving out the rare flush.

    It averages over both players' throws, as often as each is made, and over the starter. Hands
    are numbered as in `engine/strategy/ranks.py`, and a comment in brackets names an array's axes.
    """
    loaded = tables.load()
    # [rank]: the number of such cards in the deck.
    deck = np.full(RANKS, len(Suit))
    throws = OF_SIZE[2]
    # [throw, first or second card]: that card's rank.
    ranks_thrown = np.array(HANDS[throws])

    # [pone's throw, dealer's throw]: the number of the crib, made by adding each card in turn.
    with_third_card = ADD[throws][:, ranks_thrown[:, 0]]
    cribs = ADD[with_third_card, ranks_thrown[:, 1]]

    # [pone's throw]: how often it is made.
    pone_weights = ways_to_draw(2, deck) * loaded.throws[tables.PONE]
    # [pone's throw, dealer's throw]: how often the dealer's is made from the cards that are left.
    dealer_ways = np.array([ways_to_draw(2, deck - thrown) for thrown in COUNTS[throws]])
    dealer_weights = dealer_ways * loaded.throws[tables.DEALER]

    # Each of these is [pone's throw, dealer's throw, starter's rank].
    starters_left = deck - COUNTS[cribs]
    weights = (pone_weights[:, None] * dealer_weights)[:, :, None] * starters_left
    # A jack in the crib scores his nobs with one starter in four.
    nobs = COUNTS[cribs, JACK_INDEX][:, :, None] / len(Suit)
    points = loaded.show[cribs - OF_SIZE[4].start] + nobs
    return float(np.average(points, weights=weights))
