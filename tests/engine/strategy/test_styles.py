"""What Expert makes of the cards that an opponent laid in the earlier deals."""

import random

import pytest

from benchmarks.arena import play
from benchmarks.rivals import greedy
from engine.moves import Lay
from engine.scoring import score_play
from engine.strategy.levels import Level, choose
from engine.strategy.styles import STRANGER, Sight, learn
from engine.strategy.tables import load
from engine.views import seat_view
from tests.engine.strategy.games import PLAYERS, START, at_random, game, turns
from tests.engine.table import PONE, card, playing


def low_first(view, rng):
    if not view.playable:
        return at_random(view, rng)
    series = view.table.series
    return Lay(view.seat, max(view.playable, key=lambda card: score_play((*series, card)).points))


def last_view(me, them, number):
    """Seat 0's view in the last deal of a game."""
    *_, (state, _, _) = turns(play((me, them), f"styles/{number}", START))
    return seat_view(state, 0)


def likeliest(view):
    styles = learn(load(), view)
    assert sum(styles.values()) == pytest.approx(1)
    return max(styles, key=styles.get)


@pytest.mark.parametrize(
    ("them", "fits"),
    [
        (greedy, lambda style: style.sight is Sight.CARD and style.lean > 0),
        (low_first, lambda style: style.sight is Sight.CARD and style.lean < 0),
        (at_random, lambda style: style.sureness == 1 and style.sight is Sight.CARD),
        (PLAYERS["medium"], lambda style: style.sight is Sight.REPLY),
    ],
    ids=["high first", "low first", "careless", "wary"],
)
def test_one_game_mostly_shows_the_opponents_style_and_not_my_own(them, fits):
    me = low_first if them is greedy else greedy
    assert sum(fits(likeliest(last_view(me, them, number))) for number in range(10)) >= 7


def test_a_player_who_searches_is_not_taken_for_a_simple_one():
    for number in range(2):
        *_, (state, _, _) = turns(game("expert", "expert", number))
        for seat in (0, 1):
            assert likeliest(seat_view(state, seat)).sight is not Sight.CARD


def test_every_game_starts_with_a_stranger():
    for _, view, _ in turns(game("expert", "greedy", 0)):
        if view.table.deal == 1:
            assert learn(load(), view) == STRANGER


def test_expert_sets_a_trap_for_a_player_who_lays_high_cards_first():
    view = seat_view(playing("AC 4D JH JS", "QH AD 7S 8S", starter="6C"), PONE)
    assert choose(Level.EXPERT, view, random.Random(1)).card == card("JH")
    # Their ten on the ace makes 11, and then the four makes 15.
    table = view.table._replace(past_plays=last_view(low_first, greedy, 0).table.past_plays)
    assert choose(Level.EXPERT, view._replace(table=table), random.Random(1)).card == card("AC")
