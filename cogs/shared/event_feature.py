"""Holds the base class of the cogs that have an event's commands or buttons."""

from bot.client import CribbageBot
from bot.events import choices
from bot.events.requester import Requester
from bot.model.event import Event
from bot.model.refusal import Refusal
from bot.render.events import manage, notices
from bot.render.message import Message
from cogs.answers.reply import Reply
from cogs.shared.feature import Feature


class EventFeature(Feature):
    """A feature with events to hand."""

    def __init__(self, bot: CribbageBot) -> None:
        super().__init__(bot)
        self.events = bot.services.events

    async def visible_event(self, reply: Reply, event_id: int) -> Event:
        """Return the event that a control names, in its own server or in an entrant's DM."""
        reply.log_name = f"event {event_id}"
        event = await self.events.get(event_id)
        entrant_in_dm = reply.in_own_dm and event.entrant(reply.user_id) is not None
        if event.club_id != reply.club_id and not entrant_in_dm:
            raise Refusal(notices.OTHER_CLUB)
        return event

    def requester(self, reply: Reply) -> Requester:
        """Return the member as someone asking to run an event. Refuse outside servers."""
        reply.require_server()
        return Requester(reply.member, reply.by_manager)

    def panel(self, reply: Reply, event: Event, note: str | None = None) -> Message:
        """Return the first page of the organiser's panel, for a member who may run the event."""
        open_until = self.requester(reply).deadline(event)
        return manage.panel(event, choices.for_event(event), open_until, note)
