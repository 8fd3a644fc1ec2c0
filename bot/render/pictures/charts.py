"""Draws line charts: a rating or the points given up over many games, and one game's chances."""

import math
from collections.abc import Iterator, Sequence
from itertools import count, pairwise

import numpy as np

from bot.render.pictures.canvas import Picture, blank, coverage_of, paint, save
from bot.render.pictures.lettering import width_of, write
from bot.render.pictures.palette import (
    DARK_FELT,
    FELT,
    GOLD,
    INK,
    PALE_FELT,
    PAPER,
    RED,
    Colour,
    Pixels,
    mix,
    palette_index,
)
from bot.render.pictures.pen import MASK, OPAQUE, Pen, Point

_WIDTH = 840
_HEIGHT = 400
# The edges of the area that the line is drawn in.
_LEFT = 110
_TOP = 88
_RIGHT = 808
_BOTTOM = 344

_GRID_COLOUR = mix(FELT, PALE_FELT, 1 / 6)
_MOST_GRID_LINES = 5
_LABEL_SIZE = 26
# Where the labels end on the left of the chart, and where they stand below it.
_SCALE_RIGHT = _LEFT - 16
_FOOT_BASELINE = _BOTTOM + 38
# How far below a grid line its label's baseline is.
_SCALE_DROP = 9
_GAP_BETWEEN_LABELS = 12

_LINE_WIDTH = 5
# A line through this many points is drawn thinner, so that its turns stay apart.
_CROWDED_POINTS = 120
_CROWDED_LINE_WIDTH = 3
_LAST_POINT_RADIUS = 9


def rating_chart(ratings: Sequence[float]) -> Picture:
    """Draw a player's rating from game to game. `ratings` are oldest first."""
    scale = _round_numbers_around(min(ratings), max(ratings))
    span = scale[-1] - scale[0]
    heights = [(rating - scale[0]) / span for rating in ratings]
    latest = round(ratings[-1])
    canvas = _titled_canvas("Rating", figure=str(latest))
    _draw_by_game(canvas, heights, [str(number) for number in scale])
    alt = (
        f"Rating chart, from {round(ratings[0])} to {latest}. "
        f"Lowest {round(min(ratings))}, highest {round(max(ratings))}."
    )
    return save(canvas, "rating.png", alt)


