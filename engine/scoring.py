"""Scores hands in the show and cards in the play, and lists what made each score."""

from collections.abc import Iterator, Sequence
from enum import Enum
from itertools import combinations
from math import comb
from typing import NamedTuple

from engine.cards import Card, Cards, Rank
from engine.rules import HAND_SIZE

# The highest that the running count may go in the play.
MAX_COUNT = 31
BEST_HAND = 29
# No hand scores 19, so players say "nineteen" for a hand that scores nothing.
NINETEEN = 19
# The totals below the best hand that no hand can score.
IMPOSSIBLE_HANDS = (NINETEEN, 25, 26, 27)
# The name for two, three or four cards of one rank.
OF_A_KIND = {2: "a pair", 3: "three of a kind", 4: "four of a kind"}

_SHORTEST_RUN = 3


class ScoreKind(Enum):
    """A way in which cards can score."""

    FIFTEEN = "fifteen"
    PAIR = "pair"
    RUN = "run"
    FLUSH = "flush"
    NOBS = "nobs"
    THIRTY_ONE = "thirty-one"


class Combination(NamedTuple):
    """One group of cards that scores, such as a fifteen or a run, with its points.

    Three of a kind is three PAIR combinations in the show, but one of three cards in the play.
    """

    kind: ScoreKind
    cards: Cards
    points: int


class Score(NamedTuple):
    """All the combinations that a hand, a crib or one laid card scores."""

    combinations: tuple[Combination, ...]

    @property
    def points(self) -> int:
        """The total of all the combinations."""
        return sum(combination.points for combination in self.combinations)


def count_of(cards: Sequence[Card]) -> int:
    """Return the sum of the cards' pips, which in the play is called the count."""
    return sum(card.pips for card in cards)


def score_show(hand: Sequence[Card], starter: Card, crib: bool = False) -> Score:
    """Return the score of four cards with the starter, as a hand or as the crib.

    The only difference is that a flush in the crib needs all five cards. Raise a ValueError unless
    there are five different cards.
    """
    if len(hand) != HAND_SIZE or len({*hand, starter}) != HAND_SIZE + 1:
        raise ValueError("a show is four different cards and a starter")
    by_rank = score_ranks([*hand, starter]).combinations
    return Score((*by_rank, *_flush(hand, starter, crib), *_nobs(hand, starter)))


def score_ranks(cards: Sequence[Card]) -> Score:
    """Return the score of any cards without their suits: the fifteens, pairs and runs."""
    ordered = sorted(cards)
    return Score((*_fifteens(ordered), *_pairs(ordered), *_runs(ordered)))


def score_play(cards: Sequence[Card]) -> Score:
    """Return the score for laying the last of these cards, which are all those of one count.

    It includes the two for 31. It leaves out the point for a go, which depends on the hands.
    """
    return Score(tuple(_play_combinations(tuple(cards))))


def _fifteens(cards: Sequence[Card]) -> Iterator[Combination]:
    # The pips are combined in step with the cards, which is faster than adding up each group anew.
    pips = [card.pips for card in cards]
    for size in range(2, len(cards) + 1):
        for group, values in zip(combinations(cards, size), combinations(pips, size), strict=True):
            if sum(values) == 15:
                yield Combination(ScoreKind.FIFTEEN, group, points=2)


def _pairs(cards: Sequence[Card]) -> Iterator[Combination]:
    for first, second in combinations(cards, 2):
        if first.rank == second.rank:
            yield Combination(ScoreKind.PAIR, (first, second), points=2)


def _runs(ordered: Sequence[Card]) -> Iterator[Combination]:
    """Yield the longest runs among sorted cards. A shorter run inside one does not score."""
    for size in range(len(ordered), _SHORTEST_RUN - 1, -1):
        runs = [group for group in combinations(ordered, size) if _is_run(group)]
        if runs:
            yield from (Combination(ScoreKind.RUN, run, points=size) for run in runs)
            return


def _is_run(ordered: Sequence[Card]) -> bool:
    """Return whether sorted cards have ranks that follow each other, with no gap or repeat."""
    span = ordered[-1].rank - ordered[0].rank + 1
    return span == len(ordered) and span == len({card.rank for card in ordered})


def _flush(hand: Sequence[Card], starter: Card, crib: bool) -> Iterator[Combination]:
    suits = {card.suit for card in hand}
    if suits == {starter.suit}:
        yield Combination(ScoreKind.FLUSH, tuple(sorted([*hand, starter])), points=5)
    elif len(suits) == 1 and not crib:
        yield Combination(ScoreKind.FLUSH, tuple(sorted(hand)), points=4)


def _nobs(hand: Sequence[Card], starter: Card) -> Iterator[Combination]:
    """Yield one point if the hand holds the jack of the starter's suit."""
    his_nobs = Card(Rank.JACK, starter.suit)
    if his_nobs in hand:
        yield Combination(ScoreKind.NOBS, (his_nobs,), points=1)


def _play_combinations(series: Cards) -> Iterator[Combination]:
    """Yield each combination that the last card of a series completes."""
    count = count_of(series)
    if count == 15:
        yield Combination(ScoreKind.FIFTEEN, series, points=2)
    if count == MAX_COUNT:
        yield Combination(ScoreKind.THIRTY_ONE, series, points=2)
    # The number of cards of one rank at the end of the series.
    alike = 1
    while alike < len(series) and series[-1 - alike].rank == series[-1].rank:
        alike += 1
    if alike > 1:
        pairs = comb(alike, 2)
        yield Combination(ScoreKind.PAIR, series[-alike:], points=2 * pairs)
    for size in range(len(series), _SHORTEST_RUN - 1, -1):
        if _is_run(sorted(series[-size:])):
            yield Combination(ScoreKind.RUN, series[-size:], points=size)
            return
