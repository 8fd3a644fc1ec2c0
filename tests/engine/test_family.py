"""Three players, and four as partners. In these stories the last seat deals."""

import pytest

from engine.cards import DECK, from_codes
from engine.game import IllegalMove
from engine.happenings import Departure, Ending, SaidGo, Shown, TookGo, Won
from engine.moves import Deal, Lay, Resign, Throw, TimeOut
from engine.rules import Margin, Rules
from engine.tally import tally_game
from engine.views import table_view
from tests.engine.table import (
    card,
    family_dealt,
    family_playing,
    happenings_of,
    lay,
    make,
    random_record,
    steps,
)

THREE = ("KC QC 2C 3C 7C", "KD QD JD TD 7D", "8S 6S AS 4S 7S")
FOUR = (*THREE, "KH QH JH TH 7H")
WHOLE_PLAY = "KC KD 8S 2C AS QC QD 6S 3C JD 4S TD"


@pytest.mark.parametrize(
    ("rules", "why"),
    [({"seats": 5}, "2, 3 or 4 players"), ({"seats": 3, "muggins": True}, "for two players")],
)
def test_rules_that_make_no_game_are_refused(rules, why):
    with pytest.raises(ValueError, match=why):
        Rules(**rules)


@pytest.mark.parametrize(
    ("move", "why"),
    [
        (Throw(0, from_codes("KC QC")), "one card"),
        (Throw(0, from_codes("KC KC")), "one card"),
        (Throw(0, from_codes("KD")), "one card"),
        (Resign(3), "no such seat"),
        (Resign(-1), "no such seat"),
    ],
)
def test_a_move_that_does_not_suit_the_table_is_refused(move, why):
    with pytest.raises(IllegalMove, match=why):
        make(family_dealt(*THREE), move)


def test_whoever_cannot_play_is_passed_over_and_says_go_once():
    game = lay(family_playing("KC QC 2C AC 7C", *THREE[1:]), "KC KD 6S 2C")
    assert (happenings_of(game, SaidGo), game.to_move, table_view(game).next_up) == (
        [SaidGo(1)],
        (2,),
        0,
    )
    game = lay(game, "AS")
    assert table_view(game).next_up == 2
    game = lay(game, "AC")
    assert happenings_of(game, SaidGo) == [SaidGo(1), SaidGo(2)]
    assert happenings_of(game, TookGo) == [TookGo(0, last_card=False)]
    assert (game.series, game.to_move) == ((), (1,))


def test_the_next_count_is_led_by_the_first_on_the_left_who_has_cards():
    hands = ("AC 2C 3C 4C 7C", "KD QD JD TD 7D", "KS QS JS TS 7S")
    game = lay(family_playing(*hands), "AC KD KS 2C 3C 4C QD QS JD")
    assert (game.held[0], game.series, game.to_move) == ((), (), (2,))
    assert lay(game, "JS").to_move == (1,)


def test_partners_share_a_score():
    game = lay(family_playing(*FOUR), "3C KD 4S KH 2C")
    assert game.scores == (0, 0)
    assert lay(game, "AS").scores == (1, 0)


def test_the_show_goes_left_and_ends_with_the_crib():
    game = lay(family_playing(*THREE), WHOLE_PLAY)
    shows = happenings_of(game, Shown)
    assert [(shown.seat, shown.crib) for shown in shows] == [(0, 0), (1, 0), (2, 0), (2, 1)]
    assert shows[-1].cards == from_codes("7C 7D 7S 9D")


def test_the_first_to_count_out_wins_and_three_have_no_skunk():
    game = lay(family_playing(*THREE, scores=(0, 112, 112)), WHOLE_PLAY)
    assert game.won == Won(1, Ending.PEGGED_OUT, Margin.WIN)
    assert [shown.seat for shown in happenings_of(game, Shown)] == [0, 1]


@pytest.mark.parametrize(
    ("behind", "margin"), [(91, Margin.WIN), (90, Margin.SKUNK), (60, Margin.DOUBLE_SKUNK)]
)
def test_partners_are_skunked_as_two_players_are(behind, margin):
    game = family_playing(*FOUR, starter="JC", scores=(behind, 119))
    assert game.won == Won(1, Ending.PEGGED_OUT, margin)


