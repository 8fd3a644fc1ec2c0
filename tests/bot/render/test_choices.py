"""One choice has one cost, wherever a screen gives it."""

import random
import re

import pytest

from bot.render.coach import choices
from engine.cards import from_codes
from engine.coach.costs import FREE, ranked_candidates
from engine.coach.decision import Decision, judge
from engine.moves import Lay, Throw
from engine.question import Problem
from engine.views import seat_view
from tests.engine.coach.positions import position
from tests.engine.table import DEALER, card, lay, playing


def screen(decision):
    """What /daily and a page of the replay say of a decision."""
    advice = choices.expert_advice(decision, decision.reason())
    return "\n".join([choices.verdict(decision), advice, choices.shortlist(decision)])


def test_near_the_finish_a_throw_costs_chances_and_no_points():
    view = Problem(from_codes("3C 4D 4H 5S JD QH"), own_crib=False, scores=(113, 101)).view
    text = screen(judge(view, Throw(0, from_codes("4D QH"))))
    assert "-# Cost: 2.8% chance to win\n" in text
    assert "J♦ Q♥ · 100.0%\n4♦ Q♥ · 97.2% ◂ **you**" in text


def test_the_coach_s_note_on_a_card_gives_the_count_that_it_was_played_on():
    state = lay(playing("KS 7S 9C 9D", "QH AD 4D KC", "2C"), "KS QH 7S")
    decision = judge(seat_view(state, DEALER), Lay(DEALER, card("AD")))
    assert choices.lesson(decision, decision.reason()).startswith(
        "🎓 You played A♦ in deal 1, when the count was 27 (K♠ Q♥ 7♠).\n"
        "**4♦ was better.** It makes 31 for 2."
    )


@pytest.mark.parametrize("seed", range(3))
def test_the_cost_is_the_figure_in_the_reason_and_in_the_shortlist(seed):
    chance, with_points = random.Random(seed), 0
    for number in range(30):
        view = seat_view(*position(seed, number))
        options = tuple(ranked_candidates(view))
        decision = Decision(view, options, chance.choice(options))
        if decision.cost == FREE:
            continue
        text = screen(decision)
        cost = re.search(r"Cost: (?:(\S+) points)?(?:, )?(?:(\S+)% chance to win)?\n", text)
        assert cost[1] or cost[2]
        best = re.search(r"Chance to win.*\n.* · (\S+)%", text)[1]
        mine, lost = re.search(r" · (\S+)%(?: · (?:−(\S+)|\S+))? ◂", text).groups()
        assert round(float(best) - float(mine), 1) == float(cost[2] or 0)
        assert lost == cost[1]
        assert set(re.findall(r"(\S+) points(?: in all|, all)", text)) <= {lost}
        with_points += bool(lost)
    assert with_points
