"""Styles of pegging, and which of them best explain the cards that an opponent has laid."""

from collections.abc import Iterator, Mapping
from enum import Enum
from typing import NamedTuple

import numpy as np

from engine.state import unpack_play
from engine.strategy.ranks import COUNTS, PIPS, RANKS, Array, number_of, rank_of, ranks_of
from engine.strategy.tables import DEALER, FRESH, LIKING, PONE, Tables
from engine.views import SeatView


class Sight(Enum):
    """What a player judges a card by."""

    CARD = "its points"
    REPLY = "its points, less the best reply on average"
    PRACTICE = "the model fitted to self-play, which also minds the cards left in hand"


class PeggingStyle(NamedTuple):
    """A model of a player, who lays each card in proportion to its `liking` times its `habit`."""

    sight: Sight
    # How surely they lay the card that they judge best. At zero, any card would do.
    sureness: float
    # How far they favour high cards over low ones: each pip multiplies a liking by e to this power.
    lean: float = 0

    def liking(
        self, tables: Tables, role: Array | int, cards_left: Array | int, series: Array
    ) -> Array:
        """Return [series, rank]: how much the player likes that card on that series.

        It is zero if the card does not fit. `role` and `cards_left` are each a single value, or
        one for every series.
        """
        if self.sight is Sight.PRACTICE:
            stored = tables.liking[role, cards_left - 2, series]
            fitted: Array = LIKING.take(stored) ** self.sureness
            return fitted
        worth = tables.pegs[series, :RANKS].astype(float)
        if self.sight is Sight.REPLY:
            # Unless there has been a go, pone faces as many cards as it holds, and the dealer one
            # less. PONE is 0 and DEALER is 1, so subtracting the role gives both.
            cards_faced = np.reshape(cards_left - role, (-1, 1))
            worth -= tables.threat[cards_faced, tables.follows[series, :RANKS]]
        liking: Array = np.exp(self.sureness * worth + self.lean * PIPS)
        liking *= tables.fits[series, :RANKS]
        return liking

    def habit(self, tables: Tables, role: Array | int, hands: Array | slice) -> Array:
        """Return [hand, rank]: how readily the player lays that card from that hand.

        It is zero if the hand has no such card. `hands` are numbers, not places.
        """
        if self.sight is Sight.PRACTICE:
            fitted: Array = tables.habit[role, hands] ** self.sureness
            return fitted
        return (COUNTS[hands] > 0).astype(float)


# The chance that each style is the opponent's. They add up to 1.
StyleMix = Mapping[PeggingStyle, float]

ALL_ROUND = PeggingStyle(Sight.PRACTICE, sureness=1)
# What is assumed of an opponent who has not finished a play yet.
STRANGER: StyleMix = {ALL_ROUND: 1.0}

# The odds of each style before a card is laid. At that point only the first passes `_LEAST_ODDS`.
_PRIOR_ODDS = {
    ALL_ROUND: 6,
    PeggingStyle(Sight.PRACTICE, sureness=2): 1,
    PeggingStyle(Sight.CARD, sureness=1): 1,
    PeggingStyle(Sight.CARD, sureness=10, lean=-1.5): 1,
    PeggingStyle(Sight.CARD, sureness=10): 1,
    PeggingStyle(Sight.CARD, sureness=10, lean=1.5): 1,
    PeggingStyle(Sight.REPLY, sureness=12, lean=-0.2): 1,
    PeggingStyle(Sight.REPLY, sureness=12, lean=0.2): 1,
}
# Anyone may lay an odd card, so no one card rules a style out.
_ODD_CARD_CHANCE = 0.03
# Each style slows the search, so it gets only the likeliest few, and none whose odds against the
# likeliest of all are less than this.
_MOST_STYLES = 3
_LEAST_ODDS = 0.2


class _PastLay(NamedTuple):
    """A card that the opponent laid in an earlier deal."""

    role: int
    series: int
    # The number of the hand that they laid it from.
    held: int
    rank: int


def learn(tables: Tables, view: SeatView) -> StyleMix:
    """Return the opponent's likeliest styles, by Bayes' rule on this game's earlier deals."""
    lays = [lay for play in view.table.past_plays for lay in _their_lays(tables, play, view.seat)]
    if not lays:
        return STRANGER
    log_odds = _log_odds(tables, lays)
    likeliest = sorted(log_odds, key=lambda style: -log_odds[style])[:_MOST_STYLES]
    kept = {}
    for style in likeliest:
        odds = float(np.exp(log_odds[style] - log_odds[likeliest[0]]))
        if odds >= _LEAST_ODDS:
            kept[style] = odds
    total = sum(kept.values())
    return {style: odds / total for style, odds in kept.items()}


def _log_odds(tables: Tables, lays: list[_PastLay]) -> dict[PeggingStyle, float]:
    """Return the logarithm of each style's odds, given that the opponent laid these cards."""
    roles, series, held, ranks = np.array(lays).T  # Each is [lay].
    cards_left = COUNTS[held].sum(axis=1)
    rows = np.arange(len(lays))
    log_odds = {}
    for style, prior in _PRIOR_ODDS.items():
        # [lay, rank]: zero for every card that they could not have laid.
        appeal = style.liking(tables, roles, cards_left, series) * style.habit(tables, roles, held)
        by_style = appeal[rows, ranks] / appeal.sum(axis=1)
        at_random = 1 / np.count_nonzero(appeal, axis=1)
        log_odds[style] = np.log(prior) + np.log(by_style + _ODD_CARD_CHANCE * at_random).sum()
    return log_odds


def _their_lays(tables: Tables, play: bytes, my_seat: int) -> Iterator[_PastLay]:
    """Yield each card that the opponent laid in a finished play, but the last, which was forced."""
    laid = unpack_play(play)
    pone, _ = laid[0]
    their_role = DEALER if pone == my_seat else PONE
    held = ranks_of(card for seat, card in laid if seat != my_seat)
    series = FRESH
    for seat, card in laid:
        rank = rank_of(card)
        # A count ends only when nothing fits, so a card that does not fit led the next.
        if not tables.fits[series, rank]:
            series = FRESH
        if seat != my_seat and len(held) > 1:
            yield _PastLay(their_role, series, number_of(held), rank)
            held.remove(rank)
        series = int(tables.follows[series, rank])
