"""Keeps track of who is still in each server, and under what name.

Without the privileged members intent, Discord does not tell the bot when someone leaves or is
renamed. So the bot learns from each member's own clicks, and asks about those on a leaderboard.
"""

from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from typing import NamedTuple

from cachetools import LRUCache, TTLCache

from bot.club import members
from bot.games.games import Games
from bot.model.pace import DAY
from bot.model.people import Member, Player
from bot.store import players
from bot.store.database import NotSaved
from bot.workers import yield_to_clicks

# How long Discord's answer about a member, or its failure to give one, is good for.
ASK_EVERY = DAY

# Asks Discord for a member by their user id. It returns None if they have left.
LookUp = Callable[[int], Awaitable[Member | None]]


class _MemberKey(NamedTuple):
    club_id: int
    user_id: int


class Membership:
    """Stores who has left each server, and each member's latest name."""

    def __init__(self, games: Games) -> None:
        self._games = games
        # A set of player ids, each of which drops out a day after Discord was asked about it.
        self._asked: TTLCache[int, None] = TTLCache(20_000, ASK_EVERY, games.now)
        # Copies of what is stored, so that a click need not read the database.
        self._departed: set[_MemberKey] = set()
        self._names: LRUCache[_MemberKey, str] = LRUCache(5000)

    async def load(self) -> None:
        """Read who is known to have left."""
        stored = await players.departed(self._games.db.reader)
        self._departed = {_MemberKey(club_id, user_id) for club_id, user_id in stored}

    async def note_name(self, member: Member) -> None:
        """Store the name of a member who has just used the bot, if it is new."""
        key = _MemberKey(member.club_id, member.user_id)
        if self._names.get(key) != member.name:
            with suppress(NotSaved):  # their next click tries again
                await members.rename(self._games, member)
                self._names[key] = member.name

    async def note_seen(self, club_id: int, user_id: int) -> None:
        """Store that someone who has just used the bot in a server is back, if they had left it."""
        key = _MemberKey(club_id, user_id)
        if key in self._departed:
            with suppress(NotSaved):  # their next click tries again
                await self._set_departed(key, gone=False)

    async def refresh(self, club_id: int, listed: Iterable[Player], look_up: LookUp) -> bool:
        """Check with Discord whether these players are still in the server, at most daily each.

        Return True if any has left, or has a new name.
        """
        changed = False
        for player in listed:
            if player.user_id is None or player.id in self._asked:
                continue
            self._asked[player.id] = None
            await yield_to_clicks()
            member = await look_up(player.user_id)
            if not member:
                await self._set_departed(_MemberKey(club_id, player.user_id), gone=True)
                changed = True
            elif member.name != player.name:
                await members.rename(self._games, member)
                changed = True
        return changed

    def forget(self, user_id: int) -> None:
        """Erase a person's id and name from memory."""
        self._departed = {key for key in self._departed if key.user_id != user_id}
        for key in [key for key in self._names if key.user_id == user_id]:
            del self._names[key]

    async def _set_departed(self, key: _MemberKey, *, gone: bool) -> None:
        async with self._games.db.transaction() as sql:
            await players.set_departed(sql, key.club_id, key.user_id, gone=gone)
        if gone:
            self._departed.add(key)
        else:
            self._departed.discard(key)
