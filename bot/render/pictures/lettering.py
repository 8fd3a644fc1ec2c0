"""Measures and writes single lines of text in the bundled font."""

from bisect import bisect
from functools import cache, lru_cache
from pathlib import Path
from typing import Literal, NamedTuple

from PIL import Image, ImageDraw, ImageFont

from bot.render.pictures.canvas import coverage_of, stamp, tinted
from bot.render.pictures.palette import Colour, Pixels

Align = Literal["left", "centre", "right"]

_FONT_FILE = Path(__file__).parent / "font" / "RobotoSlab-Bold.otf"
# No font has this, so it is drawn as the box that stands for any missing character.
_NOT_A_CHARACTER = "\uffff"
# The size at which a character is compared with that box.
_TRIAL_SIZE = 24
# Pillow's code for placing text by the left end of its baseline.
_LEFT_BASELINE = "ls"


class TextMask(NamedTuple):
    """Text drawn white on black, and cropped to fit."""

    image: Image.Image
    # Where the image's corner is, measured from the left end of the text's baseline.
    left: int
    top: int


@cache
def _font(size: int) -> ImageFont.FreeTypeFont:
    # The basic layout needs no system library, so every host draws the same picture.
    return ImageFont.truetype(_FONT_FILE, size, layout_engine=ImageFont.Layout.BASIC)


@lru_cache(maxsize=1024)
def can_draw(character: str) -> bool:
    """Return whether the font has a visible sign for a character, other than its "missing" box."""
    drawn = text_mask(character, _TRIAL_SIZE).image
    missing = text_mask(_NOT_A_CHARACTER, _TRIAL_SIZE).image
    return drawn.getbbox() is not None and drawn != missing


def width_of(text: str, size: int) -> int:
    """Return the width of some text in pixels."""
    return round(_font(size).getlength(text))


def shortened(text: str, size: int, room: int) -> str:
    """Return the text, cut short with an ellipsis if it is wider than `room` pixels."""
    if width_of(text, size) <= room:
        return text
    # The lengths start at 1, so the number of them that fit is also the longest that fits.
    lengths = range(1, len(text))
    longest = bisect(lengths, room, key=lambda length: width_of(text[:length] + "…", size))
    return text[:longest].rstrip() + "…"


def text_mask(text: str, size: int) -> TextMask:
    """Draw text as a greyscale mask, to be coloured and placed by the caller."""
    font = _font(size)
    left, top, right, bottom = map(int, font.getbbox(text, anchor=_LEFT_BASELINE))
    image = Image.new("L", (max(right - left, 1), max(bottom - top, 1)))
    ImageDraw.Draw(image).text((-left, -top), text, fill=255, font=font, anchor=_LEFT_BASELINE)
    return TextMask(image, left, top)


def write(
    canvas: Pixels,
    text: str,
    x: int,
    baseline: int,
    size: int,
    colour: Colour,
    align: Align = "left",
) -> None:
    """Write a line of text on a canvas, with its left end, centre or right end at `x`."""
    if align == "centre":
        x -= width_of(text, size) // 2
    elif align == "right":
        x -= width_of(text, size)
    mask = text_mask(text, size)
    stamp(canvas, tinted(coverage_of(mask.image), colour), x + mask.left, baseline + mask.top)
