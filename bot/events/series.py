"""Takes a weekly series on to its next week, or stops it, once an event of it is over.

Only the newest event of a series has a `Weekly`. The transaction that opens the next sheet also
takes it from the old event, so a series never has two sheets, and a restart loses none.
"""

from collections.abc import Awaitable, Callable
from dataclasses import replace

from bot.events import proposals, sign_up
from bot.events.events import EventChange, Events
from bot.model.event import Event
from bot.model.pace import HOUR, START_NOTICE
from bot.model.posts import EventDestination
from bot.model.ruling import RulingKind
from bot.model.weekly import MOST_THIN_WEEKS, OrganiserCheck
from bot.store import posts

# Asks Discord about an event's organiser and its role.
CheckOrganiser = Callable[[Event], Awaitable[OrganiserCheck]]

# How long the next sheet waits for the last event's podium, or whatever else it has yet to post.
_LONGEST_WAIT = HOUR


async def go_on(events: Events, event_id: int, check_organiser: CheckOrganiser) -> None:
    """Open the next week's sheet or stop the series, if this event is over and is its newest."""
    event = await events.get(event_id)
    if not event.next_sheet_due or await _is_still_posting(events, event):
        return
    organiser = await check_organiser(event)  # outside the transaction, since it may be slow
    async with events.change(event_id) as change:
        if not change.event.next_sheet_due:
            return
        if organiser.has_left or not change.event.organiser.user_id:
            await change.apply(proposals.stop_series(change.event, RulingKind.ORGANISER_GONE))
            return
        if _thin_weeks(change.event) >= MOST_THIN_WEEKS:
            await change.apply(proposals.stop_series(change.event, RulingKind.SERIES_TOO_THIN))
            return
        next_sheet = await _open_next_sheet(events, change, organiser)
    events.publish(next_sheet)


async def _is_still_posting(events: Events, event: Event) -> bool:
    assert event.ended_at is not None
    if event.stranded_at is not None:  # the series can be moved only once it has a sheet
        return False
    all_posts = await posts.for_destination(events.games.db.reader, EventDestination(event.id))
    recent = events.games.now() < event.ended_at + _LONGEST_WAIT
    return recent and any(post.owed for post in all_posts)


async def _open_next_sheet(
    events: Events, change: EventChange, organiser: OrganiserCheck
) -> EventChange:
    """Open a sheet like the last, for the first week that there is still time to call."""
    last = change.event
    assert last.weekly
    weekly = last.weekly.next_week(not_before=events.games.now() + START_NOTICE)
    change.event = replace(last, weekly=None)
    role_id = last.role_id
    if role_id and not organiser.may_ping_role:
        role_id = None
        await change.announce(RulingKind.ROLE_DROPPED, None)
    draft = Event(
        id=sign_up.new_event_id(),
        club_id=last.club_id,
        channel_id=last.channel_id,
        name=last.name,
        organiser=last.organiser,
        format=last.format,
        games=weekly.games,
        terms=last.terms,
        closes_at=weekly.starts_at,
        starts_itself=True,
        # Or each week would start afresh the wait for a channel that has gone.
        stranded_at=last.stranded_at,
        role_id=role_id,
        weekly=weekly._replace(thin_weeks=_thin_weeks(last)),
    )
    return await sign_up.add_sheet(events, change.sql, draft)


def _thin_weeks(event: Event) -> int:
    """Return how many weeks in a row have had too few players, up to this event's.

    A week that was skipped or missed is passed over.
    """
    assert event.weekly
    if event.contest:
        return 0
    too_few = any(ruling.kind is RulingKind.TOO_FEW for ruling in event.rulings)
    return event.weekly.thin_weeks + too_few
