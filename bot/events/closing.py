"""Owes the posts that close an event, and corrects them after a ruling on a finished one.

The outbox forgets an event's messages when it ends. To change one later, its post is stored again
as one that was sent and has gone stale, so that it gets one more edit, or is deleted.
"""

from bot.model.event import Event, EventStage
from bot.model.posts import EventDestination, Post, PostKind
from bot.store import events as event_rows
from bot.store import posts
from bot.store.database import Sql
from engine.tournament.knockout import Knockout


async def close(sql: Sql, event: Event) -> None:
    """Put an event's live posts out of date, and owe its result if it has finished."""
    to = EventDestination(event.id)
    live = (PostKind.SHEET, PostKind.START_CALL, PostKind.STANDINGS, PostKind.BRACKET)
    await posts.mark_stale_in_event(sql, event.id, *live)
    if event.stage is EventStage.FINISHED:
        if isinstance(event.contest, Knockout):
            await posts.owe(sql, to, PostKind.LAST_BRACKET)
        await posts.owe(sql, to, PostKind.PODIUM)


async def correct(sql: Sql, before: Event, event: Event, now: float) -> None:
    """Bring the messages of an event that had finished into line with a ruling on it."""
    to = EventDestination(event.id)

    async def revisit(kind: PostKind, message_id: int | None) -> None:
        if message_id:
            post_id = await posts.owe(sql, to, kind)
            await posts.mark_sent(sql, post_id, event.channel_id, message_id, now)
        await posts.mark_stale(sql, to, kind)

    await revisit(PostKind.STANDINGS, event.standings_id)
    await revisit(PostKind.OLD_PODIUM, event.podium_id)
    if event.stage is not EventStage.FINISHED:
        await posts.mark_stale(sql, to, PostKind.PODIUM)  # in case it has yet to be sent
    if event.stage is EventStage.RUNNING:
        await posts.owe(sql, to, PostKind.STANDINGS)  # which takes the place of the old ones
    bracket_changed = (event.stage, event.contest) != (before.stage, before.contest)
    if isinstance(event.contest, Knockout) and bracket_changed:
        await revisit(PostKind.LAST_BRACKET, event.last_bracket_id)
        if event.stage is EventStage.FINISHED:
            await posts.owe(sql, to, PostKind.LAST_BRACKET)


async def note_arrival(sql: Sql, event_id: int, post: Post) -> None:
    """Store the id of the standings, the podium or the last bracket, which has just been sent."""
    await event_rows.note_message(sql, event_id, post)
    if post.kind is PostKind.PODIUM:
        # It is then edited only if a ruling has changed it while it was on its way.
        await posts.mark_stale(sql, EventDestination(event_id), PostKind.PODIUM)
    elif post.kind is PostKind.LAST_BRACKET and not await posts.is_stale(sql, post.id):
        await posts.delete(sql, post.id)
