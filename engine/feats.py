"""Finds feats: the rare things in a game that the bot announces and records."""

from collections.abc import Iterable, Iterator
from enum import Enum

from engine.happenings import Happening, Laid, Shown
from engine.scoring import ScoreKind

# A winner who was at least this many points behind has made a comeback.
COMEBACK = 30


class Feat(Enum):
    """A rare achievement. The values are stored in the database, so they must never change."""

    TWENTY_NINE = "29"
    TWENTY_EIGHT = "28"
    TWENTY_FOUR = "24"
    FOUR_OF_A_KIND = "four"
    DOUBLE_SKUNK = "double"
    COMEBACK = "comeback"


_FEAT_BY_POINTS = {29: Feat.TWENTY_NINE, 28: Feat.TWENTY_EIGHT, 24: Feat.TWENTY_FOUR}


def feats_in(happenings: Iterable[Happening]) -> Iterator[tuple[int, Feat]]:
    """Yield the seat and the feat for each rare hand or crib, and each four of a kind laid.

    A double skunk and a comeback belong to a whole game, so `tally.tally_game` finds those.
    """
    for happening in happenings:
        if isinstance(happening, Shown) and happening.score.points in _FEAT_BY_POINTS:
            yield happening.seat, _FEAT_BY_POINTS[happening.score.points]
        elif isinstance(happening, Laid) and _makes_four_of_a_kind(happening):
            yield happening.seat, Feat.FOUR_OF_A_KIND


def _makes_four_of_a_kind(laid: Laid) -> bool:
    return any(
        combination.kind is ScoreKind.PAIR and len(combination.cards) == 4
        for combination in laid.score.combinations
    )
