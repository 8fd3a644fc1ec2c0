"""Each side's chance of winning a game of three or four, from the scores before a deal.

The rest of the game is taken as a row of *steps*. Each deal has one for each seat's pegging and
then one for each seat's show, both from the dealer's left. A side's *order* is where it comes in
a deal's steps, from 0. A side is *home* once it has the points that it needs, and it wins if it
gets home at a step when no other side has. The sides are taken to score independently.
"""

from functools import cache

import numpy as np

from engine.cards import DECK
from engine.happenings import Heels
from engine.rules import LENGTHS, Rules
from engine.strategy.family.pegging import play_out, random_tastes
from engine.strategy.family.throws import throw_values, worth_to
from engine.strategy.ranks import JACK_INDEX, RANKS, SUITS, Array, places_of_fours
from engine.strategy.tables import FRESH, load

_SAMPLE_DEALS = 10_000
# It is all but certain that some side is home within this many deals.
_DEALS_AHEAD = 15
# A side needs 0 to 121 points, so an axis of needs or of points is this long.
_HOLES = max(LENGTHS) + 1


def chances(rules: Rules, dealer: int, side: int, needs: Array) -> Array:
    """Return [case]: the chance that `side` wins, when the seat `dealer` is about to deal.

    `needs` is [side, case]: the points that each side needs, in each of any number of cases.
    """
    sides_in_order = [rules.side_of(seat) for seat in rules.round_from(dealer)[: rules.sides]]
    factors = _winning_factors(rules.seats, sides_in_order.index(side))
    wins_at_step = factors[0].take(needs[sides_in_order[0]], axis=0)  # [case, step]
    for order in range(1, rules.sides):
        wins_at_step *= factors[order].take(needs[sides_in_order[order]], axis=0)
    total: Array = np.einsum("cs->c", wins_at_step)
    return total


@cache
def _winning_factors(seats: int, winner: int) -> Array:
    """Return [order, need, step]: chances whose product is that of `winner` winning at a step.

    `winner` is a side's order. Its own factor is the chance of getting home at that very step, and
    each other's is the chance of not being home yet. Only steps at which it scores are included.
    """
    not_home = _chances_of_not_being_home(seats)
    sides, _, step_count = not_home.shape
    factors = not_home.copy()
    factors[winner] = -np.diff(not_home[winner], prepend=1)
    deal, step_in_deal = np.divmod(np.arange(step_count), 2 * seats)
    # The sides take the steps in turn, and each deal starts one side further on.
    winner_scores = (deal + step_in_deal) % sides == winner
    return np.ascontiguousarray(factors[:, :, winner_scores], np.float32)


@cache
def _chances_of_not_being_home(seats: int) -> Array:
    """Return [order in the first deal, need, step]: the chance of not being home after it."""
    sample = _sample_points(Rules(seats=seats))
    sides, steps_per_deal, _ = sample.shape
    # [order, step, points]: the chance of having exactly so many after that step of one deal.
    exactly = np.zeros((sides, steps_per_deal, _HOLES))
    for order, step in np.ndindex(sides, steps_per_deal):
        exactly[order, step] = np.bincount(sample[order, step], minlength=_HOLES)
    exactly /= _SAMPLE_DEALS

    not_home = np.zeros((sides, _HOLES, _DEALS_AHEAD, steps_per_deal))
    # In the first deal, a side that needs n points is not home if it has at most n - 1.
    at_most = exactly.cumsum(axis=2)
    not_home[:, 1:, 0] = at_most[:, :, :-1].swapaxes(1, 2)
    # For a later deal, take each total of the first deal off the need, and look one deal less far.
    for deal in range(1, _DEALS_AHEAD):
        for order in range(sides):
            # The deal passes left, so each side moves up one, and the first becomes the last.
            next_order = (order - 1) % sides
            afterwards = not_home[next_order, :, deal - 1]
            whole_deal = exactly[order, -1]
            for points in np.flatnonzero(whole_deal):
                chance = whole_deal[points]
                not_home[order, points:, deal] += chance * afterwards[: _HOLES - points]
    return not_home.reshape(sides, _HOLES, -1)


def _sample_points(rules: Rules) -> Array:
    """Return [order, step, deal]: the points so far in simulated deals between sound players.

    The last seat deals, so a side's order is its own number. A card here is the integer
    rank * SUITS + suit.
    """
    rng = np.random.default_rng(0)
    dealer = rules.seats - 1
    in_order = np.arange(len(DECK), dtype=np.int8)[:, None].repeat(_SAMPLE_DEALS, axis=1)
    decks = rng.permuted(in_order, axis=0)  # [card, deal]
    starter = decks[-1]
    hands, crib = _deal_and_throw(rules, dealer, decks)

    ranks = [hand // SUITS for hand in hands]
    nothing_seen = np.zeros(RANKS)
    tastes = [random_tastes(rules.sides, hand, nothing_seen, rng) for hand in ranks]
    out_of_reach = np.full((rules.sides, _SAMPLE_DEALS), _HOLES)
    pegged = play_out(rules, ranks, tastes, FRESH, turn=0, needs=out_of_reach).points

    scored = np.zeros((rules.sides, 2 * rules.seats, _SAMPLE_DEALS), np.int16)
    for side in range(rules.sides):
        seats = rules.seats_of(side)
        # Partners' pegging is known only as a sum, so each is given half, the second any odd point.
        share = pegged[side] // len(seats)
        scored[side, seats[0]] = share
        scored[side, seats[-1]] += pegged[side] - share
        for seat in seats:
            scored[side, rules.seats + seat] = _show_points(hands[seat], starter)
    dealers_side = rules.side_of(dealer)
    # His heels has no step of its own, so it is counted a little late, with the dealer's pegging.
    scored[dealers_side, dealer, starter // SUITS == JACK_INDEX] += Heels.points
    scored[dealers_side, rules.seats + dealer] += _show_points(crib, starter)
    return scored.cumsum(axis=1, dtype=np.int16).clip(max=_HOLES - 1)


def _deal_and_throw(rules: Rules, dealer: int, decks: Array) -> tuple[list[Array], Array]:
    """Return each seat's hand and the crib after every seat's best throw, all as [card, deal]."""
    hands = []
    crib = []
    for seat in range(rules.seats):
        first = seat * rules.cards_dealt
        dealt = decks[first : first + rules.cards_dealt]
        values = throw_values(dealt // SUITS, worth_to(rules, seat, dealer))
        best_throw_last = np.take_along_axis(dealt, values.argsort(axis=0), axis=0)
        hands.append(best_throw_last[:-1])
        crib.append(best_throw_last[-1])
    if rules.seats == 3:
        # The crib's fourth card comes from the deck, whose last card is the starter.
        crib.append(decks[-2])
    return hands, np.array(crib)


def _show_points(hand: Array, starter: Array) -> Array:
    """Return [deal]: what `hand` [card, deal] scores with `starter` [deal], without a flush."""
    points: Array = load().show[places_of_fours(hand // SUITS), starter // SUITS]
    nobs = JACK_INDEX * SUITS + starter % SUITS
    points[(hand == nobs).any(axis=0)] += 1
    return points
