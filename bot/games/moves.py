"""Makes a move in a game. A click, the computer, a resignation and a time-out all come here."""

from dataclasses import replace

from bot.games import consequences, endings, reminders
from bot.games.games import Change, Games
from bot.model.consequence import Loss
from bot.model.game import Game
from bot.model.people import Auto
from bot.model.posts import AboutDeal, AboutSeat, PostKind
from bot.model.refusal import OutdatedMove, TooLate
from bot.store import clocks, game_rows
from engine.game import IllegalMove, apply
from engine.happenings import Shown
from engine.log import Entry
from engine.moves import Deal, Declare, Lay, Move, Resign, Throw, TimeOut
from engine.shuffle import deck_for_deal
from engine.state import Phase

# These posts are about a game that has stopped, so any move puts them out of date.
_UNTIL_A_MOVE = (PostKind.CLAIM_OFFER, PostKind.IDLE_WARNING)


async def play(games: Games, game_id: int, move: Throw | Lay | Declare, moves_made: int) -> Game:
    """Make a move that was chosen when its seat had made `moves_made` moves. Return the game.

    Raise OutdatedMove if the seat has moved since, or if the move is not legal now.
    """

    def check(game: Game) -> None:
        if not game.playing or game.state.moves[move.seat] != moves_made:
            raise OutdatedMove

    try:
        return await games.change_in_batch(game_id, check, lambda change: make(change, move))
    except IllegalMove:
        raise OutdatedMove from None


async def resign(games: Games, game_id: int, seat: int, agreed: Loss) -> Loss:
    """Resign a game, and return what that cost.

    Raise OutdatedMove if it would now cost more than was `agreed`.
    """
    async with games.change(game_id) as change:
        check_in_play(change.game, seat)
        loss = consequences.of_leaving(change.game, [seat])
        if loss.exceeds(agreed):
            raise OutdatedMove
        await make(change, Resign(seat))
    return loss


def check_in_play(game: Game, seat: int) -> None:
    """Refuse if the game is over, or if this seat's player has left it."""
    if game.state.has_left(seat):
        raise TooLate("You have left that game, and it counts as a loss.")
    if not game.playing:
        raise TooLate("That game is already over.")


async def begin_deal(change: Change) -> None:
    """Deal the next hands, owe their table, and start the clock for the throws."""
    game = change.game
    assert game.salt is not None
    number = game.state.deal + 1
    change.game = replace(game, last_deal=game.state)
    await _apply_and_log(change, Deal(deck_for_deal(game.seed, game.salt, number)))
    await change.owe(PostKind.TABLE, AboutDeal(number))
    await _restart_clock(change, new_deal=True)


async def make(change: Change, move: Move) -> None:
    """Apply a move and save it, with all that follows.

    That may be cards that lay themselves, the show, the next deal, or the end of the game.
    """
    before = change.game
    await _apply_and_log(change, move)
    if not isinstance(move, Resign | TimeOut):
        while lay := _card_that_lays_itself(change.game):
            await _apply_and_log(change, lay, auto=True)
    state = change.game.state
    if state.phase in (Phase.DEAL, Phase.OVER):
        await _close_deal(change)
    if state.won:
        await endings.finish(change)
    elif state.phase is Phase.DEAL:
        await begin_deal(change)
    elif isinstance(move, Resign | TimeOut):  # of three or four players, the rest play on
        await game_rows.leave(change.sql, change.game.id, move.seat)
        await reminders.remove_dm_hand(change, move.seat)
        await change.owe_everywhere(PostKind.LEFT, AboutSeat(move.seat))
        await end_turn(change, move.seat)
        await reminders.renew(change, before)
    elif isinstance(move, Throw) and state.phase is Phase.DISCARD:  # others have yet to throw
        await end_turn(change, move.seat)
    else:
        await _restart_clock(change)


async def end_turn(change: Change, done_seat: int) -> None:
    """Note that one seat owes nothing more, and let the clock run on for the others."""
    await change.mark_stale(PostKind.REMINDER, subject=AboutSeat(done_seat))
    await change.mark_stale(*_UNTIL_A_MOVE)
    await _set_clock(change, restart=False)


async def _restart_clock(change: Change, *, new_deal: bool = False) -> None:
    """Start the clock for a move that has just fallen due, and update the hands in DMs."""
    await change.mark_stale(PostKind.REMINDER, *_UNTIL_A_MOVE)
    await _set_clock(change, restart=True)
    await reminders.send_dm_hands(change, new_deal=new_deal)


async def _close_deal(change: Change) -> None:
    """Mark the deal's table as stale, and owe its show if any hand was counted."""
    state = change.game.state
    await change.mark_stale(PostKind.TABLE)
    if any(isinstance(each, Shown) for each in state.happenings):
        await change.owe(PostKind.SHOW, AboutDeal(state.deal))
        for seat in change.game.present:
            await change.owe(PostKind.SHOW, AboutDeal(state.deal), dm_seat=seat)


async def _set_clock(change: Change, *, restart: bool) -> None:
    game = change.game
    await clocks.moved(
        change.sql,
        game.id,
        change.now,
        first_reminder=game.info.terms.pace.timing.move.reminders[0],
        computer_due=any(game.level_at(seat) for seat in game.state.to_move),
        restart=restart,
    )


def _card_that_lays_itself(game: Game) -> Lay | None:
    """Return the next play, if its player has no choice and prefers not to be asked."""
    state = game.state
    if state.phase is not Phase.PLAY or game.level_at(state.turn):
        return None
    auto = game.info.seats[state.turn].auto
    card = state.forced(state.turn)
    wanted = auto is Auto.FORCED or (auto is Auto.LAST and len(state.held[state.turn]) == 1)
    return Lay(state.turn, card) if card and wanted else None


async def _apply_and_log(change: Change, move: Move, *, auto: bool = False) -> None:
    """Put one move through the engine, and add it to the stored log."""
    game = change.game
    state, _ = apply(game.state, move)
    await game_rows.append(change.sql, game, Entry(move, state.scores), auto=auto)
    auto_laid = game.auto_laid
    if auto and isinstance(move, Lay):
        auto_laid |= {(state.deal, move.card)}
    change.game = replace(game, state=state, logged=game.logged + 1, auto_laid=auto_laid)
