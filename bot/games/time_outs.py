"""Does what follows when a player's time is up: the bot settles it, or an opponent may claim it."""

from bot.games import consequences, endings, moves
from bot.games.games import Change, Games
from bot.model.consequence import Deadline, Loss
from bot.model.game import Cancelled, Game
from bot.model.posts import AboutSeat, Post, PostKind
from bot.model.refusal import Refusal
from bot.store import turns
from engine.moves import TimeOut


async def time_is_up(change: Change, seats: list[int]) -> None:
    """End the game against these seats if it times out by itself. Otherwise mark them as late."""
    if change.info.times_out_by_itself:
        await _time_out(change, seats)
    else:
        for seat in seats:
            await turns.mark_late(change.sql, change.game.id, seat)
        await change.mark_stale(PostKind.CLAIM_OFFER)  # it names those who were late before


async def offer_claim(change: Change, all_posts: list[Post]) -> None:
    """Offer a claim to the players who owe no turn: once in the channel, and once in each DM."""
    if any(post.kind is PostKind.CLAIM_OFFER and not post.stale for post in all_posts):
        return
    game = change.game
    in_channel = [seat for seat in game.not_awaited if not game.info.seats[seat].dm]
    if in_channel:
        await change.owe(PostKind.CLAIM_OFFER, AboutSeat(in_channel[0]))
    for seat in game.not_awaited:
        await change.owe(PostKind.CLAIM_OFFER, AboutSeat(seat), dm_seat=seat)


async def deadline(games: Games, game: Game, seat: int) -> Deadline | None:
    """Return the deadline to tell a player, in a call that reaches them now, if they have one."""
    if threat := consequences.of_time_running_out(game, seat):
        for turn in await turns.of_game(games.db.reader, game):
            if turn.seat == seat:
                return Deadline(turn.deadline(games.now()), threat)
    return None


async def claim(games: Games, game_id: int, seat: int) -> Loss:
    """Time out every player whose time is up, at this seat's request. Return what they lost."""
    async with games.change(game_id) as change:
        game = change.game
        if not game.info.awaits_ready:
            moves.check_in_play(game, seat)
        if seat in game.awaited:
            yours = "It's your move" if game.playing else "You have yet to press **Ready**"
            raise Refusal(f"{yours}, so there's nothing to claim. Try `/hand`.")
        late = [turn.seat for turn in await turns.of_game(change.sql, game) if turn.late]
        if not late:
            raise Refusal("Their time isn't up. I'll tell you when it is.")
        loss = consequences.of_leaving(game, late)
        await _time_out(change, late)
    return loss


async def _time_out(change: Change, late: list[int]) -> None:
    """Time out these seats. Missing Ready is a no-show, and so is two players both being late."""
    if consequences.is_forfeit(change.info, late):
        await endings.forfeit(change, set(late), Cancelled.NO_SHOW)
        return
    for seat in late:
        if change.game.playing:
            await moves.make(change, TimeOut(seat))
