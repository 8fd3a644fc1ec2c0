"""Takes from a `State` what everyone may see, and what one seat may see.

A view is built by copying the allowed fields one by one, so a new secret in `State` cannot leak.
"""

from typing import NamedTuple

from engine.cards import Card, Cards
from engine.happenings import Departure, Happening, Laid, Scores, Shown, Won
from engine.rules import Rules
from engine.scoring import count_of
from engine.state import Phase, Showing, State


class TableView(NamedTuple):
    """The public part of a game. A field means the same as the one of its name in `State`."""

    rules: Rules
    deal: int
    dealer: int
    phase: Phase
    scores: Scores
    back_pegs: Scores
    # How many cards each seat still holds.
    cards_left: tuple[int, ...]
    starter: Card | None
    series: Cards
    to_move: tuple[int, ...]
    showing: Showing | None
    happenings: tuple[Happening, ...]
    won: Won | None
    departures: tuple[Departure, ...] = ()
    said_go: tuple[int, ...] = ()
    # The play of each earlier deal, for `unpack_play`. It holds every hand that was shown.
    past_plays: tuple[bytes, ...] = ()

    @property
    def running_count(self) -> int:
        """The count in the play: the total of the cards laid since it last started from 0."""
        return count_of(self.series)

    @property
    def next_up(self) -> int | None:
        """The seat that is expected to lay after the one whose turn it is.

        That seat may yet have to say go. It is None outside the play, and when no other seat has a
        card.
        """
        if self.phase is not Phase.PLAY:
            return None
        others = self.rules.round_from(self.to_move[0])[:-1]
        holding = [seat for seat in others if self.cards_left[seat]]
        for seat in holding:
            if seat not in self.said_go:
                return seat
        # If they have all said go, the first of them leads the next count.
        return holding[0] if holding else None

    @property
    def plays(self) -> tuple[Laid, ...]:
        """The cards laid in this deal, in order."""
        return tuple(happening for happening in self.happenings if isinstance(happening, Laid))

    @property
    def show(self) -> tuple[Shown, ...]:
        """The hands and the crib that have been counted in this deal so far, in order."""
        return tuple(happening for happening in self.happenings if isinstance(happening, Shown))


class SeatView(NamedTuple):
    """What one seat may see: the public table, and its own cards."""

    table: TableView
    seat: int
    # How many moves this seat has made in the game.
    moves: int
    dealt: Cards
    held: Cards
    thrown: Cards
    playable: Cards

    def __repr__(self) -> str:
        # The default would put hidden cards into any log line that mentions a view.
        return f"<seat {self.seat}, deal {self.table.deal}>"


def table_view(state: State) -> TableView:
    """Return what everyone, even a spectator, may see of a game."""
    return TableView(
        rules=state.rules,
        deal=state.deal,
        dealer=state.dealer,
        phase=state.phase,
        scores=state.scores,
        back_pegs=state.back_pegs,
        cards_left=tuple(len(held) for held in state.held),
        starter=state.starter,
        series=state.series,
        to_move=state.to_move,
        showing=state.showing,
        happenings=state.happenings,
        won=state.won,
        departures=state.departures,
        said_go=state.said_go,
        past_plays=state.past_plays,
    )


def seat_view(state: State, seat: int) -> SeatView:
    """Return what the player in one seat may see of a game."""
    return SeatView(
        table=table_view(state),
        seat=seat,
        moves=state.moves[seat],
        dealt=state.dealt[seat],
        held=state.held[seat],
        thrown=state.thrown[seat],
        playable=state.playable(seat),
    )
