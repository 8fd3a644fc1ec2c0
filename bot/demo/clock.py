"""Keeps SimCord's clock, which stands still until it is moved, in step with the real one."""

import asyncio
import logging
from time import monotonic

import simcord
from simcord.preview import Preview

from bot.demo.page import make_clicks_wait_for_lock

log = logging.getLogger(__name__)

# Seconds between two moves of the clock.
TICK = 1.0


async def keep_time(env: simcord.Env, preview: Preview) -> None:
    """Move the simulated clock on by the real time that has passed, every tick until cancelled."""
    click_lock = make_clicks_wait_for_lock(preview)
    moved_at = monotonic()
    while True:
        await asyncio.sleep(TICK)
        async with click_lock:
            requests_before = len(env.http_requests)
            now = monotonic()
            try:
                await env.advance_time(now - moved_at)
                # A click that crosses a refresh is lost, so refresh only if the bot has acted.
                if len(env.http_requests) > requests_before:
                    await preview.refresh()
            except TimeoutError:
                log.warning("The bot is still busy, so the clock has lost a few seconds")
            moved_at = now
