"""Explains in words why one throw wins more often than another, where the scores decide.

The reason is a fact about the part of the throw that gains the chances. Each function whose name
ends in `_facts` yields the true facts about one part, the most telling first.
"""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from engine.cards import Cards
from engine.coach.breakdown import Part, chances_by_part, deciding_part
from engine.coach.candidates import cards_of
from engine.coach.comparison import Comparison
from engine.coach.phrases import (
    cards_text,
    choosing,
    join_sentences,
    what_both_need,
    whose_crib,
    wins_more,
)
from engine.coach.situation import counts_first, dealer_must_peg_out, is_our_crib, points_needed
from engine.coach.throw_reasons import advantage
from engine.scoring import score_ranks, score_show
from engine.strategy import tables
from engine.strategy.beliefs import unseen_cards
from engine.strategy.expert import Candidate
from engine.strategy.family.throws import worth_to
from engine.strategy.throw_chances import chances_of_pegging_enough
from engine.views import SeatView

# The player who counts first seldom pegs more than this in the play.
_USUAL_PEGS = 3
# The least difference that shows in figures with one decimal.
_VISIBLE_POINTS = 0.1
# A difference in a chance that is smaller than this is no difference.
_NOTICEABLE_CHANCE = 0.002


class _TrialThrow(NamedTuple):
    """A throw that a seat could make, with what its hand and its crib could score."""

    option: Candidate
    kept: Cards
    # The points of the kept cards with each possible starter.
    shows: list[int]
    average_hand: float
    # The crib's average, whoever it belongs to, and what that is worth to the seat.
    average_crib: float
    crib_worth: float

    @property
    def thrown(self) -> Cards:
        return cards_of(self.option.move)

    def starters_reaching(self, points: int) -> int:
        """Return how many starters give the kept cards at least this many points."""
        return len([show for show in self.shows if show >= points])


_Throws = Comparison[_TrialThrow]


def why_throw_to_win(
    view: SeatView, best: Candidate, rival: Candidate, runner_up: Candidate
) -> str | None:
    """Return what both sides need, why `best` wins more often than `rival`, and by how much.

    Return None if the runner-up is better than `best` in the part that decides.
    """
    gains = chances_by_part(view, best, rival)
    part = deciding_part(gains)
    if runner_up != rival and chances_by_part(view, best, runner_up)[part] < -_NOTICEABLE_CHANCE:
        return None
    throws = Comparison(view, *(_try_throw(view, option) for option in (best, rival, runner_up)))
    match part:
        case Part.HAND:
            if sure_hand := _sure_hand_text(throws, gains[part]):
                return join_sentences(sure_hand, wins_more(best, rival))
            facts = _hand_facts(throws, gains[part])
        case Part.CRIB:
            facts = _crib_facts(throws)
        case Part.PEGGING:
            facts = _pegging_facts(throws, gains[part])
    fact = next(facts, f"at this score, {_plain_advantage(view, part, rival)}")
    return join_sentences(_situation(view, part), fact, wins_more(best, rival))


def _try_throw(view: SeatView, option: Candidate) -> _TrialThrow:
    """Try making a throw, and score the cards that are kept with every possible starter."""
    assert option.parts
    kept = tuple(card for card in view.dealt if card not in cards_of(option.move))
    point_in_crib = worth_to(view.table.rules, view.seat, view.table.dealer)
    return _TrialThrow(
        option,
        kept,
        shows=[score_show(kept, starter).points for starter in unseen_cards(view.dealt)],
        average_hand=option.parts.hand,
        average_crib=option.parts.crib / point_in_crib,
        crib_worth=option.parts.crib,
    )


def _situation(view: SeatView, part: Part) -> str:
    """Return how near both sides are to winning, and what follows from that for the show."""
    needs = what_both_need(view)
    if dealer_must_peg_out(view):
        return join_sentences(needs, "the dealer always pegs, so the game will end in the play")
    if part is Part.HAND and counts_first(view):
        return f"{needs}, and you count first"
    return needs


def _sure_hand_text(throws: _Throws, chance_gained: float) -> str | None:
    """Return advice for a seat that counts first, if only `better` is sure to be enough."""
    view, better, worse, runner_up = throws
    needed = points_needed(view).mine
    sure = min(better.shows)
    if not counts_first(view) or not min(runner_up.shows) < needed <= sure:
        return None
    starters, reaching = len(worse.shows), worse.starters_reaching(needed)
    if starters - reaching < _starters_that_explain(throws, chance_gained):
        return None
    return join_sentences(
        f"you need {needed} and count first, so keep the sure {sure} in {cards_text(better.kept)}",
        f"{choosing(worse.option)} makes {needed} with {reaching} of the {starters} starters",
    )


