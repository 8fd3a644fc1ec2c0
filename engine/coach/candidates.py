"""Looks at the cards in a seat's options: which they are, what they score, and which are alike."""

from collections.abc import Iterable

from engine.cards import Cards, Rank
from engine.moves import Lay, Throw
from engine.scoring import score_ranks
from engine.strategy.expert import Candidate
from engine.views import SeatView

# Options that are closer than this in points make about the same.
TOSS_UP_POINTS = 0.1


def cards_of(move: Throw | Lay) -> Cards:
    """Return the cards of a throw in sorted order, or the one card that is laid."""
    return tuple(sorted(move.cards)) if isinstance(move, Throw) else (move.card,)


def ranks_in(option: Candidate) -> list[Rank]:
    """Return the ranks of the cards that an option throws or lays, lowest first."""
    return [card.rank for card in cards_of(option.move)]


def obvious_points(view: SeatView, option: Candidate) -> int:
    """Return the fifteens, pairs and runs that a throw keeps, which a player sees at a glance."""
    kept = [card for card in view.dealt if card not in cards_of(option.move)]
    return score_ranks(kept).points


def group_alike(options: Iterable[Candidate]) -> list[list[Candidate]]:
    """Group the options that have the same ranks and nearly the same points.

    The order is kept, so if the options come best first, so do the groups and each one's members.
    """
    groups: list[list[Candidate]] = []
    for option in options:
        for group in groups:
            if _are_alike(group[0], option):
                group.append(option)
                break
        else:
            groups.append([option])
    return groups


def _are_alike(first: Candidate, second: Candidate) -> bool:
    """Return whether two options differ only in suits, and the suits hardly change the points."""
    same_ranks = ranks_in(first) == ranks_in(second)
    return same_ranks and abs(first.points - second.points) < TOSS_UP_POINTS
