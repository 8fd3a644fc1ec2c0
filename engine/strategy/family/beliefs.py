"""What another seat probably holds, from what players keep, the cards it laid, and its goes."""

import numpy as np

from engine.happenings import CountEnded, Laid, SaidGo, TookGo
from engine.strategy.family.pegging import SAFETY_PER_CARD_SEEN, likings
from engine.strategy.family.throws import throwing_habits, worth_to
from engine.strategy.ranks import (
    ADD,
    COUNTS,
    HAND_SIZE,
    OF_SIZE,
    RANKS,
    Array,
    rank_of,
    ranks_of,
    unseen_ranks,
    ways_to_draw,
)
from engine.strategy.tables import FRESH, load
from engine.views import SeatView, TableView

# A card that is liked less by this many points is laid e times less often.
_TEMPERATURE = 0.12
# Anyone may lay an odd card, so only a go rules a hand out.
_ODD_CARD_CHANCE = 0.08


def public_ranks(table: TableView) -> list[int]:
    """Return the ranks that everyone has seen: the starter's, and those of the cards laid."""
    cards = [play.card for play in table.plays]
    return ranks_of([table.starter, *cards] if table.starter else cards)


def unseen_by(view: SeatView) -> Array:
    """Return [rank]: how many cards of that rank a seat has not seen."""
    return unseen_ranks(public_ranks(view.table) + ranks_of(view.held + view.thrown))


def likely_hands(view: SeatView, seat: int, unseen: Array) -> Array:
    """Return [hand]: the chance that `seat` still holds those ranks, judged from `view`.

    The hands are all those of four ranks, less one for each card that the seat has laid.
    `unseen` is `unseen_by(view)`.
    """
    table = view.table
    tables = load()
    laid = ranks_of(play.card for play in table.plays if play.seat == seat)
    size = HAND_SIZE - len(laid)
    # [hand]: the number of the four ranks that the seat kept, if that hand is what it has left.
    kept = np.arange(OF_SIZE[size].start, OF_SIZE[size].stop)
    for rank in laid:
        kept = ADD[kept, rank]
    keeps = throwing_habits(worth_to(table.rules, seat, table.dealer)).keeps
    weights = ways_to_draw(size, unseen) * keeps[kept - OF_SIZE[HAND_SIZE].start]

    # Go through the play from its start. Both of these are [hand, rank] counts.
    held_now = COUNTS[OF_SIZE[size]]
    held_then = COUNTS[kept].copy()
    seen = np.zeros(RANKS, np.intp)
    if table.starter:
        seen[rank_of(table.starter)] = 1
    series = FRESH
    for happening in table.happenings:
        if isinstance(happening, Laid):
            rank = rank_of(happening.card)
            if happening.seat == seat:
                weights *= _chance_of_laying(table.rules.sides, series, held_then, seen, rank)
                held_then[:, rank] -= 1
            seen[rank] += 1
            series = tables.follows[series, rank]
        # A point for the go, whoever takes it, also shows that nothing of this seat's fits.
        elif isinstance(happening, TookGo) or happening == SaidGo(seat):
            has_card_that_fits = held_now[:, tables.fits[series, :RANKS]].any(axis=1)
            weights[has_card_that_fits] = 0
        elif isinstance(happening, CountEnded):
            series = FRESH
    chances: Array = weights / weights.sum()
    return chances


def _chance_of_laying(sides: int, series: int, hands: Array, seen: Array, rank: int) -> Array:
    """Return [hand]: the chance that a player with that hand lays `rank` on `series`.

    `hands` is [hand, rank] and `seen` is [rank]. Both count cards.
    """
    liking = likings(sides)[series]
    legal = (hands > 0) & (liking > -np.inf)
    # This is close to what `pegging.play_out` chooses by, times `sides - 1`.
    worth = liking * (sides - 1) + SAFETY_PER_CARD_SEEN * (hands + seen)
    appeal = np.exp(worth / _TEMPERATURE) * legal
    by_liking = (1 - _ODD_CARD_CHANCE) * appeal[:, rank] / appeal.sum(axis=1)
    at_random = _ODD_CARD_CHANCE / legal.sum(axis=1)
    chances: Array = by_liking + at_random
    return chances
