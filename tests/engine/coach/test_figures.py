"""The figures that the coach reads agree with those that ranked the moves."""

import pytest

from engine.coach.breakdown import chances_by_part
from engine.coach.costs import ranked_candidates
from engine.strategy import expert, family, tables
from engine.strategy.levels import Level, choose
from engine.views import seat_view
from tests.engine.coach.positions import position
from tests.engine.table import PONE, card, lay, playing

VIEWS = [seat_view(*position(7, number)) for number in range(40)]


def test_a_throw_s_parts_add_up_to_its_gain_in_points_and_nearly_in_chances():
    for view in (view for view in VIEWS if not view.thrown):
        best, *_, worst = ranked_candidates(view)
        assert best.move == choose(Level.EXPERT, view, None)
        gain = sum(best.parts) - sum(worst.parts)
        assert gain == pytest.approx(best.points - worst.points, abs=1e-4)
        # The parts act on each other a little, and at a larger table a rank shares its sample.
        gain = sum(chances_by_part(view, best, worst).values())
        assert gain == pytest.approx(best.chance - worst.chance, rel=0.25, abs=0.005)


def test_a_card_s_chance_lies_between_its_own_and_their_pegging_out():
    for view in (view for view in VIEWS if view.playable):
        is_larger = view.table.rules.seats > 2
        outlooks = family.outlooks(view) if is_larger else expert.outlooks(tables.load(), view)
        for option in ranked_candidates(view):
            outlook = outlooks[option.move.card]
            assert outlook.i_peg_out - 1e-4 <= option.chance <= 1 - outlook.they_peg_out + 1e-4


def test_a_play_with_nothing_left_to_chance_has_an_exact_outlook():
    state = lay(playing("KS QS JS 9S", "QH JD TD KH", "2C"), "KS QH JS JD QS TD")
    # Each has one card, and pone leads. Whatever the dealer holds, it is the last card.
    view = seat_view(state._replace(scores=(120, 120)), PONE)
    assert expert.outlooks(tables.load(), view) == {card("9S"): pytest.approx((0, 1, 0), abs=1e-5)}
