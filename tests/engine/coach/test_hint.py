import random

import pytest

from engine.coach import costs
from engine.coach.decision import judge
from engine.coach.hint import hint
from engine.moves import Lay
from engine.views import seat_view
from tests.engine.coach import claims
from tests.engine.coach.check import check_positions
from tests.engine.coach.facts import Position
from tests.engine.coach.positions import position
from tests.engine.coach.reader import CLAIMS
from tests.engine.strategy.games import game, turns
from tests.engine.table import DEALER, PONE, card, dealt, lay, playing

# Positions whose reasons make the claims that are too rare for a small sample.
RARE = [(1, 72), (1, 120), (1, 209), (1, 318), (1, 433), (1, 766)]


def test_every_reason_is_true_and_every_kind_of_claim_is_read():
    report = check_positions(200, seed=0)
    for seed, number in RARE:
        report.add_position(*position(seed, number), random.Random(0))
    # Nothing fits on 30, with every ace in sight.
    aces = lay(playing("KS QH 5C AD", "TH 9D 7S 8S", "AC", "AH AS 2C 2D"), "KS TH")
    report.add_position(aces, PONE, random.Random(0))
    assert report.examples == {}
    assert set(report.claims) == {check.__name__ for check in CLAIMS.values()}


def throwing(scores):
    return dealt("4C 5H 8D 8H", "AS 2S 9D 9H", "KC", "7S JS 7C 7D", scores)[0], PONE


EARLY_THROW = dealt("2C 3D 3H 5H", "AS 2S 9D 9H", "KD", "JC KC 7C 7D")[0], PONE
ON_27 = lay(playing("KS 7S 9C 9D", "QH AD 4D KC", "2C"), "KS QH 7S"), DEALER
ON_15 = lay(playing("9C 4S 5H KH", "6D 2D 3D 3S", "JS", "4D QC AD AS", (117, 116)), "9C 6D"), PONE
PEGGING = (
    "it keeps better cards for pegging than throwing 3♦ K♣. On average it gains 1.6 in pegging"
)


@pytest.mark.parametrize(
    ("where", "reason", "fault"),
    [
        (ON_27, "", "unreadable"),
        (ON_27, "it makes 31 for 2. It feels lucky", "unreadable"),
        (ON_27, "it makes 31 for 2, so go out", "unreadable"),
        (ON_27, "it makes 15 for 2", "pegs"),
        (ON_27, "every choice is about as good", "all_level"),
        (ON_27, "every choice is about as good", "does not say that the card scores"),
        (ON_27, "starve them", "uses a word that /rules does not teach: starve"),
        (
            ON_15,
            "it is safer: 5 unseen cards would win for them, against 9 after 5♥",
            "fewer_threats: count",
        ),
        (
            ON_15,
            "you need 4 and they need 1. Your chance to win is 9.0%, against 1.0% after K♥",
            "gives only percentages",
        ),
        (
            EARLY_THROW,
            f"{PEGGING}, and loses 0.4 in the hand and 1.0 in the crib: 0.3 points in all",
            "adds_up: sum",
        ),
        (
            EARLY_THROW,
            f"{PEGGING}, and loses 0.4 in the hand: 1.2 points in all",
            "adds_up: the crib",
        ),
        (
            EARLY_THROW,
            "it gives their crib less than throwing 5♥ K♣. On average it gains 2.5 in the crib and"
            " 1.0 in pegging, and loses 2.8 in the hand: 0.7 points in all",
            "adds_up: another part decides",
        ),
        (EARLY_THROW, "it gives their crib less than throwing 5♥ K♣", "leads_with: runner-up"),
        (EARLY_THROW, "it gives their crib less than throwing 5♥ K♣", "passes over the runner-up"),
        (
            throwing((119, 120)),
            "you need 2 and they need 1, and you count first",
            "speaks of a show that cannot be reached",
        ),
        (
            (dealt("4D 6H 7S 8C", "AS 2S 9D 9H", "KC", "2C KD 7C 7D", (118, 116))[0], PONE),
            "you need 3 and count first, so keep the sure 5 in 4♦ 6♥ 7♠ 8♣",
            "sure_hand: runner-up",
        ),
        (
            throwing((119, 116)),
            "your hand makes 2 or more with all 46 starters, against 46 if you throw 4♣ J♠",
            "reaches: no better",
        ),
        (
            (dealt("3C 4D 4H 5S", "AS 2S 9D 9H", "KC", "JD QH 7C 7D", (113, 101))[0], PONE),
            "at this score, it keeps better cards for pegging than throwing 4♦ Q♥",
            "part_suits_the_score: another part decides",
        ),
    ],
)
def test_an_untrue_reason_would_be_noticed(where, reason, fault):
    state, seat = where
    at = Position(state, seat, costs.ranked_candidates(seat_view(state, seat)))
    assert fault in claims.check(at, reason)[1]


def test_the_hint_is_the_move_that_expert_makes():
    for _, view, move in turns(game("expert", "expert", 0)):
        assert hint(view).move == move


def test_a_toss_up_is_called_one_and_costs_nothing():
    state = lay(playing("2C 3D 4H 6S", "KS QH KD QD", starter="9C", crib="7C 7D 8C 8D"), "2C")
    for each in ("KS", "QH"):
        decision = judge(seat_view(state, DEALER), Lay(DEALER, card(each)))
        assert decision.cost == (0, 0)
        assert decision.reason() == "every choice is about as good"


def test_a_seat_with_nothing_to_choose_gets_no_hint():
    with pytest.raises(ValueError, match="no card"):
        hint(seat_view(playing("KS JD 5C 6C", "QH AD 7S 8S"), DEALER))
