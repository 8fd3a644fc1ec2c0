"""The Expert level in a game of two: it values every choice by its chance of winning the game."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from engine.cards import Card
from engine.moves import Lay, Throw
from engine.state import Phase
from engine.strategy.beliefs import read_play
from engine.strategy.figures import PlayOutlook, ThrowPoints
from engine.strategy.odds import POINT_WORTH
from engine.strategy.ranks import Array, rank_of
from engine.strategy.search import PEG_LIMIT, lay_values
from engine.strategy.stakes import stakes_for_winning
from engine.strategy.tables import Tables
from engine.strategy.throw_chances import value_throws
from engine.views import SeatView


class Candidate(NamedTuple):
    """A move that a seat could make, and what Expert expects from it."""

    move: Throw | Lay
    # The chance of winning the game.
    chance: float
    # What I make less what they make, on average. Only differences between candidates mean much.
    points: float
    # For a throw, where its points come from.
    parts: ThrowPoints | None = None

    @property
    def merit(self) -> float:
        """The figure that candidates are ranked by: the chance, plus a very little for points."""
        return self.chance + POINT_WORTH * self.points


def candidates(tables: Tables, view: SeatView) -> list[Candidate]:
    """Return every throw or card that a seat can choose now, best first.

    Raise `ValueError` if it has nothing to throw or lay.
    """
    if view.table.phase is Phase.DISCARD and not view.thrown:
        return best_first(_throws(tables, view))
    if view.playable:
        return best_first(_lays(tables, view))
    raise ValueError("that seat has no card to throw or lay")


def best_first(candidates: Iterable[Candidate]) -> list[Candidate]:
    """Sort candidates by their merit, which is rounded so that equal ones keep their order."""
    return sorted(candidates, key=lambda candidate: -round(candidate.merit, 9))


def outlooks(tables: Tables, view: SeatView) -> dict[Card, PlayOutlook]:
    """Return what follows from each card that a seat can lay, when it plays on as Expert would."""
    position = read_play(tables, view)
    stakes = stakes_for_winning(tables, view, position)

    def average(figure: Array) -> dict[int, float]:
        """Return, by the rank laid, the average of a figure given as [my pegging, theirs]."""
        # The search chooses by the real part, so it follows the lines that ranked the cards.
        payoff = (stakes.payoff.real + 1j * figure[:, :, None]).astype(np.complex64)
        values = lay_values(tables, position, stakes._replace(payoff=payoff))
        return {rank: value.imag for rank, value in values.items()}

    mine, theirs = np.indices((PEG_LIMIT, PEG_LIMIT))
    my_need, their_need = stakes.needs
    figures = [average(mine >= my_need), average(theirs >= their_need), average(mine)]
    return {
        card: PlayOutlook(*(by_rank[rank_of(card)] for by_rank in figures))
        for card in view.playable
    }


def _throws(tables: Tables, view: SeatView) -> list[Candidate]:
    values = value_throws(tables, view)
    return [
        Candidate(Throw(view.seat, throw), float(chance), float(points), parts)
        for throw, chance, points, parts in zip(
            values.throws, values.chances, values.points, values.parts, strict=True
        )
    ]


def _lays(tables: Tables, view: SeatView) -> list[Candidate]:
    position = read_play(tables, view)
    values = lay_values(tables, position, stakes_for_winning(tables, view, position))
    candidates = []
    for card in view.playable:
        # The search returns two figures in one complex number. The real part is not the chance
        # alone: it has the small bonus for points, as `Candidate.merit` does.
        value = values[rank_of(card)]
        merit = value.real
        lead = value.imag
        chance = merit - POINT_WORTH * lead
        candidates.append(Candidate(Lay(view.seat, card), chance, points=lead))
    return candidates
