"""Lessons with the coach, played for the screenshots."""

import random
from collections.abc import AsyncIterator
from unittest.mock import patch

from simcord import Env

from scripts.screens.scenes import Scene
from scripts.simulator import Visitor


class Lessons:
    """Three members try the daily problem, and Alice practises against the computer."""

    def __init__(self, env: Env) -> None:
        guild = env.create_guild("The Evening Class")
        channel = guild.create_text_channel("games")
        self.alice, self.bob, self.carol = (
            Visitor(env, guild.add_member(env.create_user(name)), channel)
            for name in ("Alice", "Bob", "Carol")
        )
        self._chance = random.Random(7)

    async def scenes(self) -> AsyncIterator[Scene]:
        """Play it all, and yield at each moment that is to be photographed."""
        with patch("secrets.token_bytes", self._chance.randbytes):
            for act in (self._daily, self._practice):
                async for scene in act():
                    yield scene

    async def _daily(self) -> AsyncIterator[Scene]:
        """Ask for the best throw at a score, and answer the daily problem."""
        alice = self.alice
        await alice.type(
            "discard", cards="3c 4d 4h 5s jd qh", crib="theirs", my_score=113, their_score=101
        )
        yield "discard-at-score", alice
        await alice.type(
            "discard", cards="2c 3d 3h 5h jc kc", crib="theirs", my_score=0, their_score=0
        )
        yield "discard-for-points", alice
        for player in (self.bob, self.carol):
            await player.type("daily")
            await player.move(self._chance)
        await self.bob.press("Share")
        await alice.type("daily")
        yield "daily", alice
        await alice.move(self._chance)
        yield "daily-answer", alice

    async def _practice(self) -> AsyncIterator[Scene]:
        """Play two practice games with the coach, and review the second."""
        alice = self.alice
        await alice.type("practice", coach=True, length=61)
        await alice.press("Hint")
        yield "hint-throw", alice
        await alice.move(self._chance)
        yield "coached", alice
        await alice.move(self._chance)
        yield "coached-card", alice
        await alice.press("Hint")
        yield "hint-card", alice
        for _ in range(2):
            while await alice.move(self._chance):
                pass
            await alice.press("Rematch")
        await alice.press("Review")
        yield "practice-review", alice
        await alice.press("Replay")
        yield "replay-throw", alice
        await alice.press("Next")
        await alice.press("Next")
        yield "replay", alice
        await alice.type("stats")
        await alice.type("stats")
        yield "progress", alice
