import pytest

from engine.cards import DECK, from_codes
from engine.game import IllegalMove, apply
from engine.happenings import Ending, Heels, Laid, SaidGo, Shown, TookGo, Won
from engine.moves import Deal, Declare, Lay, Resign, Throw, TimeOut
from engine.rules import Margin, Rules
from engine.scoring import score_show
from engine.state import Phase, State
from tests.engine.table import DEALER, PONE, card, cases, dealt, happenings_of, lay, make, playing

CASES = cases("scoring")
MARGINS = {"win": Margin.WIN, "skunk": Margin.SKUNK, "double skunk": Margin.DOUBLE_SKUNK}
MUGGINS = Rules(muggins=True)

# Pone pegs 1 for a go and the dealer 1 for the last card. They hold 4 and 8, and the crib 2.
QUIET = {"pone": "KC KD 2C 2D", "dealer": "QC QD QH 6S", "starter": "9H", "crib": "AC AD 3H 8S"}
QUIET_ORDER = "KC QC KD QD 2C QH 2D 6S"


def after_the_play(scores=(0, 0), rules=MUGGINS):
    return lay(playing(**QUIET, scores=scores, rules=rules), QUIET_ORDER)


@pytest.mark.parametrize("case", CASES["whole_play"], ids=lambda case: case["why"])
def test_a_whole_play(case):
    game = playing(case["pone"], case["dealer"], rules=MUGGINS)  # which stops before the show
    for code, points in zip(case["order"].split(), case["points_each"], strict=True):
        expected = list(game.scores)
        expected[game.turn] += points
        game = lay(game, code)
        assert list(game.scores) == expected, code
    assert game.phase is Phase.SHOW


def test_go_is_said_once_a_count_and_only_with_cards_in_hand():
    game = lay(playing("TC 2D 3H 4S", "KC AD 9H 9S"), "TC KC 2D AD 3H 4S 9H 9S")
    assert happenings_of(game, SaidGo) == [SaidGo(DEALER)]
    assert happenings_of(game, TookGo) == [
        TookGo(PONE, last_card=False),
        TookGo(DEALER, last_card=True),
    ]


def test_thirty_one_on_the_last_card_scores_two_and_no_more():
    game = playing("KC QD 9H 5S", "TC AD TH 7S", rules=MUGGINS)
    game = lay(game, "KC TC QD AD 9H 7S 5S TH")
    assert game.scores == (0, 4)
    assert not happenings_of(game, TookGo)


def test_the_starter_waits_for_both_throws_in_either_order():
    game, throws = dealt(**QUIET)
    for first, second in (throws, throws[::-1]):
        waiting = make(game, first)
        assert (waiting.starter, waiting.to_move) == (None, (second.seat,))
        assert make(waiting, second).starter == card("9H")
        assert make(waiting, second).to_move == (PONE,)


def test_the_show_goes_pone_dealer_crib_and_then_the_deal_passes():
    game = after_the_play(rules=Rules())
    assert [(shown.seat, shown.crib, shown.scores) for shown in happenings_of(game, Shown)] == [
        (PONE, False, (5, 1)),
        (DEALER, False, (5, 9)),
        (DEALER, True, (5, 11)),
    ]
    again = make(game, Deal(DECK))
    assert (again.deal, again.dealer, again.scores) == (2, PONE, (5, 11))


def test_four_of_a_suit_in_the_crib_are_no_flush():
    game = lay(playing(**QUIET | {"crib": "2H 4H 8H TH", "starter": "KS"}), QUIET_ORDER)
    assert happenings_of(game, Shown)[2].score.points == 0


@pytest.mark.parametrize("case", CASES["finish"], ids=str)
def test_skunk_lines(case):
    scores = (case["loser"], case["target"] - 1)
    game = playing(**QUIET | {"starter": "JS"}, scores=scores, rules=Rules(case["target"]))
    assert game.won == Won(DEALER, Ending.PEGGED_OUT, MARGINS[case["result"]])
    assert game.scores == (case["loser"], case["target"])


class TestEndgame:
    """The cases of that name in scoring.json, in order."""

    def test_his_heels_wins_before_a_card_is_played(self):
        game = playing(**QUIET | {"starter": "JS"}, scores=(120, 119))
        assert game.happenings[-2:] == (Heels(DEALER), Won(DEALER, Ending.PEGGED_OUT, Margin.WIN))
        assert (game.scores, game.to_move, happenings_of(game, Laid)) == ((120, 121), (), [])

    def test_the_last_card_wins_and_no_hand_is_counted(self):
        game = playing("KC KD KH KS", "QC QD QH QS", scores=(119, 119))
        game = lay(game, "KC QC KD QD KH QH KS")
        assert (game.scores, game.won) == ((120, 120), None)
        game = lay(game, "QS")
        assert (game.scores, game.won.side, happenings_of(game, Shown)) == ((120, 121), DEALER, [])

    def test_pone_counts_first_and_wins(self):
        game = playing("KS TD 2D 3H", "8D 9S 7H 8H", starter="9D", scores=(116, 119))
        assert score_show(game.held[DEALER], game.starter).points == 20
        game = lay(game, "2D 7H 3H 8D TD 8H KS 9S")
        assert [(shown.seat, shown.score.points) for shown in happenings_of(game, Shown)] == [
            (PONE, 4)
        ]
        assert (game.back_pegs[PONE], game.scores, game.won.side) == (117, (121, 120), PONE)

    def test_the_dealers_hand_wins_by_a_skunk_and_the_crib_is_not_counted(self):
        game = after_the_play(scores=(85, 114), rules=Rules())
        assert [shown.score.points for shown in happenings_of(game, Shown)] == [4, 8]
        assert (game.scores, game.won.margin) == ((90, 121), Margin.SKUNK)


