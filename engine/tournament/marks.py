"""Turns the result of a game into marks: what each player scores for it in an event."""

from typing import NamedTuple

from engine.happenings import Ending
from engine.moves import other
from engine.rules import Margin

# The spread that a forfeit gives to its winner, and takes from whoever forfeits.
FORFEIT_SPREAD = 10

# The card points for a win, and for a win by a skunk or a double skunk.
_WIN_POINTS = 2
_SKUNK_POINTS = 3


class Mark(NamedTuple):
    """One player's result from one pairing. It is stored as a list, so keep the fields in order."""

    # At a club night, card points, by which players are ranked. In a knockout's match of
    # several games that was played out, games won.
    points: int = 0
    won: bool = False
    # The points by which the player won, or a negative number for a loss.
    spread: int = 0
    # True if the player forfeited.
    forfeited: bool = False
    # True if they forfeited by a ruling or by being dropped, which is not a no-show.
    excused: bool = False

    @property
    def no_show(self) -> bool:
        """Whether the player forfeited by not being there."""
        return self.forfeited and not self.excused


# The marks of a pairing's two players.
Marks = tuple[Mark, Mark]

# The mark of a player whose opponent forfeits at a club night.
FORFEIT_WIN = Mark(_WIN_POINTS, won=True, spread=FORFEIT_SPREAD)
# The mark of a player who forfeits at a club night.
FORFEIT_LOSS = Mark(spread=-FORFEIT_SPREAD, forfeited=True)

# The marks of a game that was voided, which give nothing to either player.
VOID: Marks = (Mark(), Mark())


def game_marks(
    length: int, scores: tuple[int, ...], winner: int, ending: Ending, margin: Margin
) -> Marks:
    """Return the marks, by seat, for a game that was started, however it ended."""
    loser = other(winner)
    lead = scores[winner] - scores[loser]
    if ending is not Ending.PEGGED_OUT:
        # A win because the opponent left is worth at least as much as a forfeit.
        lead = max(lead, FORFEIT_SPREAD)
    points = _WIN_POINTS if margin is Margin.WIN else _SKUNK_POINTS
    winners_mark = Mark(points, won=True, spread=lead)
    # The loser is always measured against the game's length, so leaving early never pays.
    losers_mark = Mark(points=0, won=False, spread=scores[loser] - length)
    return (winners_mark, losers_mark) if winner == 0 else (losers_mark, winners_mark)
