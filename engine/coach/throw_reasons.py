"""Explains in words why one throw makes more points than another.

Where the scores decide instead, `throw_to_win.py` gives the reason.
"""

from engine.coach.breakdown import Breakdown, Part, deciding_part, points_by_part, points_gained
from engine.coach.phrases import choosing, join_sentences, whose_crib
from engine.coach.situation import is_our_crib
from engine.strategy.expert import Candidate
from engine.views import SeatView

_PLACES = {Part.HAND: "in the hand", Part.CRIB: "in the crib", Part.PEGGING: "in pegging"}


def why_throw_for_points(
    view: SeatView, best: Candidate, rival: Candidate, runner_up: Candidate
) -> str | None:
    """Return the part in which `best` beats `rival`, and then the figures for every part.

    Return None if the runner-up is better than `best` in that part.
    """
    gains = points_by_part(best, rival)
    part = deciding_part(gains)
    if points_by_part(best, runner_up)[part] < 0:
        return None
    total = f"{points_gained(best, rival):.1f} points"
    if not any(gains[other] for other in Part if other is not part):
        figures = f"on average it gains {total}, all {_PLACES[part]}"
    else:
        figures = f"on average it {_gains_and_losses(gains, part)}: {total} in all"
    return join_sentences(
        f"{advantage(view, part)} than {choosing(rival)}", figures, _note_for_three(view, gains)
    )


def trade_text(view: SeatView, best: Candidate, toss_up: Candidate) -> str | None:
    """Return what `best` gains and loses against a throw that is as good, unless they are alike."""
    gains = points_by_part(best, toss_up)
    if not any(gains.values()):
        return None
    trade = f"against that, this throw {_gains_and_losses(gains, deciding_part(gains))}"
    return join_sentences(trade, _note_for_three(view, gains))


def advantage(view: SeatView, part: Part) -> str:
    """Return the words for being better in one part, such as "it gives their crib less"."""
    if part is Part.HAND:
        return "it keeps a better hand"
    if part is Part.PEGGING:
        return "it keeps better cards for pegging"
    return f"it gives {whose_crib(view)} {'more' if is_our_crib(view) else 'less'}"


def _gains_and_losses(gains: Breakdown, first: Part) -> str:
    """Return words such as "gains 1.2 in the crib, and loses 0.4 in the hand", `first` leading."""
    in_order = [first, *(part for part in Part if part is not first)]
    clauses = []
    for verb, sign in (("gains", 1), ("loses", -1)):
        figures = [
            f"{abs(gains[part]):.1f} {_PLACES[part]}" for part in in_order if sign * gains[part] > 0
        ]
        if figures:
            *others, last = figures
            clauses.append(f"{verb} {', '.join(others)} and {last}" if others else f"{verb} {last}")
    return ", and ".join(clauses)


def _note_for_three(view: SeatView, gains: Breakdown) -> str | None:
    """Return a sentence that explains the figure for an opponent's crib, at a table of three."""
    if view.table.rules.sides == 3 and gains[Part.CRIB] and not is_our_crib(view):
        return "their crib counts half, as you have two opponents"
    return None
