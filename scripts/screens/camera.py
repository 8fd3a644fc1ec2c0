"""Takes screenshots of the simulator's web page, in a headless Chromium."""

import os
import shutil
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from io import BytesIO
from typing import Any
from unittest.mock import patch

from PIL import Image
from playwright.async_api import Browser, async_playwright
from simcord.preview import Preview, _messages
from simcord.preview._messages import _markdown_context

from bot.demo.page import open_page
from scripts.simulator import Visitor

_OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
# JavaScript that is true once the page has drawn its messages and loaded all of their pictures.
_LOADED = """() => document.querySelector('#preview-app').ariaBusy === 'false'
    && [...document.querySelectorAll('#channel-timeline img')].every(i => i.naturalWidth)"""


@asynccontextmanager
async def chromium() -> AsyncIterator[Browser]:
    """Start the Chromium that is on the PATH, or else Playwright's own, and close it after use."""
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(
            executable_path=shutil.which("chromium") or shutil.which("chromium-browser"),
            args=_OFFLINE,
            chromium_sandbox=os.geteuid() != 0,  # it refuses to run as root with one
        )
        try:
            yield browser
        finally:
            await browser.close()


async def photograph(browser: Browser, viewer: Visitor, width: int, height: int) -> Image.Image:
    """Return a picture of the bottom of a member's channel, on a screen of the given size."""
    with patch.object(_messages, "_markdown_context", _naming_channels):
        return await _photograph(browser, viewer, width, height)


def _naming_channels(preview: Preview, *args: Any, **kwargs: Any) -> dict[str, Any]:
    """Have the page name a server's channel that a DM links to, as Discord does.

    SimCord would show its id. This is a private part of SimCord, whose version is pinned.
    """
    context = _markdown_context(preview, *args, **kwargs)
    names = {str(each.id): each.name for each in preview.env.backend.channels.values() if each.name}
    return context | {"channels": names, "channel_ids": list(names)}


async def _photograph(browser: Browser, viewer: Visitor, width: int, height: int) -> Image.Image:
    async with open_page(
        viewer.env, viewer.channel, [viewer.actor], display="fixed", width=width, height=height
    ) as preview:
        # The window is larger than the picture, to leave room for the simulator's own controls.
        page = await browser.new_page(
            viewport={"width": width + 700, "height": height + 300}, device_scale_factor=1.5
        )
        await page.goto(preview.url)
        await page.wait_for_function(_LOADED, timeout=120_000)
        await page.locator("#channel-timeline").evaluate("list => list.scrollTop = 1e6")
        await page.wait_for_timeout(200)
        png = await page.locator("#preview-app").screenshot()
        await page.close()
    return Image.open(BytesIO(png)).convert("RGB")
