"""What the opponent probably holds in a game of two, judged from what one seat has seen.

Throughout, `unseen` is [rank]: how many cards of that rank a hand is being drawn from. Those are
the cards that the seat has not seen, unless a function says otherwise.
"""

from collections.abc import Sequence

import numpy as np

from engine.cards import DECK, Card, Cards, Rank
from engine.happenings import CountEnded, Laid, SaidGo
from engine.strategy.ranks import (
    COUNTS,
    HAND_SIZE,
    JACK_INDEX,
    OF_SIZE,
    RANKS,
    Array,
    number_of,
    places_with_rank_added,
    rank_of,
    ranks_of,
    unseen_ranks,
    ways_to_draw,
)
from engine.strategy.search import Position
from engine.strategy.shows import FIVE_CARD_FLUSH, FOUR_CARD_FLUSH
from engine.strategy.styles import PeggingStyle, learn
from engine.strategy.tables import DEALER, FRESH, PONE, Tables, other_role
from engine.views import SeatView

# Anyone may lay an odd card, so this is added to every card's chance. No hand is then ruled out by
# the model alone.
_ODD_CARD_CHANCE = 0.02
# About one kept hand in 25 is a flush.
FLUSH_CHANCE = 0.04
# [cards laid]: roughly the chance that they are all of one suit when the hand is not a flush.
_ONE_SUIT_BY_ACCIDENT = (1.0, 1.0, 0.2, 0.03, 0.0)


def role_of(view: SeatView) -> int:
    """Return `DEALER` if the seat deals, and otherwise `PONE`."""
    return DEALER if view.seat == view.table.dealer else PONE


def seen_cards(view: SeatView) -> Cards:
    """Return the cards that a seat has seen this deal: its own, those laid, and the starter."""
    seen = (*view.dealt, *_laid_by_others(view))
    return (*seen, view.table.starter) if view.table.starter else seen


def unseen_cards(seen: Sequence[Card]) -> Cards:
    """Return the rest of the deck, in order."""
    return tuple(card for card in DECK if card not in seen)


def _laid_by_others(view: SeatView) -> Cards:
    return tuple(play.card for play in view.table.plays if play.seat != view.seat)


def likely_keeps(tables: Tables, role: int, unseen: Array) -> Array:
    """Return [four ranks]: the chance that a player in this role has kept them."""
    weights = ways_to_draw(HAND_SIZE, unseen) * tables.keeps[role]
    chances: Array = weights / weights.sum()
    return chances


def likely_by_starter(preference: Array, size: int, unseen: Array) -> Array:
    """Return [hand, starter's rank]: the chance of each hand of `size`, given that starter.

    `preference` is [hand]: how many times likelier than by chance a player chooses it. The starter
    must still be counted in `unseen`.
    """
    by_hand = ways_to_draw(size, unseen) * preference
    starters_left = unseen - COUNTS[OF_SIZE[size]]  # [hand, rank]
    weights = by_hand[:, None] * starters_left
    # The floor avoids dividing by zero for a rank of which no card is left.
    chances: Array = weights / np.maximum(weights.sum(axis=0), 1e-30)
    return chances


def chance_of_nobs(chances: Array, size: int, unseen: Array) -> Array:
    """Return the chance that a hand holds one particular unseen jack.

    The first axis of `chances` is the chance of each hand of `size`. Any other axes are kept.
    """
    average_jacks: Array = np.einsum("h...,h->...", chances, COUNTS[OF_SIZE[size], JACK_INDEX])
    return average_jacks / max(int(unseen[JACK_INDEX]), 1)


def read_play(tables: Tables, view: SeatView) -> Position:
    """Return the play so far, with the chance of each hand that the opponent may still hold.

    The chances start from what players keep. Each card that the opponent has laid, and each go,
    then changes them by Bayes' rule.
    """
    assert view.table.starter
    their_role = other_role(role_of(view))
    styles = learn(tables, view)
    # The opponent's laid cards are still counted here. They are taken out one by one below.
    unseen = unseen_ranks(ranks_of([*view.dealt, view.table.starter]))
    # [hand of `cards_left` ranks]
    weights = likely_keeps(tables, their_role, unseen)
    cards_left = HAND_SIZE
    series = FRESH
    for happening in view.table.happenings:
        match happening:
            case Laid(seat, card):
                rank = rank_of(card)
                if seat != view.seat:
                    weights = weights * sum(
                        share
                        * _chance_of_laying(tables, style, their_role, cards_left, series, rank)
                        for style, share in styles.items()
                    )
                    cards_left -= 1
                    # Each smaller hand takes the weight that it had with this card still in it.
                    weights = weights[places_with_rank_added(cards_left)[:, rank]]
                series = int(tables.follows[series, rank])
            case SaidGo(seat) if seat != view.seat:
                weights = weights * _nothing_fits(tables, cards_left, series)
            case CountEnded():
                # A count that stops short of 31 also shows that nothing of theirs fits.
                if series != FRESH:
                    weights = weights * _nothing_fits(tables, cards_left, series)
                series = FRESH
    return Position(
        their_role=their_role,
        series=series,
        held=number_of(ranks_of(view.held)),
        they_laid=number_of(ranks_of(_laid_by_others(view))),
        weights=weights / weights.sum(),
        styles=styles,
    )


def _nothing_fits(tables: Tables, size: int, series: int) -> Array:
    """Return [hand of `size`]: whether it must say go. Multiplying by this rules out the rest."""
    cards_that_fit: Array = (COUNTS[OF_SIZE[size]] * tables.fits[series, :RANKS]).sum(axis=1)
    return np.equal(cards_that_fit, 0)


def _chance_of_laying(
    tables: Tables, style: PeggingStyle, role: int, size: int, series: int, rank: int
) -> Array:
    """Return [hand of `size`]: about the chance that a player of this style lays `rank` from it.

    It means nothing for a hand without that rank, which the caller rules out.
    """
    if size == 1:
        return np.ones(RANKS)
    liking = style.liking(tables, role, size, np.array([series]))
    appeal = style.habit(tables, role, OF_SIZE[size]) * liking  # [hand, rank]
    total = appeal.sum(axis=1)
    total[total == 0] = 1  # No card of these hands fits. This avoids dividing zero by zero.
    chance: Array = appeal[:, rank] / total
    return chance + _ODD_CARD_CHANCE


def their_suit_points(view: SeatView, position: Position) -> Array:
    """Return [points]: the chance that a flush and nobs add 0, 1, ... 6 to the opponent's hand."""
    assert view.table.starter
    laid = _laid_by_others(view)
    seen = seen_cards(view)
    jack = Card(Rank.JACK, view.table.starter.suit)
    if jack in seen:
        nobs = 1.0 if jack in laid else 0.0
    else:
        unseen = unseen_ranks(ranks_of(seen))
        nobs = float(chance_of_nobs(position.weights, HAND_SIZE - len(laid), unseen))

    flush = 0.0
    if len({card.suit for card in laid}) <= 1:
        by_accident = (1 - FLUSH_CHANCE) * _ONE_SUIT_BY_ACCIDENT[len(laid)]
        flush = FLUSH_CHANCE / (FLUSH_CHANCE + by_accident)
    with_starter = len(laid) > 0 and laid[0].suit == jack.suit
    by_flush_points = np.zeros(FIVE_CARD_FLUSH + 1)
    by_flush_points[0] = 1 - flush
    by_flush_points[FIVE_CARD_FLUSH if with_starter else FOUR_CARD_FLUSH] = flush
    # Convolving the chances of two independent scores gives the chances of their sum.
    return np.convolve([1 - nobs, nobs], by_flush_points)
