import pytest

from engine.cards import from_codes
from engine.coach import costs
from engine.coach.candidates import group_alike
from engine.coach.daily import daily_problem
from engine.moves import Deal
from engine.question import Problem, read_question
from engine.rules import Rules
from engine.scoring import score_ranks
from engine.shuffle import deck_for_deal
from engine.state import opening
from engine.strategy.discards import throws_best_first
from engine.views import seat_view
from tests.engine.table import PONE, dealt, make

DAY = 20_819


def test_a_problem_is_ranked_as_expert_would_in_the_game():
    state, _ = dealt("3C 4D 4H 5S", "AS 2S 9D 9H", scores=(113, 101))
    problem = Problem(state.dealt[PONE][::-1], own_crib=False, scores=(113, 101))
    assert costs.ranked_candidates(problem.view) == costs.ranked_candidates(seat_view(state, PONE))


def test_throws_are_alike_unless_their_suits_matter():
    def rows(codes):
        return len(
            group_alike(costs.ranked_candidates(Problem(from_codes(codes), True, (0, 0)).view))
        )

    assert rows("2C 2D 7H 7S KC KD") == 6
    assert rows("2C 2D 7C 9C KC KD") > rows("2H 2D 7S 9C KC KD")


def test_the_day_s_problem_hangs_on_the_secret_and_the_date_alone():
    problem = daily_problem(b"one", DAY)
    assert problem == daily_problem(b"one", DAY)
    assert problem.cards != daily_problem(b"two", DAY).cards
    assert problem.cards != daily_problem(b"one", DAY + 1).cards


def test_each_day_has_one_answer_and_the_obvious_throw_is_right_only_sometimes():
    obvious = 0
    for day in range(18):
        problem = daily_problem(b"one", DAY + day)
        best, second, *_ = (
            group[0] for group in group_alike(costs.ranked_candidates(problem.view))
        )
        assert costs.cost_of(problem.view, best, second) != costs.FREE
        choices = throws_best_first(problem.cards, problem.own_crib)
        in_hand = {choice.throw: score_ranks(choice.keep).points for choice in choices}
        obvious += in_hand[best.move.cards] == max(in_hand.values())
    assert 2 <= obvious <= 10


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_a_question_about_the_cards_in_hand_gives_them_away(seats):
    start = opening(Rules(seats=seats), 0)
    view = seat_view(make(start, Deal(deck_for_deal(b"seed", 0, 1))), 0)
    ranks = [each.rank.label for each in view.dealt]
    spare = next(label for label in "23456789" if label not in ranks)
    for asked in (ranks[:4], ranks[1:5], [spare, *ranks][-6:]):
        assert read_question(" ".join(asked), sizes=(4, 5, 6)).gives_away(view)
    other = read_question(" ".join([spare, spare, *ranks[:4]]), sizes=(6,))
    assert not other.gives_away(view)
    assert not other.gives_away(seat_view(start, 0))
