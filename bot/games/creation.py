"""Creates a waiting game. Every challenge, lobby and pairing is made here."""

import secrets
from dataclasses import replace

from bot.games.games import Change, Games
from bot.model.game import Game, GameInfo, opening_of
from bot.model.posts import PostKind
from bot.store import game_rows
from bot.store.database import Sql
from engine.shuffle import SEED_BYTES


async def create(games: Games, sql: Sql, draft: GameInfo) -> Change:
    """Give a draft its id and its seed, and save it in an open transaction.

    If the caller goes on to owe a post, it passes the change to `games.publish` after the commit.
    """
    info = replace(draft, id=secrets.randbits(52))
    seed = secrets.token_bytes(SEED_BYTES)
    game = Game(info, seed, opening_of(info, seed, None))
    change = Change(games, sql, game, games.now(), was_playing=False)
    await game_rows.add(sql, info, seed, change.now)
    await change.reread_seats()
    return change


async def announce(change: Change) -> None:
    """Owe a new game's invitation and, before a pairing's, any thread that it is to have."""
    info = change.info
    # A match stays in its first game's thread.
    if info.is_pairing and info.terms.thread and not any(info.wins):
        await change.owe(PostKind.ANCHOR)
        await change.owe(PostKind.THREAD)
    await invite(change)


async def invite(change: Change) -> None:
    """Owe the post that asks the players to take their seats.

    A pairing also goes to each player who plays by DM.
    """
    if change.info.is_pairing:
        await change.owe_everywhere(PostKind.PAIRING)
    else:
        await change.owe(change.info.offer_kind)
