"""Seeded positions in which the coach could be asked, most of them in the last ten holes."""

import random

from engine.cards import DECK
from engine.moves import Deal, Lay
from engine.rules import LENGTHS, Rules
from engine.state import Phase, opening
from engine.strategy.levels import Level, choose
from engine.views import seat_view
from tests.engine.table import make


def position(seed, number):
    """Return a state and a seat that must throw or lay in it. The arguments decide both."""
    chance = random.Random(f"{seed}/{number}")
    rules = Rules(length=chance.choice(LENGTHS), seats=chance.choice([2, 2, 2, 3, 4]))
    state = opening(rules, chance.randrange(rules.seats))
    state = make(state, Deal(tuple(chance.sample(DECK, len(DECK)))))
    if chance.random() < 0.4:
        seat = chance.randrange(rules.seats)
    else:
        state = _somewhere_in_the_play(state, chance)
        seat = state.turn
    return state._replace(scores=_scores(rules, chance)), seat


def _somewhere_in_the_play(state, chance):
    """Play the deal out, and return one of its turns. Turns with a choice are the likelier."""
    while state.phase is Phase.DISCARD:
        level = chance.choice([Level.EASY, Level.MEDIUM])
        state = make(state, choose(level, seat_view(state, state.to_move[0]), chance))
    turns = []
    while state.phase is Phase.PLAY:
        turns.append(state)
        state = make(state, Lay(state.turn, chance.choice(state.playable(state.turn))))
    weights = [1 if turn.forced(turn.turn) else 5 for turn in turns]
    return chance.choices(turns, weights)[0]


def _scores(rules, chance):
    """Half have every side in the last ten holes, and a fifth have one there and the rest near."""
    kind = chance.random()
    if kind < 0.5:
        reaches = [10] * rules.sides
    elif kind < 0.7:
        reaches = [10] + [30] * (rules.sides - 1)
    else:
        reaches = [rules.length] * rules.sides
    chance.shuffle(reaches)
    return tuple(rules.length - chance.randint(1, reach) for reach in reaches)
