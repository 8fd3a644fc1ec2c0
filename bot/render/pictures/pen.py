"""Draws smooth shapes. Pillow's own have jagged edges, so these are drawn large, then reduced."""

from collections.abc import Iterable, Sequence

from PIL import Image, ImageDraw

from bot.render.pictures.lettering import text_mask
from bot.render.pictures.palette import Colour

# x and y.
Point = tuple[float, float]
# Left, top, right and bottom.
Box = tuple[float, float, float, float]
# A grey on a mask; a colour, with or without its opacity, on a drawing.
Ink = int | Colour | tuple[int, int, int, int]

# Pillow's mode for a greyscale image. A pen in this mode records a shape, to be coloured later.
MASK = "L"
# The ink that covers a pixel of a mask completely.
OPAQUE = 255

# How many straight pieces stand for one curve.
_CURVE_STEPS = 12


def curve(*points: Point) -> list[Point]:
    """Return points along a chain of cubic Bézier curves.

    Give the starting point, and then two handles and an end point for each curve.
    """
    path = [points[0]]
    for first in range(0, len(points) - 1, 3):
        # As complex numbers, points can be added and scaled with x and y in one formula.
        start, handle_1, handle_2, end = (complex(x, y) for x, y in points[first : first + 4])
        for step in range(1, _CURVE_STEPS + 1):
            t = step / _CURVE_STEPS
            point = (
                (1 - t) ** 3 * start
                + 3 * (1 - t) ** 2 * t * handle_1
                + 3 * (1 - t) * t**2 * handle_2
                + t**3 * end
            )
            path.append((point.real, point.imag))
    return path


def mirrored(half: Sequence[Point]) -> list[Point]:
    """Return a whole outline, given its right half."""
    left_half = [(-x, y) for x, y in reversed(half)]
    return [*half, *left_half]


def placed(outline: Iterable[Point], x: float, y: float, size: float = 1) -> list[Point]:
    """Return an outline scaled by `size`, and moved so that its origin is at x and y."""
    return [(x + across * size, y + down * size) for across, down in outline]


class Pen:
    """A clear sheet to draw smooth shapes on, in colour or, with mode MASK, in greys.

    The sheet is `zoom` times too large until `finish` reduces it, but every method takes its
    measurements in the finished picture's pixels.
    """

    def __init__(self, width: int, height: int, mode: str = "RGBA", zoom: int = 4) -> None:
        self._zoom = zoom
        self._sheet = Image.new(mode, (width * zoom, height * zoom))
        self._draw = ImageDraw.Draw(self._sheet)

    def polygon(self, outline: Sequence[Point], ink: Ink, edge: Ink | None = None) -> None:
        """Fill an outline, and draw a thin line around it if `edge` is given."""
        self._draw.polygon(placed(outline, 0, 0, self._zoom), ink)
        if edge is not None:
            self.line([*outline, outline[0]], edge, width=1)

    def line(self, path: Sequence[Point], ink: Ink, width: float) -> None:
        """Draw straight lines from each point to the next."""
        self._draw.line(placed(path, 0, 0, self._zoom), ink, round(width * self._zoom))

    def disc(self, x: float, y: float, radius: float, ink: Ink) -> None:
        """Fill a circle centred on x and y."""
        self._draw.ellipse(self._zoomed((x - radius, y - radius, x + radius, y + radius)), ink)

    def box(self, box: Box, radius: float, ink: Ink) -> None:
        """Fill a rectangle whose corners are rounded to `radius`."""
        self._draw.rounded_rectangle(self._zoomed(box), round(radius * self._zoom), ink)

    def text(self, text: str, box: Box, size: int, ink: Ink) -> None:
        """Centre text in a box, standing on its bottom edge and squeezed if it is too wide."""
        left, _, right, bottom = self._zoomed(box)
        mask = text_mask(text, size * self._zoom)
        width = min(mask.image.width, int(right - left))
        squeezed = mask.image.resize((width, mask.image.height))
        corner = (int(left + right - width) // 2, int(bottom) + mask.top)
        self._draw.bitmap(corner, squeezed, ink)

    def finish(self) -> Image.Image:
        """Return the drawing at its real size."""
        return self._sheet.reduce(self._zoom)

    def _zoomed(self, box: Box) -> Box:
        """Scale a box up to the sheet, as Pillow takes it: with its last column and row inside."""
        left, top, right, bottom = (round(edge * self._zoom) for edge in box)
        return left, top, right - 1, bottom - 1
