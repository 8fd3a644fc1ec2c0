"""Deals that the computer plays against itself, for points, through the real engine.

Each seat draws, for the deal, how far it looks ahead. A model of the full search alone reads a
trap into every card, and so passes up points against anyone who plays more simply.

A seat's number is also its role here, because the dealer always sits in seat 1.
"""

import random
from typing import NamedTuple

import numpy as np
from tqdm import tqdm

from engine.cards import DECK, Cards
from engine.game import apply
from engine.happenings import Happening
from engine.moves import Deal, Lay, Throw
from engine.rules import Rules
from engine.state import Phase, State
from engine.strategy.beliefs import read_play
from engine.strategy.discards import throw_outcomes
from engine.strategy.ranks import COUNTS, OF_SIZE, RANKS, Array, place_of, rank_of
from engine.strategy.search import Position, lay_values
from engine.strategy.tables import DEALER, PONE, Tables
from engine.views import seat_view
from scripts.tables.keeping import stakes_for_points


class ChosenLay(NamedTuple):
    """A card that a player laid when it could have laid another rank."""

    role: int
    series: int
    # The number of the hand that it was laid from.
    held: int
    rank: int


class SelfPlayDeal(NamedTuple):
    """All that happened in one deal, and the cards in it that were chosen."""

    happenings: tuple[Happening, ...]
    lays: list[ChosenLay]


def play(tables: Tables, net_pegs: Array, deals: int, rng: random.Random) -> list[SelfPlayDeal]:
    """Play so many deals. `net_pegs` is [role, keep]: the lead in the play that a keep brings."""
    return [_play_deal(tables, net_pegs, rng) for _ in tqdm(range(deals), "deals", leave=False)]


def _play_deal(tables: Tables, net_pegs: Array, rng: random.Random) -> SelfPlayDeal:
    deck = tuple(rng.sample(DECK, len(DECK)))
    state, _ = apply(State(Rules(), DEALER), Deal(deck))
    for role in (PONE, DEALER):
        state, _ = apply(state, Throw(role, _best_throw(tables, net_pegs, state.held[role], role)))
    valuers = rng.choices((_value_card_alone, _value_with_reply, _value_to_the_end), k=2)
    lays = []
    while state.phase is Phase.PLAY:
        role = state.turn
        by_rank = {rank_of(card): card for card in state.playable(role)}
        if len(by_rank) == 1:
            [rank] = by_rank
        else:
            position = read_play(tables, seat_view(state, role))
            values = valuers[role](tables, position)
            # A very little noise shares out the ties.
            rank = max(by_rank, key=lambda rank: values[rank] + rng.random() / 1000)
            lays.append(ChosenLay(role, position.series, position.held, rank))
        state, _ = apply(state, Lay(role, by_rank[rank]))
    return SelfPlayDeal(state.happenings, lays)


def _value_card_alone(tables: Tables, position: Position) -> Array:
    """Return [rank]: the points for laying it."""
    points: Array = tables.pegs[position.series, :RANKS].astype(float)
    return points


def _value_with_reply(tables: Tables, position: Position) -> Array:
    """Return [rank]: the points for laying it, less the opponent's best reply on average."""
    they_hold = COUNTS[OF_SIZE[position.their_cards_left]] > 0  # [their hand, their rank]
    replies = tables.pegs[tables.follows[position.series, :RANKS], :RANKS]  # [my rank, their rank]
    best_reply = (replies[:, None, :] * they_hold).max(axis=2)  # [my rank, their hand]
    lead: Array = _value_card_alone(tables, position) - (best_reply * position.weights).sum(axis=1)
    return lead


def _value_to_the_end(tables: Tables, position: Position) -> Array:
    """Return [rank]: the average lead over the rest of the play, or 0 if it cannot be laid."""
    values = lay_values(tables, position, stakes_for_points())
    return np.array([values.get(rank, 0).real for rank in range(RANKS)])


def _best_throw(tables: Tables, net_pegs: Array, cards: Cards, role: int) -> Cards:
    """Return the throw with the most net points from the hand, the crib and the play."""
    own_crib = role == DEALER
    outcomes = throw_outcomes(tables, cards, own_crib)
    pegs = net_pegs[role, [place_of(keep) for keep in outcomes.keeps]]
    return outcomes.throws[int(np.argmax(outcomes.nets(own_crib) + pegs))]


def par(tables: Tables, deals: int, rng: random.Random) -> Array:
    """Return `Tables.par`: each role's average net from the best throw, over so many deals."""
    totals = np.zeros(2)
    for _ in tqdm(range(deals), "par", leave=False):
        cards = tuple(rng.sample(DECK, 6))
        for role in (PONE, DEALER):
            own_crib = role == DEALER
            totals[role] += throw_outcomes(tables, cards, own_crib).nets(own_crib).max()
    return totals / deals
