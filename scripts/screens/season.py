"""A club's records after a busy month, played for the screenshots."""

import random
from collections.abc import AsyncIterator

import discord
from simcord import Env, UserHandle

from scripts.screens.scenes import Scene
from scripts.simulator import Seen, Visitor

# As awkward as members make them: long, wide, right to left, and with emojis or underscores.
_NAMES = (
    "Alice",
    "Christopher Featherstonehaugh II",
    "דנה כהן",
    "Bob",
    "WWWWWWWWWWWWWWWWWWWWWWWW",
    "山田太郎と愉快な仲間たちの会",
    "Gran 🌻",
    "xX_peg_lord_Xx",
    "Maya",
    "Oluwaseun",
    "Ivo",
    "Kit",
)


class Season:
    """Twelve members, all of them managers, play many games and then read their records."""

    def __init__(self, env: Env) -> None:
        self._env = env
        guild = env.create_guild("The Cribbage Club")
        channel = guild.create_text_channel("games")
        role = guild.create_role("Managers", permissions=discord.Permissions(manage_guild=True))
        users = (env.create_user(f"member{number}") for number in range(len(_NAMES)))
        self._members = [
            Visitor(env, guild.add_member(user, nick=name, roles=[role]), channel)
            for user, name in zip(users, _NAMES, strict=True)
        ]
        self._chance = random.Random(3)

    async def scenes(self) -> AsyncIterator[Scene]:
        """Play it all, and yield at each moment that is to be photographed."""
        await self._play_the_season()
        for act in (self._leaderboards, self._stats, self._history):
            async for scene in act():
                yield scene

    async def _play_out(self, *players: Visitor) -> None:
        """Let each player make a random move in turn, until none of them has one."""
        while any([await player.move(self._chance) for player in players]):
            pass

    async def _play_the_season(self) -> None:
        """Fill the records: quick wins, a club night, tables of three and four, and whole games."""
        alice, chris, dana, bob, *_ = self._members
        for _ in range(24):
            winner, loser = self._chance.sample(self._members, 2)
            await loser.press("Accept", await winner.type("cribbage", opponent=loser))
            await loser.resign()
        await alice.type("tournament", format="night", name="Friday at the Dog and Duck", games=2)
        for player in (alice, chris, dana):
            await player.press("Join")
        await alice.press("Start")
        await self._play_the_night(alice, chris, dana)
        await self._start_table(alice, chris, dana)
        await self._play_out(alice, chris, dana)
        await self._start_table(alice, chris, dana, bob)
        await chris.resign()
        await bob.resign()
        for rival in (dana, chris):
            await alice.type("cribbage", opponent=rival, length=61, thread=False)
            await rival.press("Accept")
            await self._play_out(alice, rival)

    async def _start_table(self, host: Visitor, *others: Visitor) -> None:
        await host.type("cribbage", players=len(others) + 1, length=61, thread=False)
        for player in others:
            await player.press("Join")

    async def _play_the_night(self, *best_first: Visitor) -> None:
        """Play a night of three, in which the worse player of each pair resigns."""
        for _ in best_first:
            for channel in (best_first[0].channel, *best_first[0].channel.threads):
                there = [Visitor(self._env, player.actor, channel) for player in best_first]
                if call := there[0].find("Ready"):
                    pair = [player for player in there if player.id in call.pinged]
                    for player in pair:
                        await player.press("Ready", call)
                    await pair[1].resign()

    async def _leaderboards(self) -> AsyncIterator[Scene]:
        alice = self._members[0]
        for name, options in {
            "board": {},
            "board-month": {"period": "month"},
            "board-hands": {"by": "best_hand", "period": "year"},
            "board-nights": {"by": "card_points"},
            "board-empty": {"period": "last_month"},
        }.items():
            await alice.type("leaderboard", **options)
            yield name, alice

    async def _stats(self) -> AsyncIterator[Scene]:
        alice, chris, *_ = self._members
        await alice.type("stats")
        yield "season-stats", alice
        await alice.type("stats", versus=chris)
        yield "versus", alice
        await alice.type("practice")
        await alice.resign()
        await alice.type("stats", versus=UserHandle(self._env, self._env.backend.bot_user))
        yield "versus-bot", alice

    async def _history(self) -> AsyncIterator[Scene]:
        alice = self._members[0]
        history = await alice.type("history")
        yield "season-history", alice
        assert history
        await self._open_game(alice, history, 3)
        yield "past-partners", alice
        await alice.press("Void", await self._open_game(alice, history, 1))
        yield "void-asked", alice
        await alice.press("Void")
        yield "void", alice

    async def _open_game(self, reader: Visitor, history: Seen, index: int) -> Seen | None:
        """Choose the game at this index in a history's menu, and return its page."""
        menu = next(part for part in history.parts if "options" in part)
        return await reader.choose(menu["options"][index]["value"], history, menu["custom_id"])
