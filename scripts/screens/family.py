"""A family's games, played for the screenshots: tables of three and four, a match and a DM."""

import random
from collections.abc import AsyncIterator

from simcord import Env

from scripts.screens.scenes import Scene
from scripts.simulator import Visitor, make_one_move


class Weekend:
    """Four members of a family play, and a fifth looks on."""

    def __init__(self, env: Env) -> None:
        self._env = env
        guild = env.create_guild("The Family")
        channel = guild.create_text_channel("kitchen-table")
        self._family = [
            Visitor(env, guild.add_member(env.create_user(name)), channel)
            for name in ("Gran", "Dad", "Maya", "Christopher")
        ]
        self._onlooker = Visitor(env, guild.add_member(env.create_user("Grandad")), channel)
        self._chance = random.Random(2)

    async def scenes(self) -> AsyncIterator[Scene]:
        """Play it all, and yield at each moment that is to be photographed."""
        for act in (self._partners, self._three, self._match, self._dm):
            async for scene in act():
                yield scene

    async def _make_moves(self, players: list[Visitor], count: int) -> None:
        """Make this many random moves among the players, or as many as they have."""
        for _ in range(count):
            await make_one_move(players, self._chance)

    async def _play_on(self, players: list[Visitor]) -> None:
        while await make_one_move(players, self._chance):
            pass

    async def _partners(self) -> AsyncIterator[Scene]:
        """Play a whole game for four, as partners."""
        gran, dad, maya, chris = self._family
        await gran.type("cribbage", opponent=dad, players=4, length=61)
        await maya.press("Join as partner")
        yield "lobby", dad
        await dad.press("Join")
        await chris.press("Join")
        yield "four-start", gran
        await self._make_moves(self._family, 9)
        yield "partners", maya
        await self._make_moves(self._family, 7)
        yield "four-show", self._onlooker
        await self._play_on(self._family)
        yield "four-result", gran

    async def _three(self) -> AsyncIterator[Scene]:
        """Play a game for three, in which Maya runs out of time."""
        gran, dad, maya, chris = self._family
        await gran.type("cribbage", players=3, length=61, pace="brisk")
        await dad.press("Join")
        await maya.press("Join")
        await self._make_moves([gran, dad], 2)
        await self._env.advance_time(200)
        yield "three-late", gran
        await gran.press("Claim the time-out")
        yield "three-leaver", dad
        await self._play_on([gran, dad])
        yield "three-result", chris

    async def _match(self) -> AsyncIterator[Scene]:
        """Play a best of three, in which Dad resigns twice."""
        gran, dad, *_ = self._family
        await dad.press("Accept", await gran.type("cribbage", opponent=dad, best_of=3))
        await self._make_moves([gran, dad], 12)
        await dad.resign()
        await gran.press("Ready")
        yield "match", dad
        await dad.press("Ready")
        yield "match-table", dad
        await dad.resign()

    async def _dm(self) -> AsyncIterator[Scene]:
        """Start a game in which Maya has her hand in her DM."""
        *_, maya, chris = self._family
        await maya.type("preferences", hand="dm")
        yield "preferences", maya
        await maya.press("Accept", await chris.type("cribbage", opponent=maya))
        await self._make_moves([chris, maya.dm], 8)
        yield "dm-deal", maya.dm
        await self._make_moves([chris, maya.dm], 2)
        await self._make_moves([maya.dm], 4)
        await self._env.advance_time(140)
        await self._make_moves([chris], 4)
        yield "dm", maya.dm
