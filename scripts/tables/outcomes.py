"""The tables that come from the scores of self-play deals: pegging totals and winning chances.

Each deal is given as its happenings, in which a seat's number is also its role.
"""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from engine.happenings import Happening, Heels, Laid, Shown, TookGo
from engine.rules import LENGTHS
from engine.strategy.ranks import Array
from engine.strategy.tables import DEALER, PONE

# A player's pegging in a deal is counted from 0 to one less than this, and stops there.
_PEG_TOTALS = 16
# A player needs 0 to 121 points, so an axis of needs or of points is this long.
_HOLES = max(LENGTHS) + 1


def pegging_totals(deals: Sequence[Sequence[Happening]]) -> Array:
    """Return [role, points]: the share of deals in which that player pegs so many in the play."""
    deal_counts = np.zeros((2, _PEG_TOTALS))
    for happenings in deals:
        pegged = {PONE: 0, DEALER: 0}
        for happening in happenings:
            if isinstance(happening, Laid | TookGo):
                pegged[happening.seat] += happening.points
        for role, points in pegged.items():
            deal_counts[role, min(points, _PEG_TOTALS - 1)] += 1
    return deal_counts / len(deals)


def winning_odds(deals: Sequence[Sequence[Happening]]) -> Array:
    """Return `Tables.odds`, worked back from the last hole as if every deal were one of these."""
    # [dealer's need, pone's]: in how many of the deals the dealer gets there first.
    dealer_wins = np.zeros((_HOLES, _HOLES))
    # [dealer's points, pone's]: how many of the deals give them that.
    deal_counts = np.zeros((_HOLES, _HOLES))
    for happenings in deals:
        scored = {PONE: 0, DEALER: 0}
        for role, points in _scores(happenings):
            if role == DEALER:
                # These points win for any dealer who needs them, unless pone has won already.
                needs_met = slice(scored[DEALER] + 1, scored[DEALER] + points + 1)
                dealer_wins[needs_met, scored[PONE] + 1 :] += 1
            scored[role] += points
        deal_counts[scored[DEALER], scored[PONE]] += 1

    odds = np.zeros((_HOLES, _HOLES))
    odds[0] = 1
    # A dealer always scores, so each position leads only to those with fewer points to go in all.
    for dealer_need, pone_need in sorted(np.ndindex(_HOLES, _HOLES), key=sum):
        if dealer_need == 0 or pone_need == 0:
            continue
        # Both are [dealer's points, pone's], for the deals after which the game goes on. The two
        # then change roles, and each need is less by the points scored, hence the reversed slices.
        undecided = deal_counts[:dealer_need, :pone_need]
        chance_afterwards = 1 - odds[pone_need:0:-1, dealer_need:0:-1].T
        wins = dealer_wins[dealer_need, pone_need] + (undecided * chance_afterwards).sum()
        odds[dealer_need, pone_need] = wins / len(deals)
    return odds.astype(np.float32)


def _scores(happenings: Iterable[Happening]) -> Iterator[tuple[int, int]]:
    """Yield the role and the points of each score in a deal, in the order that they fell."""
    for happening in happenings:
        if isinstance(happening, Heels | Laid | TookGo):
            yield happening.seat, happening.points
        elif isinstance(happening, Shown):
            yield happening.seat, happening.score.points
