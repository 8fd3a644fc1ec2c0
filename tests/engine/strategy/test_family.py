"""The computer at a table of three or four. In the stories the last seat deals."""

import random
from functools import cache, partial

import numpy as np
import pytest

from benchmarks.arena import play
from benchmarks.text_player import table_player
from engine.cards import DECK
from engine.happenings import Ending, Laid, TookGo
from engine.log import replay
from engine.moves import Lay, Throw
from engine.rules import Rules
from engine.scoring import score_show
from engine.state import Phase, opening
from engine.strategy.family import candidates, race
from engine.strategy.family.beliefs import likely_hands, unseen_by
from engine.strategy.family.pegging import play_out
from engine.strategy.levels import Level, choose
from engine.strategy.ranks import COUNTS, OF_SIZE, place_of, ranks_of
from engine.strategy.shows import hand_points
from engine.strategy.tables import FRESH, load
from engine.views import seat_view
from tests.engine.strategy.games import turns
from tests.engine.table import card, family_dealt, family_playing, lay, random_record, steps

every_size = pytest.mark.parametrize("seats", [3, 4])
sound_levels = pytest.mark.parametrize("level", [Level.MEDIUM, Level.EXPERT])
OTHERS = ("AD 2D 3D 4D 6D", "AH 2H 3H 4H 6H", "AS 2S 3S 4S 6S")


def chosen(level, state, seat):
    return choose(level, seat_view(state, seat), random.Random(1))


@cache
def game(level, seats):
    start = opening(Rules(61, seats=seats), dealer=0)
    return play([partial(choose, level)] * seats, "tests/family", start), start


def random_steps(seats, games):
    return [step for n in range(games) for step in steps(random_record(n, Rules(seats=seats)))]


@every_size
@pytest.mark.parametrize("level", Level)
def test_every_level_plays_a_whole_game_legally(level, seats):
    log, start = game(level, seats)
    *_, last = replay(start, log)
    assert last.after.won.ending is Ending.PEGGED_OUT


@every_size
@pytest.mark.parametrize("level", Level)
def test_the_choice_does_not_change_when_the_hidden_cards_do(level, seats):
    rng = random.Random(4)
    for state, view, _ in list(turns(*game(Level.EASY, seats)))[:30]:
        seen = {*view.dealt, state.starter, *(play.card for play in view.table.plays)}
        hidden = [each for each in DECK if each not in seen]
        swap = dict(zip(hidden, rng.sample(hidden, len(hidden)), strict=True))
        dealt, held, thrown, (from_deck,) = (
            tuple(tuple(swap.get(each, each) for each in hand) for hand in hands)
            for hands in (state.dealt, state.held, state.thrown, [state.from_deck])
        )
        face_down = swap.get(state.face_down, state.face_down)
        changed = state._replace(
            dealt=dealt, held=held, thrown=thrown, from_deck=from_deck, face_down=face_down
        )
        assert changed.dealt != state.dealt
        assert chosen(level, changed, view.seat) == chosen(level, state, view.seat)


@every_size
def test_options_are_every_legal_move_best_first(seats):
    for _, view, _ in list(turns(*game(Level.EASY, seats)))[-30:]:
        found = candidates(view)
        legal = [Lay(view.seat, each) for each in view.playable]
        legal = legal or [Throw(view.seat, (each,)) for each in view.held]
        assert sorted(map(str, legal)) == sorted(str(option.move) for option in found)
        assert found[0].merit == pytest.approx(max(option.merit for option in found))
        assert all(0 <= option.chance <= 1 for option in found)


def test_a_seat_with_nothing_to_choose_has_no_options():
    with pytest.raises(ValueError, match="no card"):
        candidates(seat_view(family_playing("KC QC 2C 3C 7C", *OTHERS), 1))


@sound_levels
def test_a_spare_five_goes_to_a_partners_crib_and_not_to_an_opponents(level):
    def thrown(seat):
        hands = list(OTHERS)
        hands.insert(seat, "5C 7C 7D 8H QS")
        return chosen(level, family_dealt(*hands), seat).cards

    assert (thrown(1), thrown(0)) == ((card("5C"),), (card("QS"),))


@every_size
@sound_levels
def test_a_sound_player_does_not_lead_a_five(level, seats):
    state = family_playing("4C 5D JH KS 8C", *OTHERS[: seats - 1])
    assert chosen(level, state, 0).card != card("5D")


def test_expert_alone_keeps_a_card_to_peg_with_when_the_show_will_not_be_reached():
    def thrown(level, scores):
        hands = (*OTHERS[:2], "AC TD JH QS KC")
        return chosen(level, family_dealt(*hands, scores=scores), 2).cards

    assert thrown(Level.MEDIUM, (119, 119, 119)) == thrown(Level.EXPERT, None) == (card("AC"),)
    assert thrown(Level.EXPERT, (119, 119, 119)) != (card("AC"),)


