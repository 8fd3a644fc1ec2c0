"""A game of three or four, played at random."""

import random
from functools import cache

from engine.cards import DECK
from engine.log import Entry
from engine.moves import Deal, Lay, Throw
from engine.rules import Rules
from engine.state import Phase, opening
from tests.engine.table import make


@cache
def larger_game(seats):
    """Its log, and the state that it starts from."""
    chance, log = random.Random(seats), []
    state = start = opening(Rules(length=61, seats=seats), 0)
    while not state.won:
        if state.phase is Phase.DEAL:
            move = Deal(tuple(chance.sample(DECK, len(DECK))))
        elif state.phase is Phase.DISCARD:
            move = Throw(state.to_move[0], (chance.choice(state.held[state.to_move[0]]),))
        else:
            move = Lay(state.turn, chance.choice(state.playable(state.turn)))
        state = make(state, move)
        log.append(Entry(move, state.scores))
    return log, start
