"""Opens SimCord's clickable page, adapted to show the cards' emojis and to run with a clock.

This uses private parts of SimCord, so check it whenever the pinned version changes.
"""

import asyncio
import hashlib
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from functools import cache
from typing import Any

import simcord
from cachetools import LRUCache
from simcord.backend.cdn import CDN_BASE
from simcord.backend.models import Overwrite
from simcord.enums import OverwriteType
from simcord.preview import Preview
from simcord.preview._media import MediaError, MediaInfo, MediaWorker

from bot.render.faces import emoji_name
from bot.render.pictures import card_emoji
from engine.cards import DECK

# Discord's bit for this permission.
_CREATE_PUBLIC_THREADS = 1 << 35
_decoded: LRUCache[str, MediaInfo] = LRUCache(200)


class _CachingMediaWorker(MediaWorker):
    """SimCord's decoder of pictures, with a cache.

    Without one, SimCord starts a process for each picture, and again at each switch of viewer.
    """

    async def validate(self, key: str, blob: bytes, **options: Any) -> MediaInfo:
        """Decode a picture, unless it is in the cache."""
        if key not in _decoded:
            _decoded[key] = await super().validate(key, blob, **options)
        return _decoded[key]

    def release(self, key: str) -> None:
        """Do nothing, so that a decoding is left to finish: the next viewer will want it."""


@asynccontextmanager
async def open_page(
    env: simcord.Env,
    channel: simcord.ChannelHandle,
    viewers: Sequence[simcord.MemberActor | simcord.UserHandle],
    **options: Any,
) -> AsyncIterator[Preview]:
    """Serve a page that shows a channel as any of these viewers. `options` go to SimCord."""
    assets = {
        f"{CDN_BASE}/emojis/{emoji.id}.png": (f"{emoji.name}.png", _emojis()[emoji.name])
        for emoji in env.backend.application_emojis.values()
    }
    page = env.preview(channel, viewers=viewers, layout="channel", assets=assets, **options)
    async with page as preview:
        worker = _CachingMediaWorker()
        preview._media_worker = worker
        decoding = asyncio.create_task(_decode_emojis(worker))
        try:
            yield preview
        finally:
            decoding.cancel()


def forbid_threads(env: simcord.Env, channel: simcord.ChannelHandle) -> None:
    """Stop the bot from opening threads in a channel, since the page could not show them."""
    denial = Overwrite(env.backend.bot_user.id, OverwriteType.MEMBER, deny=_CREATE_PUBLIC_THREADS)
    env.backend.set_overwrite(channel.id, denial)


def make_clicks_wait_for_lock(preview: Preview) -> asyncio.Lock:
    """Make every click on the page wait for a lock, and return that lock.

    SimCord refuses a click that comes while it is busy. Hold the lock, and the click waits instead.
    """
    lock = asyncio.Lock()
    handle_click = preview._action

    async def handle_with_lock(context_id: str | None, body: Mapping[str, Any]) -> dict[str, Any]:
        async with lock:
            return await handle_click(context_id, body)

    preview._action = handle_with_lock  # type: ignore[method-assign]
    return lock


@cache
def _emojis() -> dict[str, bytes]:
    """Return each card's emoji as a PNG, by the emoji's name."""
    return {emoji_name(card): card_emoji(card) for card in DECK}


async def _decode_emojis(worker: MediaWorker) -> None:
    """Decode every card's emoji ahead of time, so that it is cached when the page wants it."""
    for png in _emojis().values():
        with suppress(MediaError):  # the page is busy, and will ask for it when it needs it
            await worker.validate(hashlib.sha256(png).hexdigest(), png)
