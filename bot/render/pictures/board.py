"""Draws the wooden board with the pegs in it. track.py says where its holes are.

Each side has a trail: the part of its lane that it has passed, which is coloured in.
"""

from functools import cache
from random import Random
from typing import NamedTuple

import numpy as np
from PIL import Image

from bot.render.pictures.canvas import Sprite, blank, coverage_of, paint, sprite, stamp_centred
from bot.render.pictures.lettering import write
from bot.render.pictures.palette import (
    BORE,
    DARK_FELT,
    DARK_WALNUT,
    FELT,
    GOLD,
    MAPLE,
    PAPER,
    SOLID,
    TRAIL_COLOURS,
    WALNUT,
    Colour,
    Pixels,
    mix,
    palette_index,
)
from bot.render.pictures.pegs import peg
from bot.render.pictures.pen import MASK, OPAQUE, Box, Pen
from bot.render.pictures.track import (
    BACK_START_HOLE,
    BOARD_WIDTH,
    FRONT_START_HOLE,
    HOLES_IN_GROUP,
    LANE_WIDTH,
    Track,
)
from engine.happenings import Scores
from engine.rules import Rules

_FRONT_PEG_SIZE = 33
_BACK_PEG_SIZE = 22

_CORNER_RADIUS = 26
# How much shows of the board's front edge, and of its shadow below that.
_THICKNESS = 6
_SHADOW_DEPTH = 4
_SHADED_WOOD = mix(DARK_WALNUT, BORE, 1 / 3)
_LIT_WOOD = mix(WALNUT, MAPLE, 1 / 4)
# Any fixed seed would do. It gives the wood the same grain every time.
_GRAIN_SEED = 121

_HOLE_RADIUS = 4
# The coloured rings around the start holes and the game hole.
_START_RING_RADIUS = 9
_GAME_RING_RADIUS = 23

_NUMBER_EVERY = 10
_LABEL_SIZE = 21
# From the lower edge of a street to the baseline of its labels.
_LABEL_DROP = 23
# How far past a street's last hole the label of a skunk line in the turn may reach.
_TURN_LABEL_OVERHANG = 20
# The ink, on a mask, of the lines between groups of holes.
_FAINT = 100


class _SkunkLine(NamedTuple):
    """A line across the track. A loser who has not passed it is skunked, or double skunked."""

    last_hole: int
    label: str


class _BoardLayers(NamedTuple):
    """The parts of a board's picture that do not depend on the scores, so are drawn only once."""

    empty: Pixels
    # The same board with every lane coloured, from which each side's trail is copied.
    travelled: Pixels
    # By side: for each pixel, the lowest score at which it belongs to that side's trail.
    trail_scores: tuple[Pixels, ...]


def draw_board(
    canvas: Pixels, left: int, top: int, rules: Rules, scores: Scores, back_pegs: Scores
) -> None:
    """Draw the board with each side's trail and two pegs. The canvas must be bare felt there."""
    track = Track(rules.length, rules.sides)
    layers = _layers(track, _skunk_lines(rules))
    sides = range(rules.sides)
    board = canvas[top : top + track.height, left : left + BOARD_WIDTH]
    board[:] = layers.empty
    for side in sides:
        np.copyto(board, layers.travelled, where=layers.trail_scores[side] <= scores[side])
    # All the back pegs go first, so that none of them overlaps a front peg.
    for side in sides:
        hole = back_pegs[side] if scores[side] > 0 else BACK_START_HOLE
        stamp_centred(board, peg(side, _BACK_PEG_SIZE), track.spot(side, hole))
    for side in sides:
        stamp_centred(board, peg(side, _FRONT_PEG_SIZE), track.spot(side, scores[side]))


