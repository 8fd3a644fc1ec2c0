"""Explains in words why one card is better to lay than another.

`lay_aims.py` says what the better card gains, and this file picks a fact from `lay_facts.py` that
shows that gain. Where no fact does, it names the gain itself.
"""

from collections.abc import Callable, Iterator

from engine.coach import lay_facts
from engine.coach.candidates import cards_of
from engine.coach.comparison import Comparison
from engine.coach.lay_aims import Aim, Aims, aims_of
from engine.coach.lay_facts import Lays
from engine.coach.phrases import join_sentences, pegs_text, what_both_need, wins_more
from engine.coach.situation import counts_first, points_needed
from engine.coach.trial_lay import pegs_now, try_lay
from engine.scoring import score_show
from engine.strategy.expert import Candidate
from engine.views import SeatView

# A player whose hand leaves them at most this many points short is told to peg the rest.
_PEGGABLE_POINTS = 4

# Each kind of fact with the aims that it serves, the most convincing first.
_FACTS: list[tuple[Callable[[Lays], Iterator[str]], set[Aim]]] = [
    (lay_facts.safety_facts, {Aim.STOP_THEM}),
    (lay_facts.answer_facts, {Aim.SCORE}),
    (lay_facts.likely_safety_facts, {Aim.STOP_THEM}),
    (lay_facts.go_facts, set(Aim)),
    (lay_facts.kept_card_facts, set(Aim)),
]


def what_it_pegs(view: SeatView, option: Candidate) -> str | None:
    """Return a sentence such as "it makes 31 for 2", or None if the card pegs nothing."""
    pegs = pegs_now(view, cards_of(option.move)[0])
    return f"it {pegs_text(pegs)}" if pegs.points else None


def why_lay_for_points(
    view: SeatView, best: Candidate, rival: Candidate, runner_up: Candidate
) -> str:
    """Return what the card `best` pegs, and why it gains more points than `rival`."""
    lays = _try_all(view, best, rival, runner_up)
    why = None
    if not _pegs_more_now(lays):
        aims = aims_of(view, best, rival).for_points
        why = _first_fact(lays, aims) or _points_text(lays, aims)
    return join_sentences(what_it_pegs(view, best), why)


def why_lay_to_win(view: SeatView, best: Candidate, rival: Candidate, runner_up: Candidate) -> str:
    """Return what both sides need, what `best` pegs, and why it wins more often than `rival`."""
    lays = _try_all(view, best, rival, runner_up)
    aims = aims_of(view, best, rival)
    why = join_sentences(what_it_pegs(view, best), _why_it_wins(lays, aims))
    if why.startswith("it "):
        # After a sentence about the hand, "it" would seem to mean the hand.
        why = f"this card {why.removeprefix('it ')}"
    return join_sentences(
        what_both_need(view),
        _hand_text(view) if aims.may_reach_show else None,
        why,
        f"{wins_more(best, rival)} after {lays.worse.card}",
    )


def why_not(view: SeatView, best: Candidate, tempting: Candidate) -> str:
    """Return why a worse card should be passed up, although it pegs more than `best` now."""
    better, worse = (try_lay(view, cards_of(option.move)[0]) for option in (best, tempting))
    plainly = f"{lay_facts.temptation_text(worse)}, but it does worse in the end"
    return lay_facts.bait_text(better, worse) or plainly


def _try_all(view: SeatView, *options: Candidate) -> Lays:
    return Comparison(view, *(try_lay(view, cards_of(option.move)[0]) for option in options))


def _pegs_more_now(lays: Lays) -> bool:
    return lays.has_more(lambda lay: lay.pegs.points)


def _first_fact(lays: Lays, aims: list[Aim]) -> str | None:
    """Return the most convincing fact that serves one of `aims`, or None if there is none."""
    for facts, aims_served in _FACTS:
        if aims_served.intersection(aims) and (fact := next(facts(lays), None)):
            return fact
    return None


def _why_it_wins(lays: Lays, aims: Aims) -> str | None:
    """Return why the better card wins more, or None if what it pegs now is reason enough."""
    if Aim.STOP_THEM in aims.for_pegging_out and (fact := lay_facts.winning_replies_text(lays)):
        return fact
    main_aims = aims.for_pegging_out or aims.for_points
    if Aim.SCORE in main_aims and _pegs_more_now(lays):
        return None
    if fact := _first_fact(lays, main_aims):
        return fact
    if not aims.for_pegging_out:
        return _points_text(lays, main_aims)
    than = f"to win by pegging than after {lays.worse.card}"
    if main_aims[0] is Aim.SCORE:
        return f"you are likelier {than}"
    return f"{_they(lays.view)} are less likely {than}"


def _points_text(lays: Lays, aims: list[Aim]) -> str:
    """Return a sentence that says whose average pegging the better card changes."""
    if not aims:
        return f"it gains no points on {lays.worse.card}, but its risks suit these scores better"
    who = "you peg more" if aims[0] is Aim.SCORE else f"{_they(lays.view)} peg less"
    return f"on average, {who} in the rest of the play than after {lays.worse.card}"


def _they(view: SeatView) -> str:
    return "they" if view.table.rules.seats == 2 else "your opponents"


def _hand_text(view: SeatView) -> str | None:
    """Return a sentence if the seat counts first, and its hand is enough to win or nearly."""
    assert view.table.starter
    kept = [card for card in view.dealt if card not in view.thrown]
    in_hand = score_show(kept, view.table.starter).points
    short_by = points_needed(view).mine - in_hand
    if not counts_first(view) or not in_hand or short_by > _PEGGABLE_POINTS:
        return None
    rest = f"leaves you {short_by} to peg" if short_by > 0 else "is enough"
    return f"you count first, and your hand {rest}"
