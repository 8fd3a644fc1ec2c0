"""The Easy level: a beginner who overlooks scores, and never thinks of the starter or the crib."""

import random
from itertools import combinations

from engine.cards import Card, Cards
from engine.scoring import Score, ScoreKind, score_play, score_ranks
from engine.views import SeatView

# The chance that each kind of score is noticed.
_NOTICED_IN_HAND = {ScoreKind.PAIR: 0.95, ScoreKind.RUN: 0.8, ScoreKind.FIFTEEN: 0.7}
_NOTICED_IN_PLAY = {
    ScoreKind.PAIR: 0.8,
    ScoreKind.THIRTY_ONE: 0.9,
    ScoreKind.FIFTEEN: 0.7,
    ScoreKind.RUN: 0.5,
}


def throw(view: SeatView, rng: random.Random) -> Cards:
    """Return the cards to throw, keeping the four in which Easy notices the most points."""

    def appeal(keep: Cards) -> tuple[int, float]:
        points = _points_noticed(score_ranks(keep), _NOTICED_IN_HAND, rng)
        tie_break = rng.random()
        return points, tie_break

    keep = max(combinations(view.held, 4), key=appeal)
    return tuple(card for card in view.held if card not in keep)


def lay(view: SeatView, rng: random.Random) -> Card:
    """Return the card for which Easy notices the most points, or any card if it notices none."""

    def appeal(card: Card) -> tuple[int, float]:
        points = _points_noticed(score_play((*view.table.series, card)), _NOTICED_IN_PLAY, rng)
        tie_break = rng.random()
        return points, tie_break

    return max(view.playable, key=appeal)


def _points_noticed(score: Score, chances: dict[ScoreKind, float], rng: random.Random) -> int:
    """Add up a score's combinations, noticing each only with the chance for its kind."""
    return sum(found.points for found in score.combinations if rng.random() < chances[found.kind])
