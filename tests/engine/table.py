"""Setting up positions and playing games, for the engine's tests."""

import json
import random
from pathlib import Path

from engine.cards import DECK, from_codes
from engine.game import apply
from engine.log import Entry, replay
from engine.moves import Deal, Declare, Lay, Resign, Throw, TimeOut
from engine.record import Record
from engine.rules import Rules
from engine.shuffle import cut_winner, deck_for_deal, fingerprint
from engine.state import Phase, State, opening

PONE, DEALER = 0, 1
STANDARD = Rules()
EVERY_RULES = [Rules(length, muggins) for length in (121, 61) for muggins in (False, True)]
FAMILY_RULES = [Rules(length, seats=seats) for seats in (3, 4) for length in (121, 61)]


def cases(name):
    return json.loads((Path(__file__).parents[1] / "cases" / f"{name}.json").read_bytes())


def card(code):
    return from_codes(code)[0]


def dealt(pone, dealer, starter=None, crib=None, scores=(0, 0), rules=STANDARD):
    """Each player holds the four cards given and two of the crib. Also returns their throws."""
    named = from_codes(f"{pone} {dealer} {starter or ''} {crib or ''}")
    spare = [each for each in DECK if each not in named]
    turned = card(starter) if starter else spare.pop(0)
    thrown = from_codes(crib) if crib else tuple(spare.pop() for _ in range(4))
    deck = (*from_codes(pone), *thrown[:2], *from_codes(dealer), *thrown[2:], turned, *spare)
    state, _ = apply(State(rules, DEALER, scores=scores), Deal(deck))
    return state, [Throw(PONE, thrown[:2]), Throw(DEALER, thrown[2:])]


def playing(*args, **kwargs):
    state, throws = dealt(*args, **kwargs)
    return make(state, *throws)


def family_dealt(*hands, starter="9C", from_deck="9D", scores=None, computers=()):
    """Three or four hands of five, by seat. The last seat deals."""
    named = from_codes(" ".join([*hands, starter, from_deck]))
    state = opening(Rules(seats=len(hands)), len(hands) - 1, frozenset(computers))
    deck = (*named, *(each for each in DECK if each not in named))
    return make(state._replace(scores=scores or state.scores), Deal(deck))


def family_playing(*hands, **kwargs):
    """Each seat has thrown the last card named in its hand."""
    throws = [Throw(seat, from_codes(hand)[-1:]) for seat, hand in enumerate(hands)]
    return make(family_dealt(*hands, **kwargs), *throws)


def make(state, *moves):
    for move in moves:
        state, _ = apply(state, move)
    return state


def lay(state, codes):
    """Each card is laid by whoever holds it, so a wrong turn raises IllegalMove."""
    for each in from_codes(codes):
        (seat,) = (seat for seat, held in enumerate(state.held) if each in held)
        state = make(state, Lay(seat, each))
    return state


def happenings_of(state, kind):
    return [happening for happening in state.happenings if isinstance(happening, kind)]


def random_record(number, rules=STANDARD, leaving=0, computers=frozenset()):
    """A whole game of random legal moves, the same for the same number.

    `leaving` is the chance, at each move that a person owes, that they leave instead.
    """
    chance = random.Random(number)
    seed, salt = chance.randbytes(32), chance.getrandbits(63)
    first_dealer = cut_winner(seed, salt, rules.seats)
    state, log = opening(rules, first_dealer, computers), []
    while not state.won:
        if state.phase is Phase.DEAL:
            move = Deal(deck_for_deal(seed, salt, state.deal + 1))
        else:
            move = _random_move(state, chance)
            person = move.seat not in computers and not state.has_left(move.seat)
            if leaving and person and chance.random() < leaving:
                move = chance.choice([Resign, TimeOut])(move.seat)
        state = make(state, move)
        log.append(Entry(move, state.scores))
    names = ("Alice", "Bob", "Carol", "Dave")[: rules.seats]
    return Record(
        rules, fingerprint(seed), seed, salt, first_dealer, True, names, tuple(log), computers
    )


def steps(record):
    return list(replay(record.start, record.log))


def _random_move(state, chance):
    seat = chance.choice(state.to_move)
    if state.phase is Phase.DISCARD:
        return Throw(seat, tuple(chance.sample(state.held[seat], state.rules.cards_thrown)))
    if state.phase is Phase.PLAY:
        return Lay(seat, chance.choice(state.playable(seat)))
    return Declare(seat, chance.choice([0, 2, 4, 6, 8, 12]))
