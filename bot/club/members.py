"""Stores a person's new name, preferences or DM, and carries that into their open games."""

from collections.abc import Callable

from bot.games import endings, reminders
from bot.games.games import Change, Games
from bot.model.game import Cancelled, Status
from bot.model.people import Member, Preferences
from bot.model.posts import TRACKED_KINDS, AboutSeat, GameDestination, PostKind
from bot.store import clocks, game_rows, players, posts, preferences, turns
from bot.store.database import Sql


async def rename(games: Games, member: Member) -> None:
    """Store a member's name, if they have a row and the name has changed."""
    player = await players.find(games.db.reader, member)
    if player and player.name != member.name:
        async with games.db.transaction() as sql:
            await players.rename(sql, member)
        liked = await preferences_of(games, member.user_id)
        await _update_games(games, member.user_id, liked, liked)


async def preferences_of(games: Games, user_id: int) -> Preferences:
    """Return a person's preferences, or the defaults if they have set none."""
    return await preferences.get(games.db.reader, user_id)


async def prefer(
    games: Games, user_id: int, amend: Callable[[Preferences], Preferences]
) -> Preferences:
    """Replace a person's preferences with `amend` of them, in their open games too."""
    async with games.db.transaction() as sql:
        old = await preferences.get(sql, user_id)
        new = amend(old)
        if new != old:
            await _store(games, sql, user_id, new)
    if new != old:
        await _update_games(games, user_id, old, new)
    return new


async def dm_opened(games: Games, user_id: int, channel_id: int) -> None:
    """Store the id of a person's DM with the bot, which messages are known to reach."""
    await prefer(games, user_id, lambda old: old._replace(dm_channel_id=channel_id))


async def dm_closed(games: Games, game_id: int, seat: int) -> None:
    """Send a player back to the channel, in every server, since their DM has refused a message.

    The game that found it out says so. Their games outside servers go on trying the DM.
    """
    async with games.change(game_id) as change:
        # From the disk, or the id of someone just forgotten could be written back.
        await change.reread_seats()
        user_id = change.info.seats[seat].user_id
        if not user_id:
            return
        old = await preferences.get(change.sql, user_id)
        if not old.by_dm:
            return
        new = old._replace(by_dm=False)
        await _store(games, change.sql, user_id, new)
        await change.owe(PostKind.DM_CLOSED, AboutSeat(seat))
        await change.reread_seats()
    await _update_games(games, user_id, old, new, refused=True)


async def shut_out(games: Games, game_id: int, seat: int) -> None:
    """Do what follows when a DM refuses a message, in a game that has no channel to go back to.

    The player's clock runs. A rematch that can't reach them is called off, and its sender told.
    """
    async with games.change(game_id) as change:
        info = change.info
        if seat in change.game.awaited:
            await reminders.note_shut_out(change, seat)
        elif info.status is Status.WAITING and seat != info.challenger:
            await endings.cancel(change, Cancelled.UNREACHABLE)
            await change.owe(PostKind.DM_CLOSED, AboutSeat(seat), dm_seat=info.challenger_seat)


async def _store(games: Games, sql: Sql, user_id: int, new: Preferences) -> None:
    """Store a person's preferences, and have the sweep look at their games.

    So if `_update_games` is cut short, the sweep still owes any call or offer in the right place.
    """
    await preferences.put(sql, user_id, new)
    for info in await game_rows.unfinished(sql, user_id):
        await clocks.set_wake_at(sql, info.id, games.now())
        seat = info.seat_of(user_id)
        if seat is not None and not new.dm_in(info.club_id):
            await posts.mark_stale(sql, GameDestination(info.id, seat), *TRACKED_KINDS)


async def _update_games(
    games: Games, user_id: int, old: Preferences, new: Preferences, *, refused: bool = False
) -> None:
    """Bring each of a person's games into line with what is stored of them.

    Where their hand was is told from `old`, since a game that is not in memory loads with `new`.
    """
    for info in await game_rows.unfinished(games.db.reader, user_id):
        async with games.change(info.id) as change:
            await change.reread_seats()
            seat = change.info.seat_of(user_id)
            if seat is not None and old.dm_in(info.club_id) != new.dm_in(info.club_id):
                await _move_hand(change, seat, refused=refused)
    games.evict_ended()


async def _move_hand(change: Change, seat: int, *, refused: bool) -> None:
    """Move a player's hand, and any call to their turn, to their DM or out of it.

    `refused` says that the DM has refused a message. Even so, a call that has reached them still
    counts, or closing their DMs would buy them time.
    """
    game = change.game
    if not (game.playing or game.info.awaits_ready) or game.state.has_left(seat):
        return
    # The sweep owes these again in the right place, and any call that is missing.
    if seat not in game.awaited:
        await change.mark_stale(PostKind.CLAIM_OFFER)
    if refused:
        await change.mark_stale(PostKind.IDLE_WARNING)
    await change.mark_stale(PostKind.REMINDER, subject=AboutSeat(seat))
    await clocks.set_wake_at(change.sql, game.id, change.now)
    owes_turn = seat in game.awaited
    if game.info.seats[seat].dm:
        if owes_turn:
            await reminders.call(change, seat)
        elif game.playing:
            await reminders.send_dm_hand(change, seat)
        return
    await reminders.remove_dm_hand(change, seat)
    if owes_turn:
        await turns.set_reminders(change.sql, game.id, seat, 0)
