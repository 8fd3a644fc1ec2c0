"""Change every card that a viewer cannot see, and the view must be the same."""

import random

import pytest

from engine.cards import DECK
from engine.game import IllegalMove
from engine.happenings import Laid, Shown
from engine.moves import Deal, Lay, Throw
from engine.state import unpack_play
from engine.views import seat_view, table_view
from tests.engine.table import (
    EVERY_RULES,
    FAMILY_RULES,
    family_playing,
    happenings_of,
    lay,
    make,
    playing,
    random_record,
    steps,
)


def seen_by(seat, state):
    """By the rules of the game, not by the views."""
    seen = {happening.card for happening in happenings_of(state, Laid)}
    seen |= {card for shown in happenings_of(state, Shown) for card in shown.cards}
    seen |= set(state.showing.cards if state.showing else ())
    seen |= {state.starter} if state.starter else set()
    return seen if seat is None else seen | set(state.dealt[seat])


def other_world(start, moves, seen, chance):
    """The deal so far, played again with the unseen cards shuffled among themselves."""
    hidden = [card for card in DECK if card not in seen]
    swap = dict(zip(hidden, chance.sample(hidden, len(hidden)), strict=True))
    swap |= {card: card for card in seen}
    for move in moves:
        match move:
            case Deal(deck):
                move = Deal(tuple(swap[card] for card in deck))
            case Throw(seat, cards):
                move = Throw(seat, tuple(swap[card] for card in cards))
        start = make(start, move)
    return start


def goes(state):
    """A go is public, and tells something of a hand. A world must agree on those to compare."""
    return state.turn, [type(happening) for happening in state.happenings]


@pytest.mark.parametrize(
    ("rules", "seat"),
    [(rules, seat) for rules in EVERY_RULES + FAMILY_RULES for seat in (None, *range(rules.seats))],
    ids=str,
)
def test_hidden_cards_do_not_change_a_view(rules, seat):
    chance, game = random.Random(1), steps(random_record(7, rules))
    view = table_view if seat is None else lambda state: seat_view(state, seat)
    compared = []
    for before, move, state, _ in game:
        if isinstance(move, Deal):
            start, moves = before, []
        moves.append(move)
        try:
            changed = other_world(start, moves, seen_by(seat, state), chance)
        except IllegalMove:
            continue
        if changed != state and goes(changed) == goes(state):
            assert view(changed) == view(state)
            compared.append(type(move))
    assert {Deal, Throw, Lay} <= set(compared)
    assert len(compared) > len(game) / 2


def test_nobody_sees_a_partners_cards():
    def views(partner):
        game = family_playing("AC 2C 3C 4C 5C", "AD 2D 3D 4D 5D", partner, "AS 2S 3S 4S 5S")
        return [seat_view(game, seat) for seat in (0, 1, 3)]

    assert views("AH 2H 3H 4H 5H") == views("7H 8H TH JH KH")


def test_nobody_sees_the_cribs_card_from_the_deck_before_the_show():
    def views(from_deck, laid):
        hands = ("AC 2C 3C 4C KC", "AD 2D 3D 4D KD", "AS 2S 3S 4S KS")
        game = lay(family_playing(*hands, from_deck=from_deck), laid)
        return [seat_view(game, seat) for seat in range(3)]

    all_but_one = "AC AD AS 2C 2D 2S 3C 3D 3S 4C 4D"
    assert views("5H", all_but_one) == views("QH", all_but_one)
    assert str(views("5H", f"{all_but_one} 4S")[0].table.show[-1].cards) == "(5♥, K♣, K♦, K♠)"


def test_a_seat_sees_its_own_cards():
    game = playing("KC KD 2C 2D", "QC QD QH 6S", crib="AC AD 3H 8S")
    pone, dealer = (seat_view(game, seat) for seat in (0, 1))
    assert (str(pone.held), str(pone.thrown)) == ("(2♣, 2♦, K♣, K♦)", "(A♣, A♦)")
    assert (pone.playable, dealer.playable) == (pone.held, ())


def test_the_table_remembers_the_cards_laid_in_each_earlier_deal():
    deals = []
    for _, move, state, _ in steps(random_record(7, EVERY_RULES[0])):
        if isinstance(move, Deal):
            deals.append([])
        elif isinstance(move, Lay):
            deals[-1].append((move.seat, move.card))
        assert [unpack_play(play) for play in table_view(state).past_plays] == deals[:-1]
    assert len(deals) > 5


def test_a_state_or_a_hand_in_a_log_line_shows_no_card():
    game = playing("KC KD 2C 2D", "QC QD QH 6S")
    assert not set(f"{game} {game!r} {seat_view(game, 0)}") & set("♣♦♥♠")
