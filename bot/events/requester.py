"""Decides who may run an event, and until when."""

from typing import NamedTuple

from bot.model.event import Event, EventStage
from bot.model.people import Member
from bot.model.refusal import Refusal, TooLate


class Requester(NamedTuple):
    """A member who is asking to run an event, and whether they manage the server."""

    member: Member
    manager: bool

    def may_run(self, event: Event) -> bool:
        """Return whether they are this event's organiser, or a manager, and are in its server."""
        in_charge = self.manager or event.organiser.user_id == self.member.user_id
        return in_charge and self.member.club_id == event.club_id

    def require_may_run(self, event: Event) -> None:
        """Refuse unless they may run this event."""
        if not self.may_run(event):
            raise Refusal("That's for the event's organiser, or a manager of this server.")

    def deadline(self, event: Event) -> float | None:
        """Return when a finished event closes to their rulings. To a manager's it never does."""
        return None if self.manager else event.open_to_organiser_until

    def require_may_rule(self, event: Event, now: float) -> None:
        """Refuse unless they may run this event, and it is still open to their rulings."""
        self.require_may_run(event)
        if event.skipped:
            raise TooLate("That week has been skipped. The next has a sheet of its own.")
        if event.stage is EventStage.CANCELLED:
            raise TooLate("That event was cancelled. `/tournament` starts another.")
        deadline = self.deadline(event)
        if deadline is not None and now >= deadline:
            raise TooLate("That event finished over a day ago, so only a manager can rule on it.")

    def may_rule(self, event: Event, now: float) -> bool:
        """Return whether `require_may_rule` would let them through."""
        try:
            self.require_may_rule(event, now)
        except Refusal:
            return False
        return True
