"""Gives Expert's choice, with a reason that a beginner can check against the cards.

This file chooses which other option, the "rival", to compare it with. `lay_reasons.py`,
`throw_reasons.py` and `throw_to_win.py` word the comparison.
"""

from collections.abc import Sequence
from typing import NamedTuple

from engine.coach import costs
from engine.coach.candidates import cards_of, group_alike
from engine.coach.costs import FREE, chances_decide, cost_of
from engine.coach.lay_reasons import what_it_pegs, why_lay_for_points, why_lay_to_win, why_not
from engine.coach.phrases import choosing, join_sentences, what_both_need
from engine.coach.situation import near_the_finish, points_needed
from engine.coach.throw_reasons import trade_text, why_throw_for_points
from engine.coach.throw_to_win import why_throw_to_win
from engine.coach.trial_lay import pegs_now
from engine.moves import Lay, Throw
from engine.strategy.expert import Candidate
from engine.views import SeatView


class Hint(NamedTuple):
    """The move that Expert would make, and why."""

    move: Throw | Lay
    reason: str


def hint(view: SeatView) -> Hint:
    """Return Expert's move, with its reason, for a seat that must throw or lay a card.

    Raises ValueError if the seat has nothing to throw or lay.
    """
    options = costs.ranked_candidates(view)
    return Hint(options[0].move, explain(view, options))


def explain(
    view: SeatView, options: Sequence[Candidate], instead_of: Candidate | None = None
) -> str:
    """Return why the first of `options` is the best.

    It is compared with `instead_of`, the player's own choice, if that is given and is worse.
    Otherwise it is compared with the runner-up, or if that is a toss-up, with a worse option.
    The text is written to follow "Play 5♥: " or "Throw 5♥ J♣: ", and has no final full stop.
    """
    best = options[0]
    pegs = None
    if isinstance(best.move, Lay):
        pegs = what_it_pegs(view, best)
        if _points_now(view, best) >= points_needed(view).mine:
            return f"{pegs}, which wins the game"

    if instead_of is not None and cost_of(view, best, instead_of) != FREE:
        return _why_better(view, best, [instead_of], runner_up=instead_of)

    # Comparing it with the same ranks in other suits would teach nothing.
    others = [group[0] for group in group_alike(options)[1:]]
    if not others:
        only = "card" if len(view.playable) == 1 else "rank"
        return pegs or f"it is the only {only} that you can play"

    worse = [other for other in others if cost_of(view, best, other) != FREE]
    if not worse:
        return _why_when_all_are_level(view, best, others, pegs)
    return _why_better(view, best, worse, runner_up=others[0])


def _why_better(
    view: SeatView, best: Candidate, worse: Sequence[Candidate], runner_up: Candidate
) -> str:
    """Return why `best` beats the first of the `worse` options, and name any toss-up with it."""
    toss_up = None if runner_up in worse else f"{choosing(runner_up)} is about as good"
    if isinstance(best.move, Lay):
        return join_sentences(_why_lay(view, best, worse, runner_up), toss_up)
    # The first is passed over only if the runner-up is a toss-up that does the same thing better.
    for rival in worse:
        why = why_throw_to_win if chances_decide(view, best, rival) else why_throw_for_points
        if reason := why(view, best, rival, runner_up):
            return join_sentences(reason, toss_up)
    if near_the_finish(view):
        return join_sentences(what_both_need(view), toss_up)
    return join_sentences(toss_up, trade_text(view, best, runner_up))


def _why_lay(
    view: SeatView, best: Candidate, worse: Sequence[Candidate], runner_up: Candidate
) -> str:
    """Return why a card beats the first of `worse`, and why any that scores more is passed up."""
    why = why_lay_to_win if chances_decide(view, best, worse[0]) else why_lay_for_points
    reason = why(view, best, worse[0], runner_up)
    tempting = max(worse, key=lambda option: _points_now(view, option))
    if _points_now(view, tempting) <= _points_now(view, best):
        return reason
    warning = why_not(view, best, tempting)
    # The warning may already be the reason itself.
    return reason if warning.lower() in reason.lower() else join_sentences(reason, warning)


def _why_when_all_are_level(
    view: SeatView, best: Candidate, others: Sequence[Candidate], pegs: str | None
) -> str:
    """Return the reason to give when every other option is a toss-up with `best`."""
    if pegs and all(_points_now(view, other) < _points_now(view, best) for other in others):
        return pegs
    if not near_the_finish(view):
        return join_sentences(pegs, "every choice is about as good")
    return join_sentences(pegs, "at this score, every choice wins about as often")


def _points_now(view: SeatView, option: Candidate) -> int:
    """Return what a card pegs at once, with the go if that is certain."""
    return pegs_now(view, cards_of(option.move)[0]).points