@pytest.mark.parametrize(
    ("leave", "ending"), [(Resign, Ending.RESIGNED), (TimeOut, Ending.TIMED_OUT)]
)
def test_the_game_goes_on_without_a_leaver_whose_seat_still_plays(leave, ending):
    game = make(family_playing(*THREE), leave(0))
    assert (game.won, game.to_move, game.happenings[-1]) == (None, (0,), Departure(0, ending))
    with pytest.raises(IllegalMove, match="already left"):
        make(game, leave(0))
    game = make(lay(game, WHOLE_PLAY), Deal(DECK))
    assert table_view(game).departures == (Departure(0, ending),)


def test_only_a_seat_that_owes_a_move_runs_out_of_time_though_others_may_owe_one_too():
    game = make(family_dealt(*THREE), Throw(0, (card("7C"),)))
    assert make(game, TimeOut(1)).to_move == (1, 2)
    with pytest.raises(IllegalMove, match="owes a move"):
        make(game, TimeOut(0))


@pytest.mark.parametrize(
    ("scores", "computers", "leavers", "winner"),
    [
        pytest.param((50, 40, 10), (), (0, 1), 2, id="the last of three"),
        pytest.param((50, 40, 10), (2,), (0, 1), 2, id="though it is the computer"),
        pytest.param((50, 10, 40), (1, 2), (0,), 2, id="the leader of the two computers"),
        pytest.param((50, 40, 40), (1, 2), (0,), 1, id="level, so the first to count"),
        pytest.param((50, 10), (), (0, 2), 1, id="both partners gone"),
        pytest.param((50, 10), (), (0, 1), None, id="one of each pair gone"),
        pytest.param((50, 10), (), (0, 1, 2), 1, id="one person left"),
        pytest.param((50, 10), (1, 2, 3), (0,), 1, id="the side that nobody left"),
        pytest.param((10, 50), (2, 3), (0, 1), 1, id="both were left, so the leader"),
        pytest.param((50, 50), (2, 3), (0, 1), 0, id="both were left, and level"),
    ],
)
def test_who_wins_when_people_leave(scores, computers, leavers, winner):
    hands = THREE if len(scores) == 3 else FOUR
    game = make(family_playing(*hands, scores=scores, computers=computers), *map(Resign, leavers))
    assert game.won == (None if winner is None else Won(winner, Ending.RESIGNED, Margin.WIN))


def test_leaving_together_does_not_dodge_a_skunk():
    game = make(family_playing(*FOUR, scores=(70, 100)), Resign(0), Resign(2))
    assert game.won.margin is Margin.SKUNK


@pytest.mark.parametrize("rules", [Rules(seats=3), Rules(seats=4)], ids=str)
def test_a_leaver_loses_whoever_wins_and_is_credited_only_with_their_own_hands(rules):
    left_a_winning_side = 0
    for number in range(15):
        game = steps(random_record(number, rules, leaving=0.01))
        end = game[-1].after
        for seat in range(rules.seats):
            tally, side_won = tally_game(game, seat), rules.side_of(seat) == end.won.side
            left = [
                at for at, step in enumerate(game) if step.move in (Resign(seat), TimeOut(seat))
            ]
            assert (tally.wins, tally.games) == (side_won and not left, 1)
            assert tally.game_points == tally.wins * end.won.margin
            assert tally.skunked == (not side_won and end.won.margin > Margin.WIN)
            own = [
                happening
                for step in game[: left[0] if left else None]
                for happening in step.happenings
            ]
            shows = [e.score.points for e in own if isinstance(e, Shown) and e.seat == seat]
            parts = ("pone_hand", "dealer_hand", "crib")
            assert sum(tally.points[part] for part in parts) == sum(shows)
            left_a_winning_side += bool(left) and side_won
    assert left_a_winning_side


def test_a_card_is_forced_only_on_the_seat_whose_turn_it_is():
    game = lay(family_playing(*THREE), "KC KD 8S 2C")
    assert [game.forced(seat) for seat in range(3)] == [None, None, card("AS")]
    assert make(game, Lay(2, card("AS"))).forced(0) is None