def _skunk_lines(rules: Rules) -> tuple[_SkunkLine, ...]:
    """Find the skunk lines, by asking the rules at which groups' ends a loser's margin changes."""
    skunk_lines = []
    for hole in range(HOLES_IN_GROUP, rules.length - 1, HOLES_IN_GROUP):
        margin = rules.margin(rules.length, hole)
        if margin != rules.margin(rules.length, hole + 1):
            skunk_lines.append(_SkunkLine(hole, margin.label))
    return tuple(skunk_lines)


@cache
def _layers(track: Track, skunk_lines: tuple[_SkunkLine, ...]) -> _BoardLayers:
    """Draw a board without pegs twice: with no trails, and with every trail complete."""
    empty = _bare_wood(track.height)
    # The lanes lie on a dark strip, which is left showing as a line around each of them.
    dark_strip = _strip_coverage(track, -track.half_width - 1, track.half_width + 1, overrun=2)
    paint(empty, dark_strip, BORE)
    travelled = empty.copy()
    lanes = [_lane_coverage(track, side) for side in range(track.lanes)]
    for side, lane in enumerate(lanes):
        paint(empty, lane, MAPLE)
        paint(travelled, lane, TRAIL_COLOURS[side])
    for board in (empty, travelled):
        _draw_markings(board, track, skunk_lines)
        _draw_holes(board, track)
    return _BoardLayers(empty, travelled, tuple(_trail_scores(track, lane) for lane in lanes))


def _bare_wood(height: int) -> Pixels:
    """Draw a slab of walnut on the felt, lit from above."""

    def rounded(box: Box, radius: int = _CORNER_RADIUS) -> Pixels:
        pen = Pen(BOARD_WIDTH, height, MASK, zoom=2)
        pen.box(box, radius, OPAQUE)
        return coverage_of(pen.finish())

    # Each of these covers all but a sliver of the one before it.
    surface_bottom = height - _THICKNESS - _SHADOW_DEPTH
    shadow = rounded((0, 8, BOARD_WIDTH, height), _CORNER_RADIUS + 2)
    front_edge = rounded((2, 2, BOARD_WIDTH - 2, surface_bottom + _THICKNESS))
    lit_edge = rounded((2, 0, BOARD_WIDTH - 2, surface_bottom))
    surface = rounded((3, 2, BOARD_WIDTH - 3, surface_bottom))

    slab = blank(BOARD_WIDTH, height, FELT)
    paint(slab, shadow, DARK_FELT)
    paint(slab, front_edge, _SHADED_WOOD)
    paint(slab, lit_edge, _LIT_WOOD)
    paint(slab, surface, WALNUT)
    np.copyto(slab, _grain(height), where=surface == SOLID)
    return slab


