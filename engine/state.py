"""Defines `State`, the whole position of a game, hidden cards included."""

from collections.abc import Iterable
from enum import Enum
from typing import NamedTuple

from engine.cards import DECK, Card, Cards
from engine.happenings import Departure, Happening, Scores, Won
from engine.rules import Rules
from engine.scoring import MAX_COUNT, count_of


class Phase(Enum):
    """The part of a deal that a game has reached."""

    # Waiting for a `Deal` move: before the first deal, and after each show.
    DEAL = "deal"
    DISCARD = "discard"
    PLAY = "play"
    SHOW = "show"
    OVER = "over"


class Showing(NamedTuple):
    """The hand or crib that is face up in the show, waiting to be counted."""

    seat: int
    crib: bool
    cards: Cards


class State(NamedTuple):
    """Everything about a game at one moment. It never changes: `game.apply` returns a new one.

    It holds hidden cards, so show players only what `views` takes from it. The defaults suit two
    players; use `opening` to start a game of any size.
    """

    rules: Rules
    dealer: int
    phase: Phase = Phase.DEAL
    # The number of this deal, from 1. It is 0 before the first.
    deal: int = 0
    scores: Scores = (0, 0)
    # Each side's score before it last scored, which is where its back peg stands on the board.
    back_pegs: Scores = (0, 0)
    # How many moves each seat has made. A button carries this, so that an old click is noticed.
    moves: tuple[int, ...] = (0, 0)
    # By seat: the cards dealt to it, those still in its hand, and those it threw to the crib.
    dealt: tuple[Cards, ...] = ((), ())
    held: tuple[Cards, ...] = ((), ())
    thrown: tuple[Cards, ...] = ((), ())
    # With three players, the card that the deck gives the crib.
    from_deck: Cards = ()
    # The card that will be the starter. It is secret until every seat has thrown.
    face_down: Card | None = None
    # The same card, once it has been turned up.
    starter: Card | None = None
    # The cards laid since the count last started from 0.
    series: Cards = ()
    # In the play, the seat that lays next.
    turn: int = 0
    # The seats that have said go in this count.
    said_go: tuple[int, ...] = ()
    # How many hands have been counted in this deal's show, the crib included.
    hands_counted: int = 0
    # Everything that has happened in this deal.
    happenings: tuple[Happening, ...] = ()
    won: Won | None = None
    # The seats that the computer has held from the start.
    computers: frozenset[int] = frozenset()
    # The people who have resigned or run out of time, in order.
    departures: tuple[Departure, ...] = ()
    # The play of each earlier deal, as `pack_play` writes it.
    past_plays: tuple[bytes, ...] = ()

    def __repr__(self) -> str:
        # The default would put hidden cards into any log line that mentions a state.
        return f"<deal {self.deal}, {self.phase.value}, {self.scores}>"

    @property
    def pone(self) -> int:
        """The seat on the dealer's left, which lays the first card and counts first."""
        return self.rules.seat_after(self.dealer)

    @property
    def crib(self) -> Cards:
        """The cards that are in the crib so far, sorted."""
        cards = list(self.from_deck)
        for thrown in self.thrown:
            cards += thrown
        return tuple(sorted(cards))

    def has_left(self, seat: int) -> bool:
        """Return whether the person in this seat has resigned or run out of time."""
        return any(departure.seat == seat for departure in self.departures)

    def kept(self, seat: int) -> Cards:
        """Return the cards that a seat was dealt and has not thrown, even those already laid."""
        return tuple(card for card in self.dealt[seat] if card not in self.thrown[seat])

    def fitting(self, seat: int) -> Cards:
        """Return the cards in a seat's hand that would not take the count past 31."""
        room = MAX_COUNT - count_of(self.series)
        return tuple(card for card in self.held[seat] if card.pips <= room)

    def playable(self, seat: int) -> Cards:
        """Return the cards that a seat may lay right now. There are none unless it is its turn."""
        return self.fitting(seat) if self.phase is Phase.PLAY and self.turn == seat else ()

    def forced(self, seat: int) -> Card | None:
        """Return the one card that a seat may lay now, or None if it has several or none."""
        playable = self.playable(seat)
        return playable[0] if len(playable) == 1 else None

    @property
    def showing(self) -> Showing | None:
        """The hand or crib that is to be counted next, or None outside the show."""
        if self.phase is not Phase.SHOW:
            return None
        if self.hands_counted == self.rules.seats:
            return Showing(self.dealer, crib=True, cards=self.crib)
        seat = self.rules.round_from(self.dealer)[self.hands_counted]
        return Showing(seat, crib=False, cards=self.kept(seat))

    @property
    def to_move(self) -> tuple[int, ...]:
        """The seats that owe a move. The buttons, the clocks and the computer all follow this."""
        if self.phase is Phase.DISCARD:
            return tuple(seat for seat, thrown in enumerate(self.thrown) if not thrown)
        if self.phase is Phase.PLAY:
            return (self.turn,)
        showing = self.showing
        return (showing.seat,) if showing else ()


def pack_play(laid: Iterable[tuple[int, Card]]) -> bytes:
    """Return a deal's play, given as (seat, card) in the order laid, as one byte for each card.

    The byte is 52 times the seat, plus the card's position in `DECK`. It is packed because the bot
    keeps many games in memory.
    """
    return bytes(seat * len(DECK) + DECK.index(card) for seat, card in laid)


def unpack_play(play: bytes) -> list[tuple[int, Card]]:
    """Return each (seat, card) of a play that `pack_play` packed, in the order laid."""
    return [(byte // len(DECK), DECK[byte % len(DECK)]) for byte in play]


def opening(rules: Rules, dealer: int, computers: frozenset[int] = frozenset()) -> State:
    """Return the state before the first deal. `computers` are the seats that the computer holds."""
    no_points = (0,) * rules.sides
    no_cards = ((),) * rules.seats
    return State(
        rules,
        dealer,
        scores=no_points,
        back_pegs=no_points,
        moves=(0,) * rules.seats,
        dealt=no_cards,
        held=no_cards,
        thrown=no_cards,
        computers=computers,
    )
