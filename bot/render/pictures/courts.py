"""Draws the figure on a jack, a queen or a king, from the waist up.

A card shows the figure twice, head to foot. The coordinates are artwork, and follow no formula.
"""

from collections.abc import Sequence

from bot.render.pictures.palette import BLUE, GOLD, INK, PAPER, RED, ROSE, SKIN, WALNUT, Colour, mix
from bot.render.pictures.pen import Pen, Point, curve, mirrored, placed
from bot.render.pictures.suits import suit_colour
from engine.cards import Card, Rank

_SILVER = mix(PAPER, INK, 1 / 6)

# Outlines are in pixels from the middle of the face; most are a right half, to be mirrored.
_FACE = curve((0, -13), (8, -13), (11, -9), (11, -1), (11, 8), (6, 14), (0, 14))
_SHORT_HAIR = curve((0, -15), (14, -17), (15, -6), (15, 4), (21, 10), (15, 17), (8, 13))
_LONG_HAIR = curve((0, -16), (16, -17), (16, -4), (16, 6), (23, 18), (19, 27), (8, 24))
_BEARD = curve((0, 5), (5, 3), (9, 6), (11, 0), (14, 12), (8, 21), (0, 26))
_COLLAR = curve((0, 10), (8, 10), (14, 12), (20, 16), (18, 26), (8, 31), (0, 31))
_NECK = [(0, 10), (5, 10), (5, 17), (9, 20), (0, 27)]
_KINGS_CROWN = [(0, -30), (5, -19), (10, -27), (12, -19), (19, -27), (13, -9), (0, -10)]
_QUEENS_CROWN = [(0, -29), (6, -19), (15, -24), (12, -10), (0, -12)]
_CAP = curve((-13, -8), (-26, -18), (-8, -27), (6, -25), (22, -24), (22, -14), (13, -8))
_FEATHER = curve((4, -13), (4, -25), (16, -33), (30, -30), (26, -20), (16, -14), (4, -13))
_CAP_BAND = [(-13, -12), (13, -12), (13, -8), (-13, -8)]

# The centres of small dots, also from the middle of the face.
_KINGS_JEWELS = [(-8, -14), (0, -15), (8, -14)]
_QUEENS_JEWELS = [(-15, -25), (0, -29), (15, -25), (0, -17)]
_CHEEKS = [(-6.5, 5), (6.5, 5)]

# Each end of the robe's hem is this far across from the waist, and this far above or below it.
_HEM_REACH = 38
_HEM_SLANT = 4


def draw_court(pen: Pen, card: Card, face: Point, waist: Point) -> None:
    """Draw a court card's upright figure, given where the middles of its face and waist go."""
    robe, trim = (RED, BLUE) if suit_colour(card.suit) == RED else (BLUE, RED)
    _draw_robe(pen, face, waist, robe, trim)
    face_x, face_y = face

    def shape(outline: Sequence[Point], colour: Colour) -> None:
        pen.polygon(placed(outline, face_x, face_y), colour, edge=INK)

    def dots(centres: Sequence[Point], colour: Colour) -> None:
        for x, y in placed(centres, face_x, face_y):
            pen.disc(x, y, radius=2, ink=colour)

    shape(mirrored(_COLLAR), GOLD if card.rank is Rank.JACK else PAPER)
    if card.rank is Rank.KING:
        shape(mirrored(_SHORT_HAIR), _SILVER)
        shape(mirrored(_FACE), SKIN)
        shape(mirrored(_BEARD), _SILVER)
        shape(mirrored(_KINGS_CROWN), GOLD)
        dots(_KINGS_JEWELS, robe)
    elif card.rank is Rank.QUEEN:
        shape(mirrored(_LONG_HAIR), GOLD if robe == RED else WALNUT)
        shape(mirrored(_NECK), SKIN)
        shape(mirrored(_FACE), SKIN)
        shape(mirrored(_QUEENS_CROWN), GOLD)
        dots(_QUEENS_JEWELS, robe)
        dots(_CHEEKS, mix(SKIN, ROSE, 0.5))
    else:
        shape(mirrored(_SHORT_HAIR), WALNUT)
        shape(mirrored(_FACE), SKIN)
        shape(_CAP, robe)
        shape(_FEATHER, PAPER)
        shape(_CAP_BAND, GOLD)
    _draw_features(pen, face)


def _draw_robe(pen: Pen, face: Point, waist: Point, robe: Colour, trim: Colour) -> None:
    """Draw the robe, with a buttoned panel down its front.

    The hem slants through the middle of the card, where it meets the other figure's.
    """
    x, y = face
    waist_x, waist_y = waist
    hem_left = (waist_x - _HEM_REACH, waist_y - _HEM_SLANT)
    hem_right = (waist_x + _HEM_REACH, waist_y + _HEM_SLANT)
    left_side = curve(hem_left, (hem_left[0] + 18, y + 34), (x - 26, y + 26), (x - 12, y + 14))
    right_side = curve((x + 12, y + 14), (x + 32, y + 18), (hem_right[0] + 4, y + 34), hem_right)
    pen.polygon(left_side + right_side, robe, edge=INK)

    # The panel is a narrow stripe on a wider gold one, which is left showing as its border.
    panel_top = y + 20
    for half_width, colour in ((13, GOLD), (8, trim)):
        slant = half_width * _HEM_SLANT / _HEM_REACH
        corners = [
            (x - half_width, panel_top),
            (x + half_width, panel_top),
            (waist_x + half_width, waist_y + slant),
            (waist_x - half_width, waist_y - slant),
        ]
        pen.polygon(corners, colour)
    for way_down in (0.55, 0.8):
        button_x = x + (waist_x - x) * way_down
        button_y = panel_top + (waist_y - panel_top) * way_down
        pen.disc(button_x, button_y, radius=1.8, ink=GOLD)
    pen.line([hem_left, hem_right], INK, width=6)
    pen.line([hem_left, hem_right], GOLD, width=4)


def _draw_features(pen: Pen, face: Point) -> None:
    """Draw the eyes, eyebrows, nose and mouth."""
    x, y = face
    for direction in (-1, 1):
        pen.disc(x + 4.5 * direction, y - 2, radius=1.4, ink=INK)
        eyebrow = [(2.5 * direction, -5.5), (7.5 * direction, -5)]
        pen.line(placed(eyebrow, x, y), WALNUT, width=1)
    nose = [(0, -1), (1.5, 3.5), (-1, 4)]
    mouth = [(-3, 8), (0, 9), (3, 8)]
    pen.line(placed(nose, x, y), WALNUT, width=0.8)
    pen.line(placed(mouth, x, y), RED, width=1.6)