def _grain(height: int) -> Pixels:
    """Draw wood grain, as noise stretched along the board.

    Long runs of a few tones also compress well.
    """
    chance = Random(_GRAIN_SEED)

    def streaks(across: int, down: int) -> Image.Image:
        noise = Image.frombytes(MASK, (across, down), chance.randbytes(across * down))
        return noise.resize((BOARD_WIDTH, height), Image.Resampling.BICUBIC)

    broad = streaks(across=4, down=height // 14)
    fine = streaks(across=7, down=height * 2 // 3)
    greys = Image.blend(broad, fine, alpha=0.6)
    # The palette has eight shades from walnut to dark walnut. The grain uses the lightest six.
    tones = [palette_index(mix(WALNUT, DARK_WALNUT, step / 7)) for step in range(6)]
    tone_by_grey = [tones[grey * len(tones) // 256] for grey in range(256)]
    return np.asarray(greys.point(tone_by_grey))


def _lane_coverage(track: Track, side: int) -> Pixels:
    """Return the shape of a side's lane, less a pixel at each edge for the line around it."""
    middle = track.lane_offset(side)
    reach = LANE_WIDTH / 2 - 1
    return _strip_coverage(track, middle - reach, middle + reach)


def _strip_coverage(track: Track, first: float, second: float, overrun: float = 0) -> Pixels:
    """Return the shape of a strip that follows the track, between two offsets from its middle."""
    pen = Pen(BOARD_WIDTH, track.height, MASK, zoom=2)
    pen.polygon(track.strip(first, second, overrun), OPAQUE)
    return coverage_of(pen.finish())


def _trail_scores(track: Track, lane: Pixels) -> Pixels:
    """Return, for each pixel of the board, the lowest score at which a lane's trail covers it."""
    scores = np.full(lane.shape, track.length, np.uint8)
    # Each hole marks all of its street that lies behind it. The last hole goes first, so that each
    # pixel ends up with the earliest.
    for hole in range(track.length - 1, 0, -1):
        x, y = track.middle(hole)
        street = scores[y - track.turn_radius : y + track.turn_radius]
        if track.runs_left(hole):
            behind, ahead = street[:, x:], street[:, :x]
        else:
            behind, ahead = street[:, :x], street[:, x:]
        behind[:] = hole
        if track.ends_street(hole):
            # What lies past the end of a street is the turn, which belongs to the next hole.
            ahead[:] = hole + 1
    never_reached = track.length + 1
    scores[lane == 0] = never_reached
    return scores


def _draw_markings(board: Pixels, track: Track, skunk_lines: tuple[_SkunkLine, ...]) -> None:
    """Draw the lines between the groups of holes, the skunk lines and the numbers."""
    skunk_labels = {line.last_hole: line.label for line in skunk_lines}
    pen = Pen(BOARD_WIDTH, track.height, MASK, zoom=1)
    for hole in range(HOLES_IN_GROUP, track.length, HOLES_IN_GROUP):
        x, y = track.middle(hole)
        baseline = y + track.half_width + _LABEL_DROP
        if label := skunk_labels.get(hole):
            start, end = track.crossing(hole)
            pen.line([start, end], OPAQUE, width=5)
            if track.ends_street(hole):
                write(board, label, x + _TURN_LABEL_OVERHANG, baseline, _LABEL_SIZE, GOLD, "right")
            else:
                line_x, _ = start
                write(board, label, round(line_x), baseline, _LABEL_SIZE, GOLD, "centre")
            continue
        if not track.ends_street(hole):
            pen.line(track.crossing(hole), _FAINT, width=2)
        if hole % _NUMBER_EVERY == 0:
            write(board, str(hole), x, baseline, _LABEL_SIZE, MAPLE, "centre")
    paint(board, coverage_of(pen.finish()), BORE)


def _draw_holes(board: Pixels, track: Track) -> None:
    plain_hole = _plain_hole()
    for side in range(track.lanes):
        start_hole = _ringed_hole(TRAIL_COLOURS[side], _START_RING_RADIUS)
        for hole in (BACK_START_HOLE, FRONT_START_HOLE):
            stamp_centred(board, start_hole, track.spot(side, hole))
        for hole in range(1, track.length):
            stamp_centred(board, plain_hole, track.spot(side, hole))
    stamp_centred(board, _ringed_hole(GOLD, _GAME_RING_RADIUS), track.middle(track.length))


def _plain_hole() -> Sprite:
    """Return an ordinary hole, with light catching its lower edge."""
    middle = _HOLE_RADIUS + 3
    pen = Pen(2 * middle, 2 * middle)
    half_clear_white = (*PAPER, 130)
    pen.disc(middle, middle + 1, _HOLE_RADIUS, half_clear_white)
    pen.disc(middle, middle, _HOLE_RADIUS, _SHADED_WOOD)
    return sprite(pen.finish())


def _ringed_hole(colour: Colour, radius: int) -> Sprite:
    """Return a hole in the middle of a coloured ring with a dark outline."""
    middle = radius + 2
    pen = Pen(2 * middle, 2 * middle)
    pen.disc(middle, middle, radius + 1.5, BORE)
    pen.disc(middle, middle, radius, colour)
    pen.disc(middle, middle, _HOLE_RADIUS, _SHADED_WOOD)
    return sprite(pen.finish())
