"""A new server's first hour, played for the screenshots: /help, the settings and their test."""

from collections.abc import AsyncIterator

import discord
from simcord import Env

from scripts.screens.scenes import Scene
from scripts.simulator import Visitor, set_bot_permissions


class FirstHour:
    """A manager looks round, and tests a channel that works and then one that does not."""

    def __init__(self, env: Env) -> None:
        self._env = env
        guild = env.create_guild("The Cribbage Club")
        managers = guild.create_role("Managers", permissions=discord.Permissions(manage_guild=True))
        member = guild.add_member(env.create_user("Meg"), roles=[managers])
        self._meg = Visitor(env, member, guild.create_text_channel("games"))

    async def scenes(self) -> AsyncIterator[Scene]:
        """Play it all, and yield at each moment that is to be photographed."""
        meg = self._meg
        await set_bot_permissions(self._env, meg.channel, manage_threads=False)
        await meg.type("help")
        yield "help", meg
        await meg.press("What's stored about you")
        yield "stored", meg
        await meg.type("cribbage-settings", thread=False)
        yield "settings", meg
        await meg.press("Reset")
        yield "settings-reset", meg
        await meg.press("Test this channel")
        yield "test-passed", meg
        await set_bot_permissions(self._env, meg.channel, send_messages=False)
        await meg.press("Test this channel")
        yield "test-forbidden", meg
        await set_bot_permissions(self._env, meg.channel, send_messages=True)
        self._env.inject_error("PATCH", "/channels/*/messages/*", status=400, code=50035)
        await meg.press("Test this channel")
        yield "test-refused", meg
