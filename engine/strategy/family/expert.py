"""The Expert level for three or four: it tries every move to the end of the deal, many times.

Each move is tried against the same layouts, which are guesses at the hidden cards. One move in one
layout is a *trial*. An axis of trials has every layout for the first move, then every layout for
the second, and so on.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from engine.cards import Card, Rank
from engine.happenings import Heels
from engine.moves import Lay, Throw
from engine.state import Phase
from engine.strategy.expert import Candidate, best_first
from engine.strategy.family import race
from engine.strategy.family.beliefs import public_ranks
from engine.strategy.family.layouts import Layouts, guess_layouts
from engine.strategy.family.pegging import LAY_AT_ONCE, NOBODY, Pegged, play_out, random_tastes
from engine.strategy.family.throws import worth_to
from engine.strategy.figures import MixedThrow, PlayOutlook, ThrowPoints
from engine.strategy.ranks import (
    ADD,
    HAND_SIZE,
    JACK_INDEX,
    OF_SIZE,
    RANKS,
    Array,
    rank_of,
    ranks_of,
)
from engine.strategy.shows import hand_points, nobs_points, suits_of
from engine.strategy.tables import FRESH, load
from engine.views import SeatView

_MOST_LAYOUTS = 1000


class _Trials(NamedTuple):
    """Every move that a seat can make, each followed to the end of the play in every layout."""

    moves: list[Throw | Lay]
    layouts: Layouts
    # [side, trial]: the points that it needed before the move.
    needs: Array
    pegged: Pegged


def candidates(view: SeatView) -> list[Candidate]:
    """Return every throw or card that a seat can choose now, best first.

    The same view always gives the same answer. Raise `ValueError` if there is nothing to choose.
    """
    moves, layouts, needs, pegged = _try_every_move(view)
    # [seat, trial]. Only a throw changes the show.
    parts: Sequence[ThrowPoints | None]
    if view.thrown:
        shows = np.tile(_shows(view, view.thrown[0], view.thrown[0], layouts), len(moves))
        parts = [None] * len(moves)
    else:
        shows = np.hstack([_shows(view, card, card, layouts) for card in view.held])
        parts = _throw_points(view, layouts, pegged)
    chances = _average_by_move(_winning_chances(view, needs, pegged, shows), layouts)
    points = _average_by_move(_net_points(view, pegged, shows), layouts)
    return best_first(
        Candidate(move, float(chance), float(net), its_parts)
        for move, chance, net, its_parts in zip(moves, chances, points, parts, strict=True)
    )


def chances_of_mixes(view: SeatView, mixes: Sequence[MixedThrow]) -> Array:
    """Return [mix]: the chance that the seat's side wins after each of some imagined throws."""
    moves, layouts, needs, pegged = _try_every_move(view)
    trials_by_move = np.arange(len(moves) * layouts.size).reshape(len(moves), -1)
    trials = trials_by_move[[view.held.index(mix.pegging[0]) for mix in mixes]].ravel()
    mixed_play = Pegged(pegged.points[:, trials], pegged.winner[trials])
    shows = np.hstack([_shows(view, mix.hand[0], mix.crib[0], layouts) for mix in mixes])
    return _average_by_move(_winning_chances(view, needs[:, trials], mixed_play, shows), layouts)


def outlooks(view: SeatView) -> dict[Card, PlayOutlook]:
    """Return what follows from each card that a seat can lay."""
    _, layouts, _, pegged = _try_every_move(view)
    side = view.table.rules.side_of(view.seat)
    i_peg_out = pegged.winner == side
    they_peg_out = (pegged.winner != NOBODY) & ~i_peg_out
    figures = [
        _average_by_move(figure, layouts).tolist()
        for figure in (i_peg_out, they_peg_out, pegged.points[side])
    ]
    return {card: PlayOutlook(*row) for card, *row in zip(view.playable, *figures, strict=True)}


def _try_every_move(view: SeatView) -> _Trials:
    moves = _legal_moves(view)
    rng = np.random.default_rng(0)
    layouts = guess_layouts(view, _MOST_LAYOUTS, rng)
    needs = np.tile(_needs(view, layouts), len(moves))
    return _Trials(moves, layouts, needs, _finish_play(view, moves, layouts, needs, rng))


def _legal_moves(view: SeatView) -> list[Throw | Lay]:
    if view.table.phase is Phase.DISCARD and not view.thrown:
        return [Throw(view.seat, (card,)) for card in view.held]
    if view.playable:
        return [Lay(view.seat, card) for card in view.playable]
    raise ValueError("that seat has no card to throw or lay")


def _average_by_move(values: Array, layouts: Layouts) -> Array:
    """Return [move]: the average of `values` [trial], weighted by each layout's chance."""
    averages: Array = np.einsum("ml,l->m", values.reshape(-1, layouts.size), layouts.weights)
    return averages


def _needs(view: SeatView, layouts: Layouts) -> Array:
    """Return [side, layout]: the points that it needs to win, once the starter is turned."""
    table = view.table
    by_side = table.rules.length - np.array(table.scores, np.int16)
    needs = by_side[:, None].repeat(layouts.size, axis=1)
    if not table.starter:
        needs[table.rules.side_of(table.dealer), layouts.starter_rank == JACK_INDEX] -= Heels.points
    return needs


