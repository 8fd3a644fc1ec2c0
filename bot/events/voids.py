"""Works out what voiding one of its games would do to an event."""

from typing import NamedTuple

from bot.events import proposals
from bot.events.proposals import OutdatedRuling, Proposal
from bot.model.event import Event, EventStage
from bot.model.game import Game
from bot.store import event_reader
from bot.store import events as event_rows
from bot.store.database import Sql


class EventVoid(NamedTuple):
    """An event as it stands, and the ruling that a void would make in it."""

    event: Event
    proposal: Proposal


async def in_event(sql: Sql, game: Game) -> EventVoid | None:
    """Return what voiding a finished game would do to its event, or None if it counts in none."""
    number = await event_rows.pairing_of(sql, game.id)
    if not game.info.event or not number:
        return None
    event = await event_reader.get(sql, game.info.event.id)
    if not event or event.stage is EventStage.CANCELLED:
        return None
    assert game.state.won
    winner = game.info.seats[game.state.won.side].player
    assert winner
    return EventVoid(event, proposals.void(event, number, winner.id))


async def require_stamp(sql: Sql, game: Game, seen: str) -> None:
    """Refuse if a void would no longer do to its event what the manager was told."""
    if found := await in_event(sql, game):
        found.proposal.require_stamp(seen)
    elif seen:
        raise OutdatedRuling
