"""Gives memory that the bot has freed back to the system."""

import asyncio
import ctypes
import sys

# Seconds. Each time takes a millisecond or two.
GIVE_BACK_EVERY = 15


async def keep_giving_back() -> None:
    """Give back freed memory every so often, until cancelled. Do nothing without glibc.

    glibc keeps freed memory that lies between blocks still in use. Without this, a busy bot grows
    by about 5 kB a game, though it holds no more than before.
    """
    if sys.platform == "linux":
        libc = ctypes.CDLL(None)
        if not hasattr(libc, "malloc_trim"):
            return
        while True:
            await asyncio.sleep(GIVE_BACK_EVERY)
            libc.malloc_trim(ctypes.c_size_t(0))
