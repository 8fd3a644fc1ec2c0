"""Finds out which of a member's games `/hand` or `/resign` means, and which wait for them."""

from collections.abc import Callable
from contextlib import suppress

import discord

from bot.games.games import Games
from bot.model.game import GameInfo
from bot.model.refusal import Refusal
from bot.render import notices
from bot.render.controls import Control
from bot.render.prompts import which_game
from bot.store import game_rows
from cogs.answers.reply import Reply


async def unfinished(games: Games, reply: Reply) -> list[GameInfo]:
    """Return the member's unfinished games in this club or, in the bot's own DM, in all."""
    club_id = None if reply.in_own_dm else reply.club_id
    return await game_rows.unfinished(games.db.reader, reply.user_id, club_id)


def meant_here(reply: Reply, found: list[GameInfo]) -> list[GameInfo]:
    """Return the games that a command could mean: in a thread with any of them, only those."""
    here = reply.interaction.channel
    if not isinstance(here, discord.Thread):
        return found
    return [info for info in found if info.channel_id == here.id] or found


async def choose(
    games: Games, reply: Reply, found: list[GameInfo], control: Callable[[int], Control]
) -> int | None:
    """Return the id of the game that is meant, or refuse if there is none.

    If it could be several, ask with a button for each, made by `control`, and return None.
    """
    if not found:
        raise Refusal(notices.NO_GAME)
    if len(found) == 1:
        return found[0].id
    their_move = {info.id for info in await waiting_for(games, reply.user_id, found)}
    await reply.say(which_game(found, their_move, reply.user_id, control))
    return None


async def waiting_for(games: Games, user_id: int, found: list[GameInfo]) -> list[GameInfo]:
    """Return those of a person's games in which they owe a turn."""
    waiting = []
    for info in found:
        with suppress(ValueError):  # a game that cannot be loaded must not hide the others
            if info.seat_of(user_id) in (await games.get(info.id)).awaited:
                waiting.append(info)
    return waiting