def chances_chart(chances: Sequence[float], deal_starts: Sequence[int]) -> Picture:
    """Draw a player's chance of winning through one game, shaded red where it is under half.

    `chances` run from 0 to 1, and `deal_starts` are the indexes in it at which deals begin.
    """
    canvas = _titled_canvas("Chance of winning, deal by deal")
    points = _points(chances)
    _shade(canvas, points, level=(_TOP + _BOTTOM) // 2, above=FELT, below=mix(RED, INK, 1 / 2))
    _draw_scale(canvas, ["0%", "50%", "100%"])
    # A deal that starts after the last of the chances is put at the right edge.
    first_points = [points[min(start, len(points) - 1)] for start in deal_starts]
    _draw_deals(canvas, [round(x) for x, _ in first_points])
    _draw_line(canvas, points)
    alt = (
        f"Chart of the chance of winning, from {chances[0]:.0%} to {chances[-1]:.0%}. "
        f"Lowest {min(chances):.0%}, highest {max(chances):.0%}."
    )
    return save(canvas, "chances.png", alt)


def points_given_up_chart(given_up: Sequence[float]) -> Picture:
    """Draw the points that a player gave up in each game. `given_up` is oldest first."""
    # The scale ends at a multiple of ten, and never at zero.
    top = 10 * max(math.ceil(max(given_up) / 10), 1)
    canvas = _titled_canvas("Points given up a game")
    heights = [points / top for points in given_up]
    _draw_by_game(canvas, heights, ["0", str(top // 2), str(top)])
    alt = (
        f"Chart of the points given up in {len(given_up)} games, from {given_up[0]:.1f} to "
        f"{given_up[-1]:.1f}. Fewest {min(given_up):.1f}, most {max(given_up):.1f}."
    )
    return save(canvas, "losses.png", alt)


def _draw_by_game(canvas: Pixels, heights: Sequence[float], scale: list[str]) -> None:
    """Draw a chart with a point for each game. `heights` run from 0 to 1, oldest first."""
    points = _points(heights)
    _shade(canvas, points, level=_BOTTOM, above=FELT, below=FELT)
    _draw_scale(canvas, scale)
    write(canvas, "Oldest", _LEFT, _FOOT_BASELINE, _LABEL_SIZE, PALE_FELT)
    write(canvas, "Latest", _RIGHT, _FOOT_BASELINE, _LABEL_SIZE, PALE_FELT, "right")
    _draw_line(canvas, points)


def _round_numbers_around(low: float, high: float) -> range:
    """Return two to five evenly spaced round numbers, from below `low` to above `high`."""
    for step in _round_steps():
        first = (math.ceil(low / step) - 1) * step
        last = (math.floor(high / step) + 1) * step
        numbers = range(first, last + 1, step)
        if len(numbers) <= _MOST_GRID_LINES:
            break
    return numbers


def _round_steps() -> Iterator[int]:
    """Yield 10, 20, 50, 100, 200, 500 and so on, without end."""
    for power in count():
        for step in (10, 20, 50):
            yield step * 10**power


def _points(heights: Sequence[float]) -> list[Point]:
    """Spread heights from 0 to 1 evenly across the chart. One alone makes a level line."""
    if len(heights) == 1:
        heights = [heights[0], heights[0]]
    xs = np.linspace(_LEFT, _RIGHT, len(heights))
    ys = _BOTTOM - np.clip(heights, 0, 1) * (_BOTTOM - _TOP)
    return list(zip(xs.tolist(), ys.tolist(), strict=True))


def _titled_canvas(title: str, figure: str = "") -> Pixels:
    """Return a new canvas with a title at the top left, and any figure at the top right."""
    canvas = blank(_WIDTH, _HEIGHT, DARK_FELT)
    write(canvas, title, x=26, baseline=52, size=36, colour=PAPER)
    write(canvas, figure, x=_RIGHT, baseline=54, size=42, colour=GOLD, align="right")
    return canvas


def _shade(canvas: Pixels, points: list[Point], level: int, above: Colour, below: Colour) -> None:
    """Fill between the line and the row `level`, in one colour above that row and another below.

    The fill has a rough edge, which the line hides when it is drawn.
    """
    xs, ys = zip(*points, strict=True)
    line_ys = np.interp(np.arange(_LEFT, _RIGHT), xs, ys).round().astype(np.int16)
    # Comparing a column of ys with the line's row of ys gives an answer for every pixel.
    row_ys = np.arange(_HEIGHT, dtype=np.int16)[:, np.newaxis]
    upper_part = canvas[_TOP:level, _LEFT:_RIGHT]
    upper_part[row_ys[_TOP:level] >= line_ys] = palette_index(above)
    lower_part = canvas[level:_BOTTOM, _LEFT:_RIGHT]
    lower_part[row_ys[level:_BOTTOM] < line_ys] = palette_index(below)


def _draw_scale(canvas: Pixels, labels: list[str]) -> None:
    """Draw a level grid line for each label, evenly spaced from the bottom to the top."""
    for position, label in enumerate(labels):
        y = _BOTTOM - position * (_BOTTOM - _TOP) // (len(labels) - 1)
        canvas[y - 1 : y + 1, _LEFT:_RIGHT] = palette_index(_GRID_COLOUR)
        write(canvas, label, _SCALE_RIGHT, y + _SCALE_DROP, _LABEL_SIZE, PALE_FELT, "right")


def _draw_deals(canvas: Pixels, start_xs: list[int]) -> None:
    """Draw an upright line where each deal starts, and number each deal that has room for it."""
    first_free_x = 0
    for number, (left, right) in enumerate(pairwise([*start_xs, _RIGHT]), 1):
        canvas[_TOP:_BOTTOM, left] = palette_index(_GRID_COLOUR)
        label = str(number)
        middle = (left + right) // 2
        half_width = width_of(label, _LABEL_SIZE) // 2
        if middle - half_width >= first_free_x:
            write(canvas, label, middle, _FOOT_BASELINE, _LABEL_SIZE, PALE_FELT, "centre")
            first_free_x = middle + half_width + _GAP_BETWEEN_LABELS


def _draw_line(canvas: Pixels, points: list[Point]) -> None:
    """Draw the gold line through the points, with a dot on the last."""
    pen = Pen(_WIDTH, _HEIGHT, MASK, zoom=2)
    width = _LINE_WIDTH if len(points) < _CROWDED_POINTS else _CROWDED_LINE_WIDTH
    pen.line(points, OPAQUE, width)
    for x, y in points:
        pen.disc(x, y, width / 2, OPAQUE)  # to round off the corner there
    last_x, last_y = points[-1]
    pen.disc(last_x, last_y, _LAST_POINT_RADIUS, OPAQUE)
    paint(canvas, coverage_of(pen.finish()), GOLD)
