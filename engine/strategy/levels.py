"""The computer's three levels, and `choose`, which makes a move for one of them."""

import random
from enum import Enum

from engine.moves import Declare, Lay, Move, Throw
from engine.scoring import score_show
from engine.state import Phase
from engine.views import SeatView


class Level(Enum):
    """How well the computer plays."""

    EASY = "easy"
    MEDIUM = "medium"
    EXPERT = "expert"


def choose(level: Level, view: SeatView, rng: random.Random) -> Move:
    """Return the computer's move for a seat, from what that seat can see and nothing else.

    Only Easy draws on `rng`. Raise `ValueError` if the seat does not owe a move.
    """
    # Imported here, so that a module which only names a level does not import numpy.
    from engine.strategy import easy, expert, family, medium, tables
    from engine.strategy.family import medium as family_medium

    table = view.table
    seat = view.seat
    if seat not in table.to_move:
        raise ValueError("that seat does not owe a move")
    # With muggins on, every level counts its show correctly.
    if table.showing and table.starter:
        score = score_show(table.showing.cards, table.starter, table.showing.crib)
        return Declare(seat, score.points)
    # Suits do not matter in the play, so cards of one rank leave nothing to choose.
    if len({card.rank for card in view.playable}) == 1:
        return Lay(seat, view.playable[0])

    throwing = table.phase is Phase.DISCARD
    three_or_four = table.rules.seats > 2
    if level is Level.EASY:
        return Throw(seat, easy.throw(view, rng)) if throwing else Lay(seat, easy.lay(view, rng))
    if level is Level.MEDIUM:
        if three_or_four:
            return family_medium.move(view)
        return Throw(seat, medium.throw(view)) if throwing else Lay(seat, medium.lay(view))
    candidates = (
        family.candidates(view) if three_or_four else expert.candidates(tables.load(), view)
    )
    return candidates[0].move
