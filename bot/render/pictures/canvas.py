"""Puts a picture together on a canvas, and saves it as a PNG file.

A canvas is an array with a palette index for each pixel. Three functions draw on one:
`paste` copies a rectangle, `stamp` blends in a sprite, and `paint` fills a shape with one colour.
"""

from io import BytesIO
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from bot.render.pictures.palette import (
    PALETTE,
    SOLID,
    Colour,
    Pixels,
    blends,
    palette_index,
    palette_indexes,
)

# The longest alt text that Discord takes.
_MAX_ALT_LENGTH = 1024
# Level 1 is no faster. Level 6 saves a fifth of the bytes, in more than twice the time.
_COMPRESSION_LEVEL = 2
_COVERAGE_BY_GREY = [round(grey * SOLID / 255) for grey in range(256)]

# A drawing with see-through parts. Each pixel is its coverage times 256, plus its palette index,
# which is the number of its row in the table of blends.
Sprite = NDArray[np.uint16]


class Picture(NamedTuple):
    """A finished picture: its file name, its PNG data, and a description for screen readers."""

    name: str
    data: bytes
    alt: str


def coverage_of(mask: Image.Image) -> Pixels:
    """Convert a greyscale mask to coverage: 0 where it is black, up to SOLID where it is white."""
    return np.asarray(mask.point(_COVERAGE_BY_GREY))


def sprite(image: Image.Image) -> Sprite:
    """Convert an RGBA image to a sprite."""
    return coverage_of(image.getchannel("A")).astype(np.uint16) * 256 + palette_indexes(image)


def tinted(coverage: Pixels, colour: Colour) -> Sprite:
    """Return a sprite of a shape in one colour, given the shape's coverage."""
    return coverage.astype(np.uint16) * 256 + palette_index(colour)


def blank(width: int, height: int, colour: Colour) -> Pixels:
    """Return a new canvas of one colour."""
    return np.full((height, width), palette_index(colour), np.uint8)


def paste(canvas: Pixels, pixels: Pixels, left: int, top: int) -> None:
    """Copy a rectangle of pixels onto a canvas, with no blending. All of it must fit."""
    height, width = pixels.shape
    canvas[top : top + height, left : left + width] = pixels


def stamp(canvas: Pixels, drawing: Sprite, left: int, top: int) -> None:
    """Blend a sprite onto a canvas, leaving out any part that hangs over the edge."""
    height, width = drawing.shape
    beneath = canvas[max(top, 0) : top + height, max(left, 0) : left + width]
    # An odd sign in a name can reach past the edge of the picture.
    visible_height, visible_width = beneath.shape
    first_row = max(-top, 0)
    first_column = max(-left, 0)
    visible = drawing[
        first_row : first_row + visible_height, first_column : first_column + visible_width
    ]
    # This is blends()[coverage, colour, beneath], done faster as one look-up in the flattened
    # table. A pixel's position there is its sprite value times 256, plus the colour beneath.
    positions = visible.astype(np.intp)
    positions <<= 8
    positions |= beneath
    beneath[:] = blends().take(positions)


def stamp_centred(canvas: Pixels, drawing: Sprite, centre: tuple[int, int]) -> None:
    """Blend a sprite onto a canvas, with its middle at an (x, y) position."""
    x, y = centre
    height, width = drawing.shape
    stamp(canvas, drawing, x - width // 2, y - height // 2)


def paint(canvas: Pixels, coverage: Pixels, colour: Colour) -> None:
    """Fill a shape with one colour. The shape is given as its coverage of the whole canvas."""
    inside = coverage > 0
    blends_with_colour = blends()[:, palette_index(colour)]
    canvas[inside] = blends_with_colour[coverage[inside], canvas[inside]]


def save(canvas: Pixels, name: str, alt: str) -> Picture:
    """Encode a canvas as a PNG file in memory, cutting its alt text to Discord's limit."""
    height, width = canvas.shape
    # With these arguments, Pillow reads the canvas where it is instead of copying it.
    image = Image.frombuffer("P", (width, height), canvas, "raw", "P", 0, 1)
    image.putpalette(PALETTE)
    file = BytesIO()
    image.save(file, "PNG", compress_level=_COMPRESSION_LEVEL)
    return Picture(name, file.getvalue(), alt[:_MAX_ALT_LENGTH])
