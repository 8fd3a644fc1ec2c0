"""The computer's stored tables, which scripts/make_tables.py computes and `load` reads from disk.

Their axes use these words, beside the hands and ranks of `ranks.py`:

- A *role* is `PONE` or `DEALER`.
- A *series* is the cards laid since the count was last at zero. The tables know it by a number,
  which stands for the count and for those last cards that could still make a pair or a run. To
  find that number, start from `FRESH` and look up each card in `Tables.follows`.
- A *keep* is the four ranks that a player keeps, and a *throw* the two that go to the crib. Both
  are indexed by their place.
- A *liking* says how drawn an opponent is to laying a card. One that is liked twice as much is laid
  twice as often.
"""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from engine.strategy.ranks import Array

PATH = Path(__file__).with_name("tables.npz")

PONE = 0
DEALER = 1
# The series before anyone has laid a card.
FRESH = 0
# The column, after the 13 ranks, for a player who cannot lay a card.
PASS = 13

# To keep the file small, a liking is stored as one byte on a logarithmic scale, and LIKING[byte]
# is its value. 255 stands for 1, and every LIKING_STEPS below that divide it by e. Zero stands for
# zero: a card that does not fit.
LIKING_STEPS = 8
LIKING = np.append(0, np.exp(np.arange(-254, 1) / LIKING_STEPS)).astype(np.float32)


class Tables(NamedTuple):
    """Every array in tables.npz, under the name that it has there."""

    # [four ranks, starter's rank]: the points for fifteens, pairs and runs in the show.
    show: Array
    # [series, rank or PASS]: whether the card keeps the count within 31. PASS never fits.
    fits: Array
    # [series, rank or PASS]: the series after the card, which is FRESH if it makes 31. One that
    # does not fit leaves the series as it is.
    follows: Array
    # [series, rank or PASS]: what the card pegs, the go aside. Zero if it does not fit.
    pegs: Array
    # As `pegs`, with the point for the last card of the play. Zero only if the card does not fit.
    last_pegs: Array
    # [cards, series]: the average of the best score among so many cards from a full deck.
    threat: Array
    # [role, keep] and [role, throw]: how many times likelier than by chance a player makes it.
    # These are ratios, not cards or chances.
    keeps: Array
    throws: Array
    # The model of an opponent, fitted to self-play. It lays a card in proportion to the card's
    # liking, which comes from the series, times its habit, which comes from the rest of the hand.
    # [role, cards held - 2, series, rank], as bytes: see LIKING.
    liking: Array
    # [role, hand's number, rank]
    habit: Array
    # [role, keep, 0 for me or 1 for them, points]: the chance of pegging so many in the play.
    pegging: Array
    # [dealer's points to go, pone's]: the dealer's chance of winning, before a deal.
    odds: Array
    # [role]: the average, over all deals, of the best throw's hand plus or less the crib.
    par: Array


def other_role(role: int) -> int:
    """Return `PONE` for `DEALER`, and `DEALER` for `PONE`."""
    return PONE if role == DEALER else DEALER


@cache
def load() -> Tables:
    """Return the tables, reading the file on the first call. They are shared, and so read-only."""
    with np.load(PATH) as file:
        tables = Tables(**{name: file[name] for name in Tables._fields})
    for table in tables:
        table.setflags(write=False)
    return tables
