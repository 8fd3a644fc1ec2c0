import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from engine.cards import DECK, from_codes
from engine.happenings import Ending, Shown
from engine.log import replay
from engine.moves import Lay, other
from engine.state import State
from engine.strategy.levels import Level, choose
from engine.views import seat_view
from tests.engine.strategy.games import START, game, turns
from tests.engine.table import DEALER, EVERY_RULES, PONE, card, dealt, lay, playing


def chosen(level, state, seat):
    return choose(level, seat_view(state, seat), random.Random(1))


def with_other_hidden_cards(state, seat, rng):
    """The opponent's unplayed cards, their throw and an unturned starter, all drawn again."""
    them = other(seat)
    hidden = [*state.held[them], *state.thrown[them], *([] if state.starter else [state.face_down])]
    in_use = {*state.dealt[0], *state.dealt[1], state.face_down}
    spare = rng.sample([each for each in DECK if each not in in_use], len(hidden))
    swap = dict(zip(hidden, spare, strict=True))

    def swapped(hands):
        return tuple(tuple(sorted(swap.get(each, each) for each in hand)) for hand in hands)

    return state._replace(
        dealt=swapped(state.dealt),
        held=swapped(state.held),
        thrown=swapped(state.thrown),
        face_down=swap.get(state.face_down, state.face_down),
    )


@pytest.mark.parametrize("level", Level)
def test_the_choice_does_not_change_when_the_hidden_cards_do(level):
    rng = random.Random(4)
    for state, view, _ in turns(game("random", "random", 0)):
        changed = with_other_hidden_cards(state, view.seat, rng)
        assert changed.dealt != state.dealt
        assert chosen(level, changed, view.seat) == chosen(level, state, view.seat)


@pytest.mark.parametrize("rules", EVERY_RULES, ids=str)
@pytest.mark.parametrize("level", Level)
def test_every_level_plays_a_whole_game_legally_and_counts_right(level, rules):
    start = State(rules, DEALER)
    if start == START:
        # The same game, asked for as other tests ask for it, so that it is played only once.
        log = game(level.value, level.value, 0)
    else:
        log = game(level.value, level.value, EVERY_RULES.index(rules), start)
    # The engine refuses an illegal move, so a finished game has none.
    steps = list(replay(start, log))
    assert steps[-1].after.won.ending is Ending.PEGGED_OUT
    shows = [
        happening for step in steps for happening in step.happenings if isinstance(happening, Shown)
    ]
    assert shows
    for show in shows:
        assert show.declared == (show.score.points if rules.muggins else None)


@pytest.mark.parametrize("level", Level)
@pytest.mark.parametrize("scores", [(120, 120), (0, 120), (120, 0), (119, 118), (97, 119)])
def test_every_level_finishes_from_the_edges_of_the_board(level, scores):
    start = State(EVERY_RULES[0], DEALER, scores=scores)
    for number in range(3):
        assert max(game(level.value, "random", number, start)[-1].scores) == 121


@pytest.mark.parametrize("level", Level)
def test_a_seat_that_owes_no_move_is_refused(level):
    with pytest.raises(ValueError, match="does not owe"):
        chosen(level, playing("KS JD 5C 6C", "QH AD 7S 8S"), DEALER)


def test_threads_choose_as_one_thread_does():
    _, views, moves = zip(*turns(game("expert", "expert", 0)), strict=True)
    with ThreadPoolExecutor(4) as pool:
        again = pool.map(lambda view: choose(Level.EXPERT, view, random.Random(1)), views)
        assert tuple(again) == moves


@pytest.mark.parametrize("level", [Level.MEDIUM, Level.EXPERT])
def test_a_sound_player_does_not_lead_a_five(level):
    state = playing("4C 5D JH KS", "QH AD 7S 8S", starter="9C")
    assert chosen(level, state, PONE).card != card("5D")


@pytest.mark.parametrize("level", [Level.MEDIUM, Level.EXPERT])
def test_a_sound_player_takes_three_of_a_kind(level):
    state = lay(playing("7C 7D 2C KC", "7H AD 9S 8S", starter="9C"), "7C 7H")
    assert chosen(level, state, PONE) == Lay(PONE, card("7D"))


def test_expert_alone_keeps_cards_to_peg_with_when_the_show_will_not_be_reached():
    def kept(level, scores):
        state, _ = dealt("AC 4D JH QS", "2H 3H 7S 8S", crib="QD KC 9C 9D", scores=scores)
        return set(state.held[PONE]) - set(chosen(level, state, PONE).cards)

    assert kept(Level.MEDIUM, (119, 119)) == kept(Level.MEDIUM, (0, 0))
    assert kept(Level.EXPERT, (0, 0)) == set(from_codes("JH QS QD KC"))
    assert kept(Level.EXPERT, (119, 119)) >= set(from_codes("AC 4D"))
