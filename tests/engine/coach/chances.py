"""A plain model of a throw's chance of winning a game of two, to see which part of it decides.

It shares Expert's stored tables and none of its code. The other hand has no flush or nobs here.
"""

from itertools import product

import numpy as np

from engine.cards import Rank
from engine.strategy import tables
from engine.strategy.ranks import HAND_SIZE, ranks_of, unseen_ranks, ways_to_draw

# More than a hand and a crib can score together.
SHOWS = 60


def chances_gained(at, rival):
    """What the best throw gains on another in each part, when only that part is exchanged."""
    their_hands = _their_hands(at)
    both = (at.best, rival)
    shows = {pair: _shows(at, *pair, their_hands) for pair in product(both, both)}
    values = {option: [_values(at, option, heels) for heels in (0, 2)] for option in both}

    def chance(hand, crib, pegging):
        return sum(np.vdot(*each) for each in zip(shows[hand, crib], values[pegging], strict=True))

    pairs = list(product(both, both))
    return {
        "hand": np.mean([chance(at.best, a, b) - chance(rival, a, b) for a, b in pairs]),
        "crib": np.mean([chance(a, at.best, b) - chance(a, rival, b) for a, b in pairs]),
        "pegging": np.mean([chance(a, b, at.best) - chance(a, b, rival) for a, b in pairs]),
    }


def _their_hands(at):
    """For each rank of starter, [points]: the chance that the other hand scores so many."""
    hands = {}
    for starter in at.unseen:
        if starter.rank not in hands:
            unseen = unseen_ranks(ranks_of([*at.view.dealt, starter]))
            weights = ways_to_draw(HAND_SIZE, unseen) * tables.load().keeps[int(not at.own_crib)]
            points = tables.load().show[:, starter.rank - 1]
            hands[starter.rank] = np.bincount(points, weights, minlength=30) / weights.sum()
    return hands


def _shows(at, hand, crib, their_hands):
    """[starter is a jack, my show, their show]: the chance of each, the crib included."""
    shows = np.zeros((2, SHOWS, SHOWS))
    for starter, points, cribs in zip(at.unseen, at.shows(hand), at.cribs(crib), strict=True):
        mine, theirs = np.eye(30)[points], their_hands[starter.rank]
        if at.own_crib:
            mine = np.convolve(mine, cribs)
        else:
            theirs = np.convolve(theirs, cribs)
        shows[int(starter.rank is Rank.JACK), : len(mine), : len(theirs)] += np.outer(mine, theirs)
    return shows / len(at.unseen)


def _values(at, option, heels):
    """[my show, their show]: the chance of winning, over every way that the play may go."""
    need = at.need - heels * at.own_crib
    their_need = at.their_need - heels * (not at.own_crib)
    if min(need, their_need) <= 0:
        return np.full((SHOWS, SHOWS), float(need <= 0))
    my_pegs, their_pegs = at.pegging(option)
    i_peg_out, they_peg_out = my_pegs[need:].sum(), their_pegs[their_need:].sum()
    # If both would peg out, whoever is nearer is the likelier to be first.
    in_the_play = i_peg_out * (1 - they_peg_out * need / (need + their_need))
    # [what I still need, what they do]: my chance once this deal is counted, the non-dealer first.
    odds = tables.load().odds
    afterwards = 1 - odds.T if at.own_crib else odds
    mine, theirs = _still_needed(need, my_pegs), _still_needed(their_need, their_pegs)
    return in_the_play + mine @ afterwards @ theirs.T


def _still_needed(need, pegs):
    """[show, points still needed]: the chance of that, after a play that falls short of `need`."""
    chances = np.zeros((SHOWS, len(tables.load().odds)))
    for pegged, chance in enumerate(pegs[:need]):
        chances[np.arange(SHOWS), np.maximum(need - pegged - np.arange(SHOWS), 0)] += chance
    return chances