def test_a_winning_card_takes_no_go():
    game = lay(playing("KC 5D 9H 9S", "QC 8D 8H 7S", scores=(0, 119)), "KC QC 5D 8D 9H 7S")
    assert [type(happening) for happening in game.happenings[-2:]] == [Laid, Won]


class TestMuggins:
    def test_each_counts_in_show_order(self):
        game, order = after_the_play(), []
        for points in (4, 8, 2):
            order.append((*game.to_move, game.showing.crib))
            game = make(game, Declare(game.to_move[0], points))
        assert order == [(PONE, False), (DEALER, False), (DEALER, True)]
        assert (game.scores, game.phase) == ((5, 11), Phase.DEAL)

    @pytest.mark.parametrize(
        ("claim", "scores"), [(4, (5, 1)), (1, (2, 4)), (0, (1, 5)), (6, (5, 3)), (29, (5, 26))]
    )
    def test_the_lesser_is_pegged_and_the_opponent_takes_the_difference(self, claim, scores):
        assert make(after_the_play(), Declare(PONE, claim)).scores == scores

    def test_the_difference_can_win_the_game(self):
        game = make(after_the_play(scores=(116, 119)), Declare(PONE, 3))
        assert (game.scores, game.won.side) == ((120, 121), DEALER)

    def test_a_player_who_pegs_out_owes_nothing(self):
        game = make(after_the_play(scores=(118, 119)), Declare(PONE, 2))
        assert (game.scores, game.won.side) == ((121, 120), PONE)

    @pytest.mark.parametrize("move", [Declare(PONE, 30), Declare(PONE, -1), Declare(DEALER, 8)])
    def test_a_claim_out_of_range_or_turn_is_refused(self, move):
        with pytest.raises(IllegalMove):
            apply(after_the_play(), move)


@pytest.mark.parametrize(
    ("leave", "ending"), [(Resign, Ending.RESIGNED), (TimeOut, Ending.TIMED_OUT)]
)
@pytest.mark.parametrize(
    ("length", "scores", "margin"),
    [
        (121, (10, 90), Margin.WIN),
        (121, (60, 91), Margin.DOUBLE_SKUNK),
        (121, (61, 91), Margin.SKUNK),
        (121, (90, 91), Margin.SKUNK),
        (121, (91, 120), Margin.WIN),
        (121, (120, 0), Margin.WIN),
        (61, (0, 30), Margin.WIN),
        (61, (0, 31), Margin.SKUNK),
        (61, (31, 60), Margin.WIN),
    ],
)
def test_leaving_cannot_dodge_a_skunk(leave, ending, length, scores, margin):
    game = make(playing(**QUIET, scores=scores, rules=Rules(length)), leave(PONE))
    assert (game.won, game.scores) == (Won(DEALER, ending, margin), scores)


def test_nobody_claims_a_time_out_while_owing_a_move():
    game, (pones_throw, _) = dealt(**QUIET)
    for position, seat in [(game, DEALER), (make(game, pones_throw), PONE)]:
        with pytest.raises(IllegalMove, match="alone owes a move"):
            apply(position, TimeOut(seat))
    assert make(game, pones_throw, TimeOut(DEALER)).won.side == PONE


@pytest.mark.parametrize("cards", ["KC", "KC KC", "KC QC", "KC KD 2C", "KC KD KD"])
def test_a_throw_is_two_cards_from_the_hand(cards):
    game, _ = dealt(**QUIET)
    with pytest.raises(IllegalMove, match="two different cards"):
        apply(game, Throw(PONE, from_codes(cards)))


@pytest.mark.parametrize(
    ("move", "cause"),
    [
        (Lay(DEALER, card("AD")), "turn"),
        (Lay(PONE, card("KC")), "does not hold"),
        (Lay(PONE, card("QD")), "past 31"),
        (Throw(PONE, from_codes("QD 2H")), "already thrown"),
        (Declare(PONE, 4), "turn to count"),
        (Deal(DECK), "not finished"),
    ],
)
def test_an_illegal_move_in_the_play_names_its_cause(move, cause):
    game = lay(playing("KC QD 2H 3S", "TC AD 4H 8S"), "KC TC 3S 4H")
    with pytest.raises(IllegalMove, match=cause):
        apply(game, move)


@pytest.mark.parametrize("deck", [DECK[1:], (*DECK[1:], DECK[1]), ()])
def test_a_deck_is_the_52_cards(deck):
    with pytest.raises(IllegalMove, match="52 cards"):
        apply(State(Rules(), DEALER), Deal(deck))


def test_nothing_follows_the_end():
    with pytest.raises(IllegalMove, match="over"):
        make(playing(**QUIET), Resign(PONE), Resign(DEALER))


def test_a_game_is_to_121_or_61():
    with pytest.raises(ValueError, match="121 or 61"):
        Rules(length=100)
