from functools import cache
from statistics import fmean, stdev

import pytest

from engine.coach.hint import hint
from engine.coach.luck import luck
from engine.coach.review import review
from engine.game import apply
from engine.log import Entry, replay
from engine.moves import Deal, Lay, Resign, Throw, TimeOut
from engine.state import Phase, State
from tests.engine.strategy.games import START, game, turns
from tests.engine.strategy.larger import larger_game
from tests.engine.table import DEALER, EVERY_RULES, PONE, dealt, make, random_record


@cache
def reviewed(player, number):
    return review(START, game(player, player, number), number % 2)


def logged(*moves, start=START):
    state, log = start, []
    for move in moves:
        state, _ = apply(state, move)
        log.append(Entry(move, state.scores))
    return log


def deal_of(*args, **kwargs):
    state, throws = dealt(*args, **kwargs)
    top = (*state.dealt[0], *state.dealt[1], state.face_down)
    rest = (each for each in game("random", "random", 0)[0].move.deck if each not in top)
    return Deal((*top, *rest)), *throws


@pytest.mark.parametrize("number", range(3))
def test_expert_s_games_review_as_faultless(number):
    found = reviewed("expert", number)
    assert len(found.moments) > 15
    assert (found.mistake_indexes, found.given_up_in_discards, found.given_up_in_play) == ([], 0, 0)


@pytest.mark.parametrize("number", range(3))
def test_random_play_reviews_as_poor(number):
    found = reviewed("random", number)
    assert found.given_up_in_discards > 15
    assert found.given_up_in_play > 3
    costs = [found.moments[at].decision.cost for at in found.mistake_indexes]
    assert len(costs) > 5
    assert costs[0].chance > 0.9 * max(cost.chance for cost in costs)


def test_the_levels_review_in_their_order():
    easy, medium, at_random = (
        fmean(
            reviewed(player, n).given_up_in_discards + reviewed(player, n).given_up_in_play
            for n in range(3)
        )
        for player in ("easy", "medium", "random")
    )
    assert 0 < medium < easy < at_random


def test_every_choice_is_kept_with_the_hint_and_the_cards_that_were_hidden():
    choices = [
        (view, move, state.held if state.starter else state.dealt)
        for state, view, move in turns(game("random", "random", 0))
        if move.seat == PONE and len({each.rank for each in view.playable}) != 1
    ]
    moments = reviewed("random", 0).moments
    assert [(one.view, one.made.move, held) for one, held in moments] == choices
    for decision, _ in moments:
        assert decision.best.move == hint(decision.view).move
        assert decision.made in decision.shortlist(3)


def test_a_throw_is_judged_the_same_whatever_the_starter_and_the_other_hand():
    first, second = (
        review(START, logged(*deal_of("2C 4D 9H KS", *hidden), Resign(PONE)), PONE)
        for hidden in (("AS 3S 7D 8D", "9C", "5C 5D QH QD"), ("6C 6D 6H TS", "7H", "5C 5D AH 2H"))
    )
    assert first.mistake_indexes == [0]
    assert first.moments[0].decision == second.moments[0].decision


def played_out(*cards, scores=(0, 0), seat=PONE):
    """The review of one deal, in which each lays the lowest card that fits."""
    start = START._replace(scores=scores)
    moves = list(deal_of(*cards))
    state = make(start, *moves)
    while state.phase is Phase.PLAY:
        moves.append(Lay(state.turn, state.playable(state.turn)[0]))
        state = make(state, moves[-1])
    return review(
        start, logged(*moves, *([] if state.won else [Resign(DEALER)]), start=start), seat
    )


def test_the_best_hand_is_luck_in_both_cards_and_starter():
    mine, theirs = played_out("5C 5D 5H JS", "AS 3S 7D 8D", "5S", "2C 9D QH QD").luck
    assert mine.cards > 7
    # Over the 46 starters, that hand makes 766 points.
    assert mine.starters == pytest.approx(29 - 766 / 46)
    # The crib makes 6, and a pair of queens thrown to it makes about 5 on average.
    assert mine.cribs == 0 < theirs.cribs < 2


def test_a_hand_or_a_crib_that_was_never_counted_adds_no_luck():
    cards = ("2C 4D 9H KS", "5C 5D 5H JS", "5S", "7C 8C 7D 8D")
    assert sum(played_out(*cards).luck[DEALER]) > 25
    # All that is left is that the starter was no jack.
    assert played_out(*cards, scores=(119, 60)).luck[DEALER] == (0, pytest.approx(-6 / 46), 0)


def test_luck_averages_nothing():
    logs = [game("medium", "medium", number) for number in range(16)]
    found = [luck(list(replay(START, log)), seat) for log in logs for seat in (PONE, DEALER)]
    for part in zip(*found, strict=True):
        assert abs(fmean(part)) < 3 * stdev(part) / len(part) ** 0.5


def test_a_throw_that_could_not_matter_costs_nothing():
    careless = ("5C 5D 5H JS", "2C 9H KD 7C", "3S", "8C 8D 4D KS")
    assert played_out(*careless, seat=DEALER).given_up_in_discards > 1
    assert played_out(*careless, scores=(116, 60), seat=DEALER).given_up_in_discards == 0


@pytest.mark.parametrize("seats", [3, 4])
def test_a_larger_table_is_reviewed_up_to_the_moment_of_leaving(seats):
    log, start = larger_game(seats)
    found = review(start, log, 1)
    assert abs(found.chances[0] - 1 / start.rules.sides) < 0.15
    assert found.given_up_in_discards > 1
    assert found.mistake_indexes
    moves = [entry.move for entry in log]
    left = logged(*moves[:12], Resign(1), *moves[12:], start=start)
    early = review(start, left, 1)
    assert 0 < len(early.moments) < 4
    assert early.chances[-1] == 0


@pytest.mark.parametrize("seat", [0, 1])
@pytest.mark.parametrize("made", [0, 1, 2, 3, 4, 7, 11, 12, 13])
def test_a_game_resigned_at_any_point_is_reviewed(made, seat):
    moves = [entry.move for entry in game("random", "random", 0)[:made]]
    found = review(START, logged(*moves, Resign(PONE)), seat)
    has_thrown = any(isinstance(move, Throw) and move.seat == seat for move in moves)
    assert bool(found.moments) == has_thrown
    assert 0 < found.chances[0] < 1
    assert found.chances[-1] == (seat == DEALER)
    assert len(found.deal_starts) == sum(isinstance(move, Deal) for move in moves)


def test_a_game_lost_on_time_is_reviewed():
    deal, throw, _ = deal_of("2C 4D 9H KS", "AS 3S 7D 8D")
    found = review(START, logged(deal, throw, TimeOut(DEALER)), DEALER)
    assert (found.moments, found.chances[-1]) == ((), 0)


@pytest.mark.parametrize("rules", EVERY_RULES, ids=str)
def test_the_chances_run_from_near_even_to_the_result_under_any_rules(rules):
    record = random_record(7, rules)
    start = State(rules, record.first_dealer)
    end = list(replay(start, record.log))[-1].after
    found = review(start, record.log, PONE)
    assert 0.4 < found.chances[0] < 0.6
    assert all(0 <= chance <= 1 for chance in found.chances)
    assert found.chances[-1] == (end.won.side == PONE)
    assert len(found.deal_starts) == end.deal


def test_an_unfinished_game_is_refused():
    with pytest.raises(ValueError, match="finished"):
        review(START, game("random", "random", 0)[:5], PONE)
