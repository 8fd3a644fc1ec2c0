"""This file lets an outside referee play the computer at a table of three or four.

The referee passes cards as two-letter codes, such as `TH`.
"""

import random
from collections.abc import Sequence

from engine.cards import DECK, Cards, from_codes
from engine.game import apply
from engine.moves import Lay, Move, Throw
from engine.rules import Rules
from engine.state import Phase, State, opening
from engine.strategy.levels import Level, choose
from engine.views import seat_view

Codes = Sequence[str]


class TablePlayer:
    """The computer as a player that answers a referee's questions.

    It builds a seat's view from each question alone, and remembers nothing between them.
    """

    def __init__(self, level: Level, seed: int = 0) -> None:
        self.level = level
        self.rng = random.Random(seed)

    def throw(self, hand: Codes, seats: int, seat: int, dealer: int, scores: Sequence[int]) -> str:
        """Return the card to throw to the crib."""
        hands = tuple(_cards(hand) if each == seat else _filled((), 5) for each in range(seats))
        move = self._choose(_dealt(hands, dealer), seat, scores)
        assert isinstance(move, Throw)
        return move.cards[0].code

    def lay(
        self,
        hand: Codes,
        legal: Codes,
        series: Codes,
        played: Sequence[tuple[int, str]],
        thrown: str,
        starter: str,
        seats: int,
        seat: int,
        dealer: int,
        scores: Sequence[int],
    ) -> str:
        """Return the card to lay.

        The engine plays the deal so far again, which gives the count and every go.
        """
        laid = [[code for who, code in played if who == each] for each in range(seats)]
        hands = [_filled(_cards(codes), 4) for codes in laid]
        hands[seat] = _cards([*hand, *laid[seat]])
        state = _dealt(tuple(hands), dealer)
        state = state._replace(phase=Phase.PLAY, starter=_cards([starter])[0], turn=state.pone)
        for who, code in played:
            state, _ = apply(state, Lay(who, _cards([code])[0]))
        # The view takes only this seat's cards from these.
        dealt, crib = _cards([*hand, *laid[seat], thrown]), _cards([thrown])
        state = state._replace(dealt=(dealt,) * seats, thrown=(crib,) * seats)
        move = self._choose(state, seat, scores)
        assert isinstance(move, Lay)
        return move.card.code

    def _choose(self, state: State, seat: int, scores: Sequence[int]) -> Move:
        return choose(self.level, seat_view(state._replace(scores=tuple(scores)), seat), self.rng)


def table_player(level: str) -> TablePlayer:
    """Return the computer for three or four players. `level` is "easy", "medium" or "expert"."""
    return TablePlayer(Level(level))


def _cards(codes: Codes) -> Cards:
    return tuple(sorted(from_codes(" ".join(codes))))


def _filled(laid: Cards, size: int) -> Cards:
    """Return a hand of `size` cards for another seat: those that it laid, and stand-ins.

    Queens and kings stand in for the hidden cards, because they fit under 31 only if any card
    would.
    """
    return (*laid, *(card for card in DECK[-8:] if card not in laid))[:size]


def _dealt(hands: tuple[Cards, ...], dealer: int) -> State:
    """Return the state in which these hands have just been dealt."""
    state = opening(Rules(seats=len(hands)), dealer)
    return state._replace(phase=Phase.DISCARD, deal=1, dealt=hands, held=hands)
