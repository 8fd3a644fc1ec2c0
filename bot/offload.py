"""Runs slow functions on other threads, so that they do not hold up the event loop.

Each kind of work has one thread of its own, so that it never queues behind another kind. For
example, `await think(hint, view)` runs `hint(view)` on the thread for thinking.
"""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import ParamSpec, TypeVar

log = logging.getLogger(__name__)

P = ParamSpec("P")
T = TypeVar("T")


class _OffloadThread:
    """One thread, which runs the functions that it is given one at a time."""

    def __init__(self, name: str) -> None:
        self._thread = ThreadPoolExecutor(max_workers=1, thread_name_prefix=name)

    async def __call__(self, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Run a function on this thread, and return its result."""
        loop = asyncio.get_running_loop()
        return await loop.run_in_executor(self._thread, partial(work, *args, **kwargs))


# Single decisions: the computer's moves, hints, and the coach's answers and reasons.
think = _OffloadThread("think")
# Pictures.
draw = _OffloadThread("draw")
# Reviews of whole games, which take much longer than one decision.
study = _OffloadThread("study")


async def picture(paint: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T | None:
    """Run a function that draws a picture. If it fails, log the error and return None.

    The message can go without it, since everything in a picture is also in its message's text.
    """
    try:
        return await draw(paint, *args, **kwargs)
    except Exception:
        log.exception("A picture could not be drawn")
        return None
