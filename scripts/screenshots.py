"""Make the README's screenshots in the simulator. It needs a Chromium.

python -m scripts.screenshots               writes docs/screenshots/
python -m scripts.screenshots DIR [SCENE…]  writes every scene, or those named, at two widths
"""

import argparse
import asyncio
from collections.abc import AsyncIterator, Callable, Sequence
from pathlib import Path
from typing import Protocol

from PIL import Image
from simcord import Env
from tqdm import tqdm

from bot.demo import simulated
from scripts.screens.camera import chromium, photograph
from scripts.screens.club_night import ClubNight
from scripts.screens.family import Weekend
from scripts.screens.first_hour import FirstHour
from scripts.screens.friday import Friday
from scripts.screens.lessons import Lessons
from scripts.screens.scenes import Evening, Scene
from scripts.screens.season import Season
from scripts.screens.waiting import Waiting
from scripts.screens.weekly import WeeklyClub

# A screen's width and height, in pixels.
PHONE = (390, 780)
DESKTOP = (1000, 780)
README_FOLDER = Path(__file__).parents[1] / "docs" / "screenshots"
README_OCCASIONS = ("evening", "weekend", "friday", "lessons")
IN_README = ("play", "show", "replay", "dm", "four-show", "friday")
# Seconds that SimCord gives the bot to finish after a click. Its usual 5 are too few, since the
# bot itself pauses for that long between two edits of an event's standings.
SETTLE_TIMEOUT = 12


class Occasion(Protocol):
    """Something that simulated members do in a new server, with moments to photograph."""

    def scenes(self) -> AsyncIterator[Scene]:
        """Play it all, and yield at each moment that is to be photographed."""
        ...


OCCASIONS: dict[str, Callable[[Env], Occasion]] = {
    "evening": Evening,
    "weekend": Weekend,
    "night": ClubNight,
    "friday": Friday,
    "waiting": Waiting,
    "season": Season,
    "weekly": WeeklyClub,
    "lessons": Lessons,
    "first-hour": FirstHour,
}


async def main(
    folder: Path, occasions: Sequence[str], wanted: Sequence[str], sizes: Sequence[tuple[int, int]]
) -> None:
    """Play each occasion, and save its wanted scenes at each size. None wanted means all."""
    for name in occasions:
        await _photograph(folder, OCCASIONS[name], wanted, sizes)


async def _photograph(
    folder: Path,
    make_occasion: Callable[[Env], Occasion],
    wanted: Sequence[str],
    sizes: Sequence[tuple[int, int]],
) -> None:
    """Play one occasion on a new bot, and save its wanted scenes as small PNG files."""
    async with simulated() as env, chromium() as browser:
        env.settle_timeout = SETTLE_TIMEOUT
        occasion = make_occasion(env)
        await env.settle()
        with tqdm(unit=" scenes") as progress:
            async for name, viewer in occasion.scenes():
                if name in wanted or not wanted:
                    for width, height in sizes:
                        picture = await photograph(browser, viewer, width, height)
                        small = picture.quantize(256, Image.Quantize.FASTOCTREE)
                        small.save(folder / f"{name}-{width}.png", optimize=True)
                progress.update()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Make the README's screenshots, or others.")
    parser.add_argument("folder", metavar="DIR", type=Path, nargs="?")
    parser.add_argument("scenes", metavar="SCENE", nargs="*")
    parser.add_argument("--only", choices=OCCASIONS, action="append", help="play this occasion")
    parser.add_argument("--phone", action="store_true", help="leave out the wider pictures")
    asked = parser.parse_args()
    (asked.folder or README_FOLDER).mkdir(parents=True, exist_ok=True)
    if asked.folder:
        sizes = (PHONE,) if asked.phone else (PHONE, DESKTOP)
        asyncio.run(main(asked.folder, asked.only or list(OCCASIONS), asked.scenes, sizes))
    else:
        asyncio.run(main(README_FOLDER, asked.only or README_OCCASIONS, IN_README, (PHONE,)))
