"""Defines the colours, and the one palette of at most 256 that pictures are drawn in.

A canvas is a byte a pixel, so nothing is quantised or filtered when it is saved. Only small sprites
are drawn in full colour first. Smooth edges come from looking blends up in a table.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Colour = tuple[int, int, int]
# A byte for each pixel, indexed by row and then column: a palette index, or a shape's coverage.
Pixels = NDArray[np.uint8]

FELT = (24, 92, 66)
DARK_FELT = (14, 58, 42)
PALE_FELT = (168, 208, 186)
PAPER = (255, 253, 246)
INK = (24, 24, 30)
GOLD = (246, 200, 84)
SKIN = (252, 218, 182)
RED = (208, 32, 44)
BLUE = (26, 98, 206)
ORANGE = (240, 120, 12)
ROSE = (244, 150, 132)
SKY = (142, 192, 242)
AMBER = (255, 186, 72)
MAPLE = (240, 214, 168)
WALNUT = (134, 80, 42)
DARK_WALNUT = (92, 50, 26)
# The inside of a drilled hole.
BORE = (46, 26, 16)

# By side: the colour of its pegs, and of the part of its lane that they have passed.
SIDE_COLOURS = (RED, BLUE, ORANGE)
TRAIL_COLOURS = (ROSE, SKY, AMBER)

# Coverage is how much of a pixel a shape covers, from 0 to SOLID. More steps than these would only
# make the files bigger.
SOLID = 8

# Each pair of colours that meet at an edge, and how many steps the palette takes between them.
_RAMPS = (
    (PAPER, INK, 12),
    (PAPER, RED, 8),
    (PAPER, BLUE, 8),
    (PAPER, GOLD, 3),
    (PAPER, WALNUT, 6),
    (PAPER, ROSE, 3),
    (PAPER, SKY, 3),
    (PAPER, FELT, 8),
    (PAPER, DARK_FELT, 8),
    (FELT, DARK_FELT, 5),
    (FELT, PALE_FELT, 6),
    (FELT, GOLD, 8),
    (DARK_FELT, GOLD, 8),
    (DARK_FELT, INK, 3),
    (DARK_FELT, DARK_WALNUT, 4),
    (DARK_FELT, RED, 4),
    (DARK_FELT, PALE_FELT, 6),
    (FELT, WALNUT, 4),
    (WALNUT, DARK_WALNUT, 7),
    (WALNUT, MAPLE, 12),
    (WALNUT, GOLD, 6),
    (DARK_WALNUT, BORE, 3),
    (MAPLE, BORE, 8),
    (MAPLE, ROSE, 3),
    (MAPLE, SKY, 4),
    (MAPLE, PAPER, 3),
    (ROSE, BORE, 6),
    (SKY, BORE, 6),
    (RED, ROSE, 3),
    (BLUE, SKY, 3),
    (RED, INK, 6),
    (BLUE, INK, 6),
    (GOLD, INK, 6),
    (SKIN, INK, 6),
    (SKIN, RED, 4),
    (GOLD, RED, 4),
    (GOLD, BLUE, 4),
    (RED, BLUE, 3),
    (PAPER, ORANGE, 6),
    (ORANGE, AMBER, 3),
    (AMBER, BORE, 6),
    (AMBER, PAPER, 3),
)


def mix(first: Colour, second: Colour, share: float) -> Colour:
    """Return the colour that lies `share` of the way from `first` (0) to `second` (1)."""
    red, green, blue = (
        round(start + (end - start) * share) for start, end in zip(first, second, strict=True)
    )
    return red, green, blue


def _ramp_colours() -> list[Colour]:
    """Return every step of every ramp, once each."""
    colours = set()
    for first, second, steps in _RAMPS:
        for step in range(steps + 1):
            colours.add(mix(first, second, step / steps))
    return sorted(colours)


_COLOURS = _ramp_colours()
# As Pillow takes it: the red, green and blue of each colour in turn.
PALETTE = bytes(channel for colour in _COLOURS for channel in colour)


@cache
def palette_index(colour: Colour) -> int:
    """Return the index of the palette's nearest colour."""
    squared_distances = np.square(np.array(_COLOURS) - colour).sum(axis=1)
    return int(squared_distances.argmin())


def palette_indexes(image: Image.Image) -> Pixels:
    """Return the index of the palette's nearest colour for each pixel of an image."""
    # Pillow takes the palette to convert to from another image.
    palette_holder = Image.new("P", (1, 1))
    palette_holder.putpalette(PALETTE)
    return np.array(image.convert("RGB").quantize(palette=palette_holder, dither=Image.Dither.NONE))


@cache
def blends() -> Pixels:
    """Return the table of what a pixel becomes when a colour is drawn over it.

    Look it up as `blends()[coverage, colour on top, colour beneath]`. Colours are palette indexes.
    """
    # One square has a column of each colour and the other a row, so every pair meets in a blend.
    columns = Image.frombytes("P", (256, 256), bytes(range(256)) * 256)
    columns.putpalette(PALETTE)
    beneath = columns.convert("RGB")
    on_top = beneath.transpose(Image.Transpose.TRANSPOSE)
    blended = [Image.blend(beneath, on_top, coverage / SOLID) for coverage in range(SOLID + 1)]
    table = np.stack([palette_indexes(square) for square in blended])
    # Pillow's nearest colour is approximate, and these two must be exact: no coverage leaves the
    # colour beneath, and full coverage gives the colour on top.
    table[0] = np.arange(256)
    table[SOLID] = np.arange(256)[:, np.newaxis]
    return table
