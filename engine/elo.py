"""Computes Elo ratings, in whole points so that a rebuild gives the same values."""

FIRST_RATING = 1500
# A rating is shown as provisional until its player has played this many rated games.
PROVISIONAL_GAMES = 5
# The most that one game can change a rating. Elo's formula calls it K.
_MAX_STAKE = 32
# A player who is rated this much higher is expected to win ten games for each one lost.
_TEN_TO_ONE_GAP = 400


def stake(winner: int, loser: int) -> int:
    """Return the points that pass from the loser to the winner, given their ratings before."""
    losers_chance: float = 1 / (1 + 10 ** ((winner - loser) / _TEN_TO_ONE_GAP))
    return round(_MAX_STAKE * losers_chance)
