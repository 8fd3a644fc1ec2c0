"""Calls a player to their turn where they play, and notes when a call has reached them."""

from bot.games.consequences import of_time_running_out
from bot.games.games import Change
from bot.model.game import Game
from bot.model.posts import DM_HANDS, AboutMove, AboutSeat, GameDestination, Post, PostKind
from bot.model.turn import Turn
from bot.store import clocks, posts, turns
from bot.store.database import Sql


async def send_dm_hands(change: Change, *, new_deal: bool) -> None:
    """Call each DM player who is away and now owes a move.

    At a new deal the other DM players get a silent hand, so that it is under the last show.
    """
    game = change.game
    for seat in game.present:
        if not game.info.seats[seat].dm:
            continue
        if seat in game.state.to_move and change.is_away(seat):
            await call(change, seat)
        elif new_deal:
            await send_dm_hand(change, seat)


async def send_dm_hand(change: Change, seat: int) -> None:
    """Replace the hand in a seat's DM with a new, silent one."""
    await remove_dm_hand(change, seat)
    await change.owe(PostKind.HAND, dm_seat=seat)


async def remove_dm_hand(change: Change, seat: int) -> None:
    """Have the hand in a seat's DM deleted, if there is one."""
    to = GameDestination(change.game.id, seat)
    await posts.mark_stale(change.sql, to, *DM_HANDS)
    change.owed.add(to)


async def call(change: Change, seat: int) -> None:
    """Owe a post that notifies a player of their turn, in place of the last such post.

    For a move by DM, that is a new hand. Anything else is a reminder, with the button they need.
    """
    game = change.game
    by_dm = game.info.seats[seat].dm is not None
    if by_dm and game.playing:
        await remove_dm_hand(change, seat)
        await change.owe(PostKind.CALL, AboutMove(game.state.moves[seat]), dm_seat=seat)
    elif by_dm or game.info.in_server:
        await change.mark_stale(PostKind.REMINDER, subject=AboutSeat(seat))
        await change.owe(PostKind.REMINDER, AboutSeat(seat), dm_seat=seat if by_dm else None)
    else:
        await note_shut_out(change, seat)


async def call_again(change: Change, seat: int) -> None:
    """Call a player who may not have been able to act. They will have at least the grace."""
    await turns.forget_call(change.sql, change.game.id, seat)
    await change.mark_stale(PostKind.CLAIM_OFFER)
    await call(change, seat)


async def renew(change: Change, before: Game) -> None:
    """Replace each reminder whose threat is no longer true, now that someone has left."""
    game = change.game
    all_posts = await posts.for_game(change.sql, game.id)
    for seat in game.awaited:
        reminded = any(post.kind is PostKind.REMINDER for post in _calls(game, seat, all_posts))
        if reminded and of_time_running_out(game, seat) != of_time_running_out(before, seat):
            await call(change, seat)


async def remind(change: Change, turn: Turn, all_posts: list[Post]) -> None:
    """Call a player if a reminder is due, or if the call that they should have had was lost."""
    game = change.game
    due = turn.reminders_due(change.now)
    if due != turn.reminders:
        await turns.set_reminders(change.sql, game.id, turn.seat, due)
    if call_is_owed(game, turn.seat, all_posts):
        return
    if turn.called_at is None and not turn.late:
        # A move needs no call before its first reminder, but Ready's time starts only with one.
        wanted = due > 0 or not game.playing
    elif due == 1 and any(post.kind in DM_HANDS for post in _calls(game, turn.seat, all_posts)):
        wanted = False  # the hand that called them by DM stands for the first reminder
    else:
        wanted = due > turn.reminders
    if wanted:
        await call(change, turn.seat)


def call_is_owed(game: Game, seat: int, all_posts: list[Post]) -> bool:
    """Return whether a call to a seat's turn has yet to be delivered."""
    return any(post.owed for post in _calls(game, seat, all_posts))


def called_by(game: Game, post: Post) -> list[int]:
    """Return the seats that a post calls to the turn that they owe now."""
    match post.kind, post.subject, post.dm_seat:
        case PostKind.REMINDER, AboutSeat(seat), _:
            seats = [seat]
        case PostKind.CALL | PostKind.HAND, AboutMove(moves_made), int(seat):
            seats = [seat] if game.state.moves[seat] == moves_made else []
        case PostKind.PAIRING, _, dm_seat:
            seats = game.info.readers(dm_seat)
        case _:
            seats = []
    return [seat for seat in seats if seat in game.awaited]


async def note_delivered(sql: Sql, game_id: int, post: Post, seats: list[int], now: float) -> None:
    """Store that a post has called these seats, unless their turn passed while it was sent."""
    if seats and not await posts.is_stale(sql, post.id):
        for seat in seats:
            await turns.note_call(sql, game_id, seat, now)
        await clocks.set_wake_at(sql, game_id, now)


async def note_shut_out(change: Change, seat: int) -> None:
    """Let the clock run for a player whose DM is closed, in a game that has no channel.

    That is their own doing, so they count as called from the start of their turn.
    """
    game = change.game
    for turn in await turns.of_game(change.sql, game):
        if turn.seat == seat and turn.called_at is None:
            clock = await clocks.get(change.sql, game.id)
            await turns.note_call(change.sql, game.id, seat, clock.due_at)
            await clocks.set_wake_at(change.sql, game.id, change.now)


def _calls(game: Game, seat: int, all_posts: list[Post]) -> list[Post]:
    """Return the posts, owed or live, that call a seat to the turn that it owes now."""
    return [post for post in all_posts if not post.stale and seat in called_by(game, post)]