def test_a_card_that_pegs_out_is_a_certain_win():
    hands = ("KC QC 2C 3C 7C", "5D 8D 9H KH 7D", *OTHERS[1:])
    state = lay(family_playing(*hands, scores=(120, 119)), "KC")
    found = {option.move.card: option.chance for option in candidates(seat_view(state, 1))}
    assert found[card("5D")] == found[card("KH")] == pytest.approx(1)
    assert found[card("8D")] < 0.9


def test_a_go_rules_out_every_card_that_would_have_fitted():
    hands = ("KC QC 2C AC 7C", "KD QD JD TD 7D", "8S 6S AS 4S 7S")
    view = seat_view(lay(family_playing(*hands), "KC KD 6S 2C"), 2)
    by_rank = likely_hands(view, 1, unseen_by(view)) @ COUNTS[OF_SIZE[3]]
    assert not by_rank[:3].any()
    assert by_rank[3:].all()


def test_passing_up_a_fifteen_makes_a_five_less_than_half_as_likely():
    def fives(lead):
        hands = ("KC AC 2C 3C 7C", "8D QD JD TD 7D", OTHERS[2])
        view = seat_view(lay(family_playing(*hands), f"{lead} QD"), 2)
        return likely_hands(view, 1, unseen_by(view)) @ COUNTS[OF_SIZE[3], 4]

    assert fives("KC") < fives("AC") / 2


@every_size
def test_the_true_hand_is_never_ruled_out_however_wild_the_play(seats):
    for state in (step.after for step in random_steps(seats, 2) if step.after.phase is Phase.PLAY):
        view, seat = seat_view(state, state.turn), state.rules.seat_after(state.turn)
        assert likely_hands(view, seat, unseen_by(view))[place_of(state.held[seat])] > 0


@every_size
def test_plays_run_at_once_score_as_the_engine_does(seats):
    ends = [step.after for step in random_steps(seats, 8) if step.after.phase is Phase.DEAL]
    rules = ends[0].rules
    hands, pegged = np.zeros((seats, 4, len(ends)), int), np.zeros((rules.sides, len(ends)), int)
    for deal, end in enumerate(ends):
        # Seats are counted from the leader, so that one run serves every dealer.
        laid = [[] for _ in range(seats)]
        for happening in end.happenings:
            if isinstance(happening, Laid | TookGo):
                pegged[rules.side_of(happening.seat - end.pone), deal] += happening.points
            if isinstance(happening, Laid):
                laid[happening.seat - end.pone].append(happening.card)
        hands[..., deal] = [ranks_of(cards) for cards in laid]
    # Tastes so strong that each seat lays its cards in the order that it did.
    tastes = np.broadcast_to(np.array([[90], [60], [30], [0]]), hands.shape)
    found = play_out(rules, hands, tastes, FRESH, 0, np.full(pegged.shape, 121))
    assert found.points.tolist() == pegged.tolist()


def test_a_hands_points_are_the_engines():
    rng = random.Random(2)
    for pack in [DECK, DECK[::4]] * 20:
        keep = tuple(rng.sample(pack, 4))
        starters = tuple(each for each in DECK if each not in keep)
        [points] = hand_points(load(), [keep], starters)
        assert list(points) == [score_show(keep, s).points for s in starters]


@every_size
def test_the_sides_chances_add_up_and_a_point_never_hurts(seats):
    rules = Rules(seats=seats)
    needs = np.random.default_rng(1).integers(2, 122, (rules.sides, 500))
    needs[:, 0] = 121
    chances = [race.chances(rules, 1, side, needs) for side in range(rules.sides)]
    assert sum(chances) == pytest.approx(1, abs=0.002)
    needs[0] -= 1
    assert (race.chances(rules, 1, 0, needs) >= chances[0] - 1e-6).all()


@every_size
def test_an_outside_referee_gets_the_moves_that_the_bot_would_make(seats):
    outside = table_player("expert")

    def codes(cards):
        return [each.code for each in cards]

    for _, view, move in turns(*game(Level.EXPERT, seats)):
        table = view.table
        # The referee's games are to 121, so it is told the same points to go.
        where = (seats, view.seat, table.dealer, [score + 60 for score in table.scores])
        if isinstance(move, Throw):
            assert [outside.throw(codes(view.held), *where)] == codes(move.cards)
            continue
        cards = map(codes, (view.held, view.playable, table.series))
        played = [(play.seat, play.card.code) for play in table.plays]
        known = codes((*view.thrown, table.starter))
        assert outside.lay(*cards, played, *known, *where) == move.card.code
