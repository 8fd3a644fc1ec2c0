import pytest

from engine.happenings import Ending
from engine.rules import Rules
from engine.tournament.marks import game_marks

PEGGED_OUT, RESIGNED, TIMED_OUT = Ending.PEGGED_OUT, Ending.RESIGNED, Ending.TIMED_OUT


def figures(marks):
    return [(mark.points, mark.won, mark.spread) for mark in marks]


@pytest.mark.parametrize(
    ("length", "winner", "loser", "ending", "points", "plus", "minus"),
    [
        (121, 121, 120, PEGGED_OUT, 2, 1, -1),
        (121, 121, 91, PEGGED_OUT, 2, 30, -30),
        (121, 121, 90, PEGGED_OUT, 3, 31, -31),
        (121, 121, 60, PEGGED_OUT, 3, 61, -61),
        (61, 61, 31, PEGGED_OUT, 2, 30, -30),
        (61, 61, 30, PEGGED_OUT, 3, 31, -31),
        (121, 0, 0, RESIGNED, 2, 10, -121),
        (121, 40, 100, TIMED_OUT, 2, 10, -21),
        (121, 90, 50, RESIGNED, 2, 40, -71),
        (121, 91, 85, TIMED_OUT, 3, 10, -36),
        (61, 45, 20, RESIGNED, 3, 25, -41),
    ],
)
def test_a_game_is_marked_by_how_it_ended(length, winner, loser, ending, points, plus, minus):
    margin, marks = Rules(length).margin(winner, loser), [(points, True, plus), (0, False, minus)]
    assert figures(game_marks(length, (winner, loser), 0, ending, margin)) == marks
    assert figures(game_marks(length, (loser, winner), 1, ending, margin)) == marks[::-1]
