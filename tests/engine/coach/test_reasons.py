"""Particular positions, each with the reason that is right for it."""

from engine.cards import parse_cards
from engine.coach.costs import FREE
from engine.coach.decision import judge
from engine.coach.hint import hint
from engine.moves import Lay, Throw
from engine.question import Problem
from engine.rules import Rules
from engine.views import seat_view
from tests.engine.table import DEALER, PONE, card, family_dealt, lay, playing


def problem(cards, own_crib, scores=(0, 0)):
    return Problem(parse_cards(cards), own_crib, scores).view


def why_not(view, *codes):
    cards = tuple(map(card, codes))
    move = Lay(view.seat, *cards) if view.playable else Throw(view.seat, cards)
    return judge(view, move).reason()


def test_pegging_is_named_when_it_decides_and_the_parts_add_up():
    view = problem("2c 3d 3h 5h jc kc", own_crib=False)
    assert hint(view).reason == (
        "it keeps better cards for pegging than throwing 3♦ K♣. On average it gains 1.6 in pegging,"
        " and loses 0.4 in the hand and 1.0 in the crib: 0.2 points in all"
    )
    assert why_not(view, "5H", "KC") == (
        "it keeps better cards for pegging than throwing 5♥ K♣. On average it gains 1.0 in pegging"
        " and 2.5 in the crib, and loses 2.8 in the hand: 0.7 points in all"
    )


def test_a_throw_is_not_praised_for_a_crib_that_the_runner_up_beats():
    assert hint(problem("ac 2d 3h 4s jc kd", own_crib=True)).reason == (
        "it keeps better cards for pegging than throwing 2♦ 3♥. On average it gains 1.1 in pegging"
        " and 1.6 in the hand, and loses 2.4 in the crib: 0.3 points in all"
    )


def test_a_dealer_who_needs_one_leaves_no_show_to_keep_for():
    assert hint(problem("4c 5h 7s 8d 8h js", own_crib=False, scores=(119, 120))).reason == (
        "you need 2 and they need 1. The dealer always pegs, so the game will end in the play."
        " The cards that you keep are likelier to peg your 2 than if you throw 4♣ J♠."
        " Your chance to win is 18.2%, against 17.2%"
    )


def test_a_sure_hand_is_the_reason_only_when_the_other_is_not_sure():
    both_sure = hint(problem("2c 4d 6h 7s 8c kd", own_crib=False, scores=(118, 116))).reason
    assert "likelier to peg your 3 than if you throw 4♦ K♦" in both_sure
    one_sure = hint(problem("3c 4d 4h 5s jd qh", own_crib=False, scores=(113, 101))).reason
    assert "keep the sure 8 in 3♣ 4♦ 4♥ 5♠. Throwing 4♦ Q♥ makes 8 with 25 of the 46" in one_sure


def test_the_scores_are_left_out_when_points_decide():
    assert "need" not in hint(problem("3c 4d 4h 5s jd qh", own_crib=False)).reason


def test_the_go_counts_among_the_cards_that_win_for_them():
    state = playing("8C 4S 5H KH", "7D 2D 3D 3S", "JS", "4D QC AD AS", (57, 56), Rules(61))
    state = lay(state, "8C 7D")
    assert (state.scores, state.held[PONE]) == ((57, 60), (card("4S"), card("5H"), card("KH")))
    # On 19, two 4s make a pair. After any of twenty 8s to kings, neither 5♥ nor K♥ fits.
    assert "22 unseen cards would win for them, against 27 after 5♥, counting the go" in why_not(
        seat_view(state, PONE), "5H"
    )


def test_a_card_that_scores_is_said_to_near_the_finish_too():
    state = lay(playing("KS 7S 9C 9D", "QH AD 4D KC", "2C", scores=(119, 114)), "KS QH 7S")
    assert "This card makes 31 for 2" in hint(seat_view(state, DEALER)).reason


def test_a_go_that_is_certain_is_named_and_can_win():
    state = lay(playing("KS QS 9C 9D", "KH JD JC TC", "2C"), "KS KH QS")
    state = lay(state, "JD 9C JC 9D")
    assert hint(seat_view(state, DEALER)).reason == "it pegs 1 for the last card"
    last_hole = seat_view(state._replace(scores=(100, 120)), DEALER)
    assert hint(last_hole).reason == "it pegs 1 for the last card, which wins the game"


def test_a_hint_near_the_finish_gives_a_cause_as_well_as_percentages():
    state = playing("6C 4S 5H KH", "9D 2D 3D 3S", "2H", "2C 3C AD AS", (57, 58), Rules(61))
    assert hint(seat_view(lay(state, "6C 9D"), PONE)).reason == (
        "you need 4 and they need 1. You are likelier to win by pegging than after 5♥."
        " Your chance to win is 6.6%, against 5.2% after 5♥"
    )


def test_at_a_larger_table_suits_do_not_change_the_pegging():
    hands = ("AS 4C 8C 8S JS", "2C 3C 5C 6C 7C", "2D 3D 5D 6D 7D", "2H 3H 5H 6H 7H")
    for turn in range(4):
        seats = hands[-turn:] + hands[:-turn]
        view = seat_view(family_dealt(*seats), turn)
        first, second = (judge(view, Throw(turn, (card(code),))) for code in ("8C", "8S"))
        assert first.made.parts.pegging == second.made.parts.pegging
        assert (first.cost == FREE) == (second.cost == FREE)


def test_the_player_s_own_suits_are_the_ones_explained():
    view = seat_view(playing("6D 6S 3S 4D", "KH QH JH TC", "KC", scores=(116, 113)), PONE)
    for led, kept in (("6D", "6♠"), ("6S", "6♦")):
        assert f"your {kept} makes three of a kind" in why_not(view, led)
