"""Fits the model of an opponent, `Tables.liking` and `Tables.habit`, to the cards of self-play.

The model is a multinomial logit. Each card that could be laid has some *features*, its *appeal* is
their weighted sum, and it is laid in proportion to exp(appeal). The features that come from the
table make the liking, and those from the rest of the hand make the habit.
"""

from collections.abc import Sequence

import numpy as np

from engine.scoring import MAX_COUNT
from engine.strategy.ranks import COUNTS, HANDS, OF_SIZE, PIPS, RANKS, Array
from engine.strategy.tables import FRESH, LIKING_STEPS
from scripts.tables.exact import SeriesTables
from scripts.tables.self_play import ChosenLay

# How strongly the fit pulls every weight towards zero.
_RIDGE = 3.0
_NEWTON_STEPS = 10
_APPEAL_PER_POINT_AT_FIRST = 1.5
_BEST_BYTE = 255


def first_guess(series: SeriesTables) -> tuple[Array, Array]:
    """Return `liking` and `habit` for before any self-play: a player who only likes points."""
    liking = _as_bytes(series, _APPEAL_PER_POINT_AT_FIRST * series.pegs[:, :RANKS])
    habit = (COUNTS > 0).astype(np.float32)
    # They are the same for both roles, and for hands of two, three and four cards.
    return np.tile(liking, (2, 3, 1, 1)), np.stack([habit, habit])


def fit(series: SeriesTables, lays: Sequence[ChosenLay]) -> tuple[Array, Array]:
    """Return `liking` and `habit`, fitted separately for each role and number of cards held."""
    liking, habit = first_guess(series)
    table_features = _table_features(series)
    groups: dict[tuple[int, int], list[ChosenLay]] = {}
    for lay in lays:
        groups.setdefault((lay.role, len(HANDS[lay.held])), []).append(lay)
    for (role, size), group in groups.items():
        table_weights, hand_weights = _fit_group(series, table_features, group)
        liking[role, size - 2] = _as_bytes(series, table_features @ table_weights)
        every_hand = np.arange(len(HANDS))[OF_SIZE[size], None]
        hand_appeal = _hand_features(every_hand, np.arange(RANKS)) @ hand_weights
        habit[role, OF_SIZE[size]] *= np.exp(hand_appeal)
    return liking, habit


def _fit_group(
    series: SeriesTables, table_features: Array, lays: list[ChosenLay]
) -> tuple[Array, Array]:
    """Return the weights of the table's features and of the hand's, for hands of one size."""
    # Each of these is a column, [lay, 1].
    series_numbers = np.array([[lay.series] for lay in lays])
    held = np.array([[lay.held] for lay in lays])
    laid = np.array([[lay.rank] for lay in lays])
    # [lay, card]: the rank of each card in the hand, from the lowest.
    ranks = np.array([HANDS[lay.held] for lay in lays])
    # Cards of one rank are a single choice, for which the first of them stands.
    first_of_rank = np.diff(ranks, prepend=-1) > 0
    allowed = series.fits[series_numbers, ranks] & first_of_rank
    features = np.concatenate(
        [table_features[series_numbers, ranks], _hand_features(held, ranks)], axis=2
    )
    weights = _fit_logit(features, allowed, chosen=(ranks == laid) & allowed)
    table_feature_count = table_features.shape[2]
    return weights[:table_feature_count], weights[table_feature_count:]


def _table_features(series: SeriesTables) -> Array:
    """Return [series, rank, feature]: what anyone at the table can see about laying that card."""
    points = series.pegs[:, :RANKS]
    after = series.follows[:, :RANKS]
    replies = points.astype(np.float32)
    count = np.minimum(series.totals[:, None] + PIPS, MAX_COUNT)
    # The factors bring the features to similar sizes, since one ridge holds them all back.
    measures = [
        points,
        points > 0,
        points > 2,
        # A pair of two, which invites three of a kind.
        (points == 2) & (count != 15) & (count != MAX_COUNT),
        # The replies to the card: their average, how many score, how many score well, and the best.
        replies.mean(axis=1)[after] * 4,
        (replies > 0).mean(axis=1)[after] * 8,
        (replies > 2).mean(axis=1)[after] * 8,
        replies.max(axis=1)[after] / 2,
        np.broadcast_to(PIPS / 4, points.shape),
        np.where(count > 15, count / 8, 0),
    ]
    # Each count that a card can make has a feature of its own, and so has each rank that is led.
    by_count = np.eye(MAX_COUNT + 1, dtype=np.float32)[count]
    by_lead = np.zeros((*points.shape, RANKS), np.float32)
    by_lead[FRESH] = np.eye(RANKS)
    return np.concatenate([np.stack(measures, axis=2, dtype=np.float32), by_count, by_lead], axis=2)


def _hand_features(hands: Array, ranks: Array) -> Array:
    """Return [hand, card, feature]: which ranks stay in the hand when that card is laid.

    `hands` is a column of hands' numbers. `ranks` is [hand, card], or [card] if all are the same.
    """
    # Both count cards, with the rank as their last axis.
    laid = np.eye(RANKS, dtype=np.float32)[ranks]
    rest = np.maximum(COUNTS[hands] - laid, 0)
    # There is a feature for each rank laid with each rank that stays.
    by_both_ranks = (laid[..., None] * rest[..., None, :]).reshape(*rest.shape[:2], -1)
    # Three more count the cards that stay and are of the same rank, one away and two away.
    gaps = np.abs(np.arange(RANKS) - ranks[..., None])
    nearby = [2 * (rest * (gaps == gap)).sum(axis=2, keepdims=True) for gap in range(3)]
    return np.concatenate([by_both_ranks, *nearby], axis=2, dtype=np.float32)


def _fit_logit(features: Array, allowed: Array, chosen: Array) -> Array:
    """Return [feature]: the weights that make the chosen cards likeliest, by Newton's method.

    `features` is [lay, card, feature]. `allowed` and `chosen` are [lay, card].
    """
    feature_count = features.shape[2]
    features = features.astype(float)
    weights = np.zeros(feature_count)
    for _ in range(_NEWTON_STEPS):
        appeal = np.where(allowed, features @ weights, -np.inf)
        chance = np.exp(appeal - appeal.max(axis=1, keepdims=True))
        chance /= chance.sum(axis=1, keepdims=True)
        centred = features - np.einsum("lc,lcf->lf", chance, features)[:, None]
        gradient = centred[chosen].sum(axis=0) - _RIDGE * weights
        scaled = (centred * np.sqrt(chance)[:, :, None]).reshape(-1, feature_count)
        curvature = scaled.T @ scaled + _RIDGE * np.eye(feature_count)
        weights += np.linalg.solve(curvature, gradient)
    # Rounded, so that the order in which a machine adds does not reach the tables.
    return weights.round(3)


def _as_bytes(series: SeriesTables, appeal: Array) -> Array:
    """Return `appeal` [series, rank] as the bytes that `tables.LIKING` decodes.

    The best card on each series gets 255, and only a card that does not fit gets zero.
    """
    fits = series.fits[:, :RANKS]
    best = np.where(fits, appeal, -1e9).max(axis=1, keepdims=True)
    steps = np.clip(np.rint((appeal - best) * LIKING_STEPS) + _BEST_BYTE, 1, _BEST_BYTE)
    return np.where(fits, steps, 0).astype(np.uint8)
