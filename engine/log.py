"""Replays a game from its log, which lists each move with the scores after it."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from engine.game import IllegalMove, apply
from engine.happenings import Happening, Scores
from engine.moves import Move
from engine.state import State


class Entry(NamedTuple):
    """One line of a game's log: a move, and the sides' scores after it."""

    move: Move
    scores: Scores


class Step(NamedTuple):
    """One replayed move, with the states before and after it and what followed from it."""

    before: State
    move: Move
    after: State
    happenings: tuple[Happening, ...]


class BadLog(ValueError):
    """The error for a log with a wrong entry. `index` is that entry's position, from 0."""

    def __init__(self, index: int, reason: str) -> None:
        super().__init__(f"move {index + 1}: {reason}")
        self.index = index
        self.reason = reason


def write_scores(scores: Scores) -> str:
    """Return the scores as a log writes them, such as `57-61`."""
    return "-".join(str(score) for score in scores)


def replay(start: State, log: Iterable[Entry]) -> Iterator[Step]:
    """Make each logged move again, beginning at `start`, and yield a `Step` for each.

    Raise `BadLog` on reaching a move that is illegal, or that does not give the logged scores.
    """
    state = start
    for index, (move, scores) in enumerate(log):
        try:
            after, happenings = apply(state, move)
        except IllegalMove as error:
            raise BadLog(index, f"illegal move: {error}") from None
        if after.scores != scores:
            logged = write_scores(scores)
            actual = write_scores(after.scores)
            raise BadLog(index, f"wrong score: it says {logged}, but the move makes it {actual}")
        yield Step(state, move, after, happenings)
        state = after