def _finish_play(
    view: SeatView,
    moves: list[Throw | Lay],
    layouts: Layouts,
    needs: Array,
    rng: np.random.Generator,
) -> Pegged:
    """Run the rest of the play in every trial, and return what each side pegs."""
    table = view.table
    rules = table.rules
    face_up = np.bincount(public_ranks(table), minlength=RANKS)
    hands = []
    tastes = []
    for seat in range(rules.seats):
        if seat == view.seat:
            hand, taste = _own_hand_and_tastes(view, moves, layouts.size, face_up, rng)
        else:
            # The same for every move, so that luck favours none of them.
            held = layouts.held[seat]
            hand = np.tile(held, len(moves))
            taste = np.tile(random_tastes(rules.sides, held, face_up, rng), len(moves))
        hands.append(hand)
        tastes.append(taste)
    series = FRESH
    for rank in ranks_of(table.series):
        series = int(load().follows[series, rank])
    turn = view.seat if view.playable else rules.seat_after(table.dealer)
    return play_out(rules, hands, tastes, series, turn, needs)


def _own_hand_and_tastes(
    view: SeatView,
    moves: list[Throw | Lay],
    layout_count: int,
    seen: Array,
    rng: np.random.Generator,
) -> tuple[Array, Array]:
    """Return the seat's ranks and its tastes, both [card, trial], so that it makes each move.

    A card to be thrown is left out, and a card to be laid gets a taste that makes it go first.
    """
    held = ranks_of(view.held)
    ranks = np.array(held, np.int8)[:, None].repeat(layout_count, axis=1)
    taste = random_tastes(view.table.rules.sides, ranks, seen, rng)
    hands = []
    tastes = []
    for move in moves:
        if isinstance(move, Throw):
            kept = [card not in move.cards for card in view.held]
            hands.append(ranks[kept])
            tastes.append(taste[kept])
        else:
            # The first of its rank, so that cards which play alike get the very same value.
            forcing = taste.copy()
            forcing[held.index(rank_of(move.card))] += LAY_AT_ONCE
            hands.append(ranks)
            tastes.append(forcing)
    return np.hstack(hands), np.hstack(tastes)


def _shows(view: SeatView, not_kept: Card, in_crib: Card, layouts: Layouts) -> Array:
    """Return [seat, layout]: its points in the show, with the crib added to the dealer's.

    `not_kept` and `in_crib` are the same card, except in a `MixedThrow`.
    """
    own = _own_hand_points(view, not_kept, layouts)
    seats = range(view.table.rules.seats)
    shows = np.array([own if seat == view.seat else layouts.shows[seat] for seat in seats])
    shows[view.table.dealer] += _crib_points(in_crib, layouts)
    return shows


def _own_hand_points(view: SeatView, thrown: Card, layouts: Layouts) -> Array:
    """Return [layout]: the points of the hand that the seat keeps by throwing this card."""
    keep = tuple(card for card in view.dealt if card != thrown)
    points: Array = hand_points(load(), [keep], layouts.starters)[0, layouts.starter_index]
    return points


def _crib_points(thrown: Card, layouts: Layouts) -> Array:
    """Return [layout]: the crib's points with this card in it.

    Suits count only for the seat's own jack: the rest adds little, whichever card it throws.
    """
    places = ADD[layouts.crib, rank_of(thrown)] - OF_SIZE[HAND_SIZE].start
    points: Array = load().show[places, layouts.starter_rank]
    if thrown.rank is Rank.JACK:
        nobs_by_starter = nobs_points([(thrown,)])[0, suits_of(layouts.starters)]
        points = points + nobs_by_starter[layouts.starter_index]
    return points


def _winning_chances(view: SeatView, needs: Array, pegged: Pegged, shows: Array) -> Array:
    """Return [trial]: the chance that the seat's side wins: 1 or 0 if this deal decides it."""
    rules = view.table.rules
    dealer = view.table.dealer
    needs = needs - pegged.points
    winner = pegged.winner.copy()
    # The show is counted from the dealer's left, and the first side to reach the last hole wins.
    for seat in rules.round_from(dealer):
        side = rules.side_of(seat)
        needs[side] -= shows[seat]
        winner[(needs[side] <= 0) & (winner == NOBODY)] = side
    own_side = rules.side_of(view.seat)
    # Clipping keeps the needs of finished games inside the table. Their results are not used.
    in_later_deals = race.chances(rules, rules.seat_after(dealer), own_side, needs.clip(min=1))
    has_won = winner == own_side
    return np.where(winner == NOBODY, in_later_deals.clip(0, 1), has_won.astype(np.float32))


def _net_points(view: SeatView, pegged: Pegged, shows: Array) -> Array:
    """Return [trial]: everyone's points in the rest of the deal, by their worth to the seat."""
    points: Array = _net_pegging(view, pegged) + np.einsum("s,st->t", _worth_by_seat(view), shows)
    return points


def _throw_points(view: SeatView, layouts: Layouts, pegged: Pegged) -> list[ThrowPoints]:
    """Return the parts of each throw's points. The other hands are the same whatever is thrown."""
    hands = np.hstack([_own_hand_points(view, card, layouts) for card in view.held])
    cribs = np.hstack([_crib_points(card, layouts) for card in view.held])
    crib_worth = _worth_by_seat(view)[view.table.dealer]
    parts = [
        _average_by_move(part, layouts).tolist()
        for part in (hands, crib_worth * cribs, _net_pegging(view, pegged))
    ]
    return [ThrowPoints(*row) for row in zip(*parts, strict=True)]


def _net_pegging(view: SeatView, pegged: Pegged) -> Array:
    """Return [trial]: every side's pegging, by its worth to the seat."""
    # The first seats are one from each side.
    worth_by_side = _worth_by_seat(view)[: view.table.rules.sides]
    points: Array = np.einsum("s,st->t", worth_by_side, pegged.points)
    return points


def _worth_by_seat(view: SeatView) -> Array:
    """Return [seat]: what a point that it scores is worth to the seat whose view this is."""
    rules = view.table.rules
    return np.array([worth_to(rules, view.seat, seat) for seat in range(rules.seats)])
