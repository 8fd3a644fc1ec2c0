"""This file lets an outside referee play the computer in a game for two.

The referee passes cards as two-letter codes, such as `TH`.
"""

import random
from collections.abc import Sequence

from benchmarks.table_player import table_player
from engine.cards import Cards, from_codes
from engine.happenings import CountEnded, Happening, Laid, SaidGo
from engine.moves import Lay, Throw, other
from engine.rules import Rules
from engine.scoring import MAX_COUNT, count_of, score_play
from engine.state import Phase, pack_play
from engine.strategy.levels import Level, choose
from engine.views import SeatView, TableView

__all__ = ["player", "table_player"]

Codes = Sequence[str]

_ME, _THEM = 0, 1


class TextPlayer:
    """The computer as a player that answers a referee's questions.

    It builds a seat's view from each question, and from any earlier deals that `watch` was given.
    """

    def __init__(self, level: Level, seed: int = 0) -> None:
        self.level = level
        self.rng = random.Random(seed)
        self.past_plays: list[bytes] = []

    def new_game(self) -> None:
        """Forget the deals of the last game."""
        self.past_plays.clear()

    def watch(self, played: Sequence[tuple[bool, str]], is_dealer: bool) -> None:
        """Remember a deal's cards in the order laid, each with whether this player laid it."""
        # A play that was cut short ended the game, and does not show what they held.
        if len(played) == 8:
            laid = [(_ME if mine else _THEM, _cards([code])[0]) for mine, code in played]
            self.past_plays.append(pack_play(laid))

    def discard(self, hand: Codes, is_dealer: bool, my_score: int, their_score: int) -> Codes:
        """Return the two cards to throw to the crib."""
        dealt = tuple(sorted(_cards(hand)))
        table = _table(is_dealer, my_score, their_score)
        move = choose(self.level, SeatView(table, _ME, 0, dealt, dealt, (), ()), self.rng)
        assert isinstance(move, Throw)
        return [card.code for card in move.cards]

    def lay(
        self,
        hand: Codes,
        legal: Codes,
        series: Codes,
        played_by_me: Codes,
        played_by_them: Codes,
        thrown: Codes,
        starter: str,
        is_dealer: bool,
        my_score: int,
        their_score: int,
    ) -> str:
        """Return the card to lay, which is one of `legal`."""
        table = _table(is_dealer, my_score, their_score)
        laid = (_cards(played_by_me), _cards(played_by_them))
        table = table._replace(
            phase=Phase.PLAY,
            cards_left=(len(hand), 4 - len(played_by_them)),
            starter=_cards([starter])[0],
            series=_cards(series),
            happenings=_happenings(laid, other(table.dealer), _cards(series)),
            past_plays=tuple(self.past_plays),
        )
        dealt, held, crib, playable = (
            tuple(sorted(_cards(codes)))
            for codes in ([*hand, *played_by_me, *thrown], hand, thrown, legal)
        )
        move = choose(self.level, SeatView(table, _ME, 0, dealt, held, crib, playable), self.rng)
        assert isinstance(move, Lay)
        return move.card.code


def player(level: str) -> TextPlayer:
    """Return the computer for a game for two. `level` is "easy", "medium" or "expert"."""
    return TextPlayer(Level(level))


def _cards(codes: Codes) -> Cards:
    return from_codes(" ".join(codes))


def _table(is_dealer: bool, my_score: int, their_score: int) -> TableView:
    """Return the table as it is before the throw, with this player in seat 0."""
    return TableView(
        rules=Rules(),
        deal=1,
        dealer=_ME if is_dealer else _THEM,
        phase=Phase.DISCARD,
        scores=(my_score, their_score),
        back_pegs=(0, 0),
        cards_left=(6, 6),
        starter=None,
        series=(),
        to_move=(_ME,),
        showing=None,
        happenings=(),
        won=None,
    )


def _happenings(laid: tuple[Cards, Cards], turn: int, now: Cards) -> tuple[Happening, ...]:
    """Return the happenings of the play so far, worked out from the cards that each seat laid.

    Their order follows from the rule that a player who can lay a card must. `turn` is the seat that
    led, and `now` holds the cards of the current count.
    """
    waiting = [list(cards) for cards in laid]
    happenings: list[Happening] = []
    series: Cards = ()
    said_go = False

    def fits(seat: int) -> bool:
        return bool(waiting[seat]) and count_of((*series, waiting[seat][0])) <= MAX_COUNT

    while any(waiting):
        seat = turn if fits(turn) else other(turn)
        card = waiting[seat].pop(0)
        series, turn = (*series, card), other(seat)
        happenings.append(Laid(seat, card, count_of(series), score_play(series)))
        they_hold = len(laid[_THEM]) - len(waiting[_THEM]) < 4
        if seat == _ME and they_hold and not fits(_THEM) and count_of(series) < MAX_COUNT:
            happenings += [] if said_go else [SaidGo(_THEM)]
            said_go = True
        if not (fits(_ME) or fits(_THEM) or series == now):
            happenings.append(CountEnded())
            series, said_go = (), False
    return tuple(happenings)
