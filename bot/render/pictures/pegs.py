"""Draws each side's peg from above: a red circle, a blue square or an orange diamond."""

from functools import cache

from bot.render.pictures.canvas import Sprite, sprite
from bot.render.pictures.palette import BORE, PAPER, SIDE_COLOURS, TRAIL_COLOURS
from bot.render.pictures.pen import Ink, Pen, placed

# By side.
PEG_NAMES = ("Red", "Blue", "Orange")

# Room around a peg for its shadow, and for a diamond's points.
_MARGIN = 7
_DIAMOND = ((0, -1), (1, 0), (0, 1), (-1, 0))
# A square of the same width would look larger than the circle, and a diamond smaller.
_SQUARE_SCALE = 0.92
_DIAMOND_SCALE = 1.2
_SHADOW_INK = (20, 10, 5, 110)


@cache
def peg(side: int, size: int) -> Sprite:
    """Return a side's peg, about `size` pixels across, in the middle of a square sprite."""
    width = size + 2 * _MARGIN
    pen = Pen(width, width)
    middle = width / 2
    radius = size / 2
    rim = size / 12
    # From the bottom up: a shadow, a dark outline, a white rim, the colour and a highlight.
    _draw_shape(pen, side, middle + 0.5, middle + 1.5, radius + 1.5, _SHADOW_INK)
    _draw_shape(pen, side, middle, middle, radius + 1, BORE)
    _draw_shape(pen, side, middle, middle, radius, PAPER)
    _draw_shape(pen, side, middle, middle, radius - rim, SIDE_COLOURS[side])
    highlight = middle - radius / 4
    _draw_shape(pen, side, highlight, highlight, radius / 4.5, TRAIL_COLOURS[side])
    return sprite(pen.finish())


def _draw_shape(pen: Pen, side: int, x: float, y: float, radius: float, ink: Ink) -> None:
    """Draw a side's shape in one colour: a circle, a rounded square or a diamond."""
    if side == 0:
        pen.disc(x, y, radius, ink)
    elif side == 1:
        half = radius * _SQUARE_SCALE
        pen.box((x - half, y - half, x + half, y + half), radius / 5, ink)
    else:
        pen.polygon(placed(_DIAMOND, x, y, radius * _DIAMOND_SCALE), ink)
