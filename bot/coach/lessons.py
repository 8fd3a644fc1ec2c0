"""Decides which moves the coach speaks up about, in a practice game that has one."""

from bot.model.game import Game
from bot.offload import think
from engine.coach.decision import Decision, is_choice, judge
from engine.moves import Lay, Throw
from engine.views import seat_view


async def mistake_in(before: Game, move: Throw | Lay) -> Decision | None:
    """Return the coach's judgement of a move, if another was clearly better. Otherwise None."""
    if not before.info.terms.coach:
        return None
    view = seat_view(before.state, move.seat)
    # A card can be tapped just before the turn that makes it legal has been loaded.
    if move.seat not in view.table.to_move or not is_choice(view):
        return None
    decision = await think(judge, view, move)
    return decision if decision.cost.is_mistake else None
