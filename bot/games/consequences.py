"""Works out what a resignation or a time-out would lead to, by trying it on a copy of the game.

Every confirmation and threat is worded from these answers.
"""

from collections.abc import Sequence
from dataclasses import replace

from bot.model.consequence import Loss, Stake, Threat
from bot.model.game import Game, GameInfo
from engine.game import apply
from engine.moves import Resign
from engine.rules import Margin


def of_leaving(game: Game, seats: Sequence[int]) -> Loss:
    """Return what these seats would lose if they resigned now, or were timed out."""
    if is_forfeit(game.info, seats):
        return Loss(_all_at_stake(game.info))
    state = game.state
    for seat in seats:
        if not state.won:
            state, _ = apply(state, Resign(seat))  # a time-out differs only in its name
    if not state.won:
        return Loss(Stake.SEAT)
    if game.info.terms.best_of > 1 and replace(game, state=state).match_winner is not None:
        return Loss(Stake.MATCH, state.won.margin)
    # When the last person leaves, their own side may win. They lose, but are not skunked.
    own_side_wins = any(state.rules.side_of(seat) == state.won.side for seat in seats)
    return Loss(Stake.GAME, Margin.WIN if own_side_wins else state.won.margin)


def of_time_running_out(game: Game, seat: int) -> Threat | None:
    """Return what follows if this seat's time runs out now, or None if nothing can.

    Nothing can if the seat owes no turn, or if no other person is left to claim it.
    """
    others = tuple(each for each in game.present if each != seat)
    if seat not in game.awaited or not others:
        return None
    stake = of_leaving(game, [seat]).stake
    if not game.info.times_out_by_itself:
        return Threat(stake, claimants=others)
    if game.playing and len(game.awaited) > 1:
        return Threat(stake, both_forfeit=of_leaving(game, game.awaited).stake)
    return Threat(stake)


def is_forfeit(info: GameInfo, late: Sequence[int]) -> bool:
    """Return whether timing out these seats is a forfeit, as for Ready, or both of two players."""
    return info.awaits_ready or (len(late) > 1 and not info.family)


def _all_at_stake(info: GameInfo) -> Stake:
    return Stake.MATCH if info.terms.best_of > 1 else Stake.GAME
