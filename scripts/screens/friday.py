"""A club night in full swing, played for the README. Every game is played to its end."""

import random
from collections.abc import AsyncIterator
from unittest.mock import patch

from simcord import Env

from scripts.screens.scenes import Scene
from scripts.simulator import Visitor, make_one_move

_NAMES = (
    "Alice",
    "Bob",
    "Wen",
    "Carol",
    "Gran",
    "Maya",
    "Ivo",
    "Zoë",
    "Kit",
    "Noor",
    "Ravi",
    "Tess",
)
_GAMES_PLAYED = 18


class Friday:
    """Twelve members are three games into a night of nine."""

    def __init__(self, env: Env) -> None:
        self._env = env
        guild = env.create_guild("The Cribbage Club")
        self._channel = guild.create_text_channel("club-night")
        self._members = [
            Visitor(env, guild.add_member(env.create_user(name)), self._channel) for name in _NAMES
        ]
        self._chance = random.Random(4)

    async def scenes(self) -> AsyncIterator[Scene]:
        """Play it all, and yield at each moment that is to be photographed."""
        alice = self._members[0]
        with (
            patch("bot.games.creation.secrets.token_bytes", self._chance.randbytes),
            patch("bot.events.sign_up._chance", self._chance),
        ):
            await alice.type("tournament", name="Friday night")
            for member in self._members:
                await member.press("Join")
            await alice.press("Start")
            for _ in range(_GAMES_PLAYED):
                pair = await self._start_next_game()
                while await make_one_move(pair, self._chance):
                    pass
        await alice.press("Standings")
        yield "friday", alice

    async def _start_next_game(self) -> list[Visitor]:
        """Have the players of the oldest waiting pairing press Ready, and return them there."""
        for thread in self._channel.threads:
            there = [Visitor(self._env, member.actor, thread) for member in self._members]
            if call := there[0].find("Ready"):
                pair = [player for player in there if player.id in call.pinged]
                for player in pair:
                    await player.press("Ready", call)
                return pair
        raise LookupError("no pairing is waiting")
