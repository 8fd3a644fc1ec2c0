"""Draws the dark plates that names and totals stand on, and the text that captions a hand."""

from functools import cache

from bot.render.pictures.canvas import blank, coverage_of, paint, paste
from bot.render.pictures.lettering import Align, write
from bot.render.pictures.palette import DARK_FELT, FELT, Colour, Pixels
from bot.render.pictures.pen import MASK, OPAQUE, Pen

# The height of the plate under a hand, and the sizes of the words and the number on it.
CAPTION_HEIGHT = 52
LABEL_SIZE = 30
TOTAL_SIZE = 42

# How far below the middle of a line of text its baseline is.
_LABEL_DROP = 10
_TOTAL_DROP = 15
_CORNER_RADIUS = 14


def draw_plate(canvas: Pixels, left: int, top: int, width: int, height: int) -> None:
    """Draw a dark rectangle with rounded corners. The canvas must be bare felt there."""
    paste(canvas, _plate(width, height), left, top)


def write_label(
    canvas: Pixels, text: str, x: int, middle_y: int, colour: Colour, align: Align = "left"
) -> None:
    """Write a few words, such as "Starter" or a player's name, level with `middle_y`."""
    write(canvas, text, x, middle_y + _LABEL_DROP, LABEL_SIZE, colour, align)


def write_total(canvas: Pixels, total: str, right: int, middle_y: int, colour: Colour) -> None:
    """Write a hand's points in large figures that end at `right`, level with `middle_y`."""
    write(canvas, total, right, middle_y + _TOTAL_DROP, TOTAL_SIZE, colour, "right")


@cache
def _plate(width: int, height: int) -> Pixels:
    pen = Pen(width, height, MASK)
    pen.box((0, 0, width, height), _CORNER_RADIUS, OPAQUE)
    plate = blank(width, height, FELT)
    paint(plate, coverage_of(pen.finish()), DARK_FELT)
    return plate
