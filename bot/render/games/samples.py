"""Builds a sample of each message that a game relies on, for `Test this channel`.

They are drawn by the code that draws real games, from one made-up deal that is stored nowhere.
"""

from bot.model.game import GameInfo, Recent, Seat, Status
from bot.model.people import Player
from bot.model.terms import Terms
from bot.render.games import hand, reminders
from bot.render.games.show import show
from bot.render.games.table import table
from bot.render.message import Message, message
from bot.render.pictures import Picture, table_picture
from engine.game import apply
from engine.moves import Deal, Lay, Throw
from engine.rules import Rules
from engine.shuffle import SEED_BYTES, deck_for_deal
from engine.state import Phase, State, opening
from engine.views import seat_view, table_view

THREAD_NAME = "Cribbage: a test"
_LABEL = "-# A sample, from a test of this channel."
_NOTHING_RECENT = Recent((), (), ())
# The seat of whoever is testing.
_OWN_SEAT = 0


class Samples:
    """The sample messages for one person. Each is to be sent as it is, with no fallback."""

    def __init__(self, club_id: int, channel_id: int, user_id: int, name: str) -> None:
        players = (Player(0, user_id, name), Player(0, None, "Sample"))
        seats = tuple(Seat(player, ready=True) for player in players)
        self._info = GameInfo(
            club_id=club_id,
            channel_id=channel_id,
            seats=seats,
            terms=Terms(),
            status=Status.PLAYING,
        )
        self._dealt, self._in_play, self._shown = _made_up_deal()

    def private_hand(self, *, later: bool = False) -> Message:
        """Return a hand in a channel: at the throw or, `later`, in the play."""
        return _sample(hand.in_channel(self._hand(later)))

    def dm_hand(self, *, later: bool = False) -> Message:
        """Return a hand in a DM. The first one calls its player."""
        return _sample(hand.in_dm(self._hand(later), None, calls=not later))

    def note(self, *, later: bool = False) -> Message:
        """Return a message with nothing in it that Discord could object to."""
        return _sample(message("Still testing…" if later else "Testing…"))

    def call(self) -> Message:
        """Return a reminder, which pings whoever is testing."""
        view = table_view(self._dealt)
        return _sample(reminders.reminder(self._info, view, _NOTHING_RECENT, _OWN_SEAT, 0, None))

    def public_table(self, *, later: bool = False) -> Message:
        """Return the table: at the throw or, `later`, in the play."""
        view = table_view(self._in_play if later else self._dealt)
        return _sample(table(self._info, view, (), live=True))

    def draw_show(self) -> Picture:
        """Draw the show's picture, which is too slow for the event loop."""
        return table_picture(table_view(self._shown), self._info.names)

    def the_show(self, picture: Picture) -> Message:
        """Return the show."""
        return _sample(show(self._info, table_view(self._shown), picture))

    def _hand(self, later: bool) -> hand.Hand:
        view = seat_view(self._in_play if later else self._dealt, _OWN_SEAT)
        return hand.Hand(self._info, view, _NOTHING_RECENT)


def _sample(real: Message) -> Message:
    return real._replace(parts=(_LABEL, *real.parts), as_is=True)


def _made_up_deal() -> tuple[State, State, State]:
    """Return one deal as it stands when dealt, after its first card, and after its show."""
    deck = deck_for_deal(bytes(SEED_BYTES), salt=0, number=1)
    dealt, _ = apply(opening(Rules(), _OWN_SEAT, frozenset()), Deal(deck))
    state = dealt
    for seat in dealt.to_move:
        state, _ = apply(state, Throw(seat, dealt.held[seat][:2]))
    plays = []
    while state.phase is Phase.PLAY:
        state, _ = apply(state, Lay(state.turn, seat_view(state, state.turn).playable[0]))
        plays.append(state)
    return dealt, plays[0], state
