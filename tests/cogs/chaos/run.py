"""Plays one scenario from its seed, and returns its journal.

The real bot runs in SimCord, on simulated time (`clock.py`). The seed gives a scenario
(`plans.py`), whose people (`players.py`, `hosts.py`, `organisers.py`) each act in tasks of their
own, while faults come and go (`faults.py`, `network.py`). A weekly event then goes through its
later weeks (`series.py`). A scenario is checked as it runs (`watch.py`) and at its end
(`checks.py`, `replay.py`, `standings.py`).
"""

import asyncio
import logging
import os
import random
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace
from unittest.mock import patch

import discord
from simcord import Env

from bot import offload
from bot.events import sign_up
from bot.games import creation
from bot.render.faces import emoji_name
from engine.cards import DECK
from tests.cogs.chaos import hosts
from tests.cogs.chaos.checks import check
from tests.cogs.chaos.clock import simulated_time
from tests.cogs.chaos.faults import Faults
from tests.cogs.chaos.journal import Journal
from tests.cogs.chaos.network import Network
from tests.cogs.chaos.plans import scenario_of
from tests.cogs.chaos.series import Series
from tests.cogs.chaos.watch import Watch
from tests.cogs.chaos.world import World
from tests.cogs.club import open_club
from tests.cogs.in_memory import SHARED_MEMORY

# By the function that draws it, the one picture of each kind that is ever drawn.
_pictures = {}


def play(seed, strength=1):
    """Play a scenario. `strength` multiplies the brief faults, and 0 leaves out every fault."""
    journal = Journal()
    network = Network(random.Random(f"network {seed}"), journal)
    parent = SHARED_MEMORY if os.access(SHARED_MEMORY, os.W_OK) else None
    with (
        TemporaryDirectory(prefix="cribbage-chaos-", dir=parent) as folder,
        _seeded(seed),
        _quicker(),
        # The host has ticked User Install.
        patch.object(discord.AppInfo, "user_integration_config", discord.IntegrationTypeConfig({})),
        patch.object(logging.getLogger(), "handlers", [journal]),
        network.in_place(),
        simulated_time() as runner,
    ):
        runner.run(_play(Path(folder, "club.db"), scenario_of(seed), network, strength))
    return journal


async def _play(path, scenario, network, strength):
    journal = network.journal
    journal.note(scenario)
    async with open_club(path) as club:
        with closing(World(club, scenario, network)) as world:
            watch = Watch(world)
            for name in scenario.by_dm:
                await hosts.prefer_dm(world, world.players[name])
            all_series = [Series(world, each) for each in world.organisers if each.plan.weeks]
            for series in all_series:
                await series.prepare()
            for plan in scenario.games:
                world.spawn(hosts.start_game(world, plan), awaited=True)
            for organiser in world.organisers:
                world.spawn(organiser.open(), awaited=True)
            for _ in range(scenario.voids):
                world.spawn(hosts.void_a_game(world))
            world.spawn(watch.keep())
            faults = Faults(world, watch, strength)
            if strength:
                await faults.bring()
            while not journal.hopeless:
                await watch.play_out()
                await watch.lull()
                if watch.all_over():  # or someone has asked for a rematch
                    break
            for series in all_series:
                if not journal.hopeless:
                    await series.play_weeks(faults, watch)
            await world.stop_tasks()
            if not journal.hopeless:
                await asyncio.sleep(10)  # for the answers to their last clicks
                watch.look()
                await check(world, watch)
            for error in club.env.errors:
                journal.require(False, "error", repr(error))


@contextmanager
def _seeded(seed):
    decks = random.Random(f"decks {seed}")
    secrets = SimpleNamespace(randbits=decks.getrandbits, token_bytes=decks.randbytes)
    random.seed(seed)
    with (
        patch.object(creation, "secrets", secrets),
        patch.object(sign_up, "_chance", random.Random(f"draw {seed}")),
    ):
        yield


@contextmanager
def _quicker():
    """Leave out slow work that no check reads: emojis, most pictures, and background reviews."""
    start = Env.start

    async def start_with_emojis(env):
        for card in DECK:
            env.backend.create_application_emoji(emoji_name(card))
        await start(env)

    async def draw_once(paint, *args, **kwargs):
        if paint not in _pictures:
            _pictures[paint] = paint(*args, **kwargs)
        return _pictures[paint]

    with (
        patch.object(Env, "start", start_with_emojis),
        patch.object(offload, "draw", draw_once),
        patch("bot.coach.reviews.study", _no_review),
    ):
        yield


async def _no_review(*_):
    return SimpleNamespace(given_up_in_discards=0, given_up_in_play=0)