def _starters_that_explain(throws: _Throws, chance_gained: float) -> float:
    """Return the fewest extra winning starters that could account for half of a gain in chances."""
    return max(len(throws.better.shows) * chance_gained / 2, 1)


def _hand_facts(throws: _Throws, chance_gained: float) -> Iterator[str]:
    view, better, worse, _ = throws
    needed = points_needed(view).mine
    if counts_first(view):
        enough = _starters_that_explain(throws, chance_gained)
        totals = range(needed, max(needed - _USUAL_PEGS, 1) - 1, -1)
        if total := _most_telling_total(throws, totals, by=enough):
            if_pegged = f"if you peg {needed - total}, " if total < needed else ""
            yield if_pegged + _starters_text(throws, total)
    if throws.has_more(lambda throw: throw.average_hand, by=_VISIBLE_POINTS):
        yield _averages_text(throws, Part.HAND, better.average_hand, worse.average_hand)
    if total := _most_telling_total(throws, range(needed, 0, -1), by=1):
        yield _starters_text(throws, total)


def _most_telling_total(throws: _Throws, totals: range, by: float) -> int | None:
    """Return the total that `better` reaches with the most extra starters, if at least `by`."""
    favourable = [
        total
        for total in totals
        if throws.has_more(partial(_TrialThrow.starters_reaching, points=total), by)
    ]

    def extra_starters(total: int) -> int:
        return throws.better.starters_reaching(total) - throws.worse.starters_reaching(total)

    return max(favourable, key=extra_starters, default=None)


def _starters_text(throws: _Throws, total: int) -> str:
    """Return a sentence that compares how many starters bring each hand to `total`."""
    starters = len(throws.better.shows)
    more = throws.better.starters_reaching(total)
    fewer = throws.worse.starters_reaching(total)
    how_many = "all" if more == starters else f"{more} of the"
    return (
        f"your hand makes {total} or more with {how_many} {starters} starters,"
        f" against {fewer} if you throw {cards_text(throws.worse.thrown)}"
    )


def _averages_text(throws: _Throws, part: Part, better: float, worse: float) -> str:
    return (
        f"{advantage(throws.view, part)}: {better:.1f} points on average,"
        f" against {worse:.1f} if you throw {cards_text(throws.worse.thrown)}"
    )


def _crib_facts(throws: _Throws) -> Iterator[str]:
    view, better, worse, _ = throws
    if throws.has_more(lambda throw: throw.crib_worth, by=_VISIBLE_POINTS):
        yield _averages_text(throws, Part.CRIB, better.average_crib, worse.average_crib)
    if is_our_crib(view) and throws.has_more(lambda throw: score_ranks(throw.thrown).points):
        sure = score_ranks(better.thrown).points
        yield f"it puts a sure {sure} in your crib, which {choosing(worse.option)} does not"


def _pegging_facts(throws: _Throws, chance_gained: float) -> Iterator[str]:
    view = throws.view
    if view.table.rules.seats > 2:
        return
    needed = points_needed(view)
    enough = max(chance_gained / 2, _NOTICEABLE_CHANCE)
    than = f"than if you throw {cards_text(throws.worse.thrown)}"

    def chances(throw: _TrialThrow) -> tuple[float, float]:
        return chances_of_pegging_enough(tables.load(), view, throw.kept)

    if throws.has_more(lambda throw: chances(throw)[0], by=enough):
        yield f"the cards that you keep are likelier to peg your {needed.mine} {than}"
    if throws.has_less(lambda throw: chances(throw)[1], by=enough):
        yield f"they are less likely to peg their {needed.theirs} {than}"


def _plain_advantage(view: SeatView, part: Part, rival: Candidate) -> str:
    """Return words that only name the deciding part, for when no fact shows why it is better."""
    if part is not Part.CRIB:
        return f"{advantage(view, part)} than {choosing(rival)}"
    # The crib's average may be no better, so this must not say "more" or "less" points.
    effect = "more likely to help" if is_our_crib(view) else "less likely to hurt"
    thrown = cards_text(cards_of(rival.move))
    return f"{whose_crib(view)} is {effect} you than if you throw {thrown}"
