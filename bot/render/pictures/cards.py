"""Draws playing cards, with corners large enough to read in a fan on a phone."""

from collections.abc import Sequence
from functools import cache, lru_cache

from PIL import Image, ImageFilter

from bot.render.pictures.canvas import Sprite, blank, paste, sprite, stamp
from bot.render.pictures.courts import draw_court
from bot.render.pictures.palette import FELT, INK, PAPER, RED, Pixels, mix, palette_indexes
from bot.render.pictures.pen import Pen, Point
from bot.render.pictures.suits import draw_suit, suit_colour
from engine.cards import Card, Rank

CARD_WIDTH = 126
CARD_HEIGHT = 176
# How much of a card shows when the next one overlaps it.
FAN_STEP = 41

# The strip down the left that holds the rank and its suit.
_INDEX_WIDTH = 38
# The room left around a card for its shadow.
_SHADOW_ROOM = 5
# How far the shadow of a card falls on the one beneath.
_SHADOW_REACH = 3
_SHADOW_INK = (0, 0, 0, 90)
_CORNER_RADIUS = 9
# A face is stored without the card's border, so it is a plain rectangle that needs no blending.
_BORDER = 4
_MIDDLE_X = CARD_WIDTH / 2
_MIDDLE_Y = CARD_HEIGHT / 2

# Pips are the suit signs in the middle of a card. Each is at a (column, row), from -1 to 1.
_FOUR: list[Point] = [(-1, -1), (1, -1), (-1, 1), (1, 1)]
_SIX: list[Point] = [*_FOUR, (-1, 0), (1, 0)]
_EIGHT_DOWN_THE_SIDES: list[Point] = [*_FOUR, *((x, y / 3) for x, y in _FOUR)]
_PIPS: dict[Rank, list[Point]] = {
    Rank.ACE: [(0, 0)],
    Rank.TWO: [(0, -1), (0, 1)],
    Rank.THREE: [(0, -1), (0, 0), (0, 1)],
    Rank.FOUR: _FOUR,
    Rank.FIVE: [*_FOUR, (0, 0)],
    Rank.SIX: _SIX,
    Rank.SEVEN: [*_SIX, (0, -0.5)],
    Rank.EIGHT: [*_SIX, (0, -0.5), (0, 0.5)],
    Rank.NINE: [*_EIGHT_DOWN_THE_SIDES, (0, 0)],
    Rank.TEN: [*_EIGHT_DOWN_THE_SIDES, (0, -2 / 3), (0, 2 / 3)],
}
_PIP_SIZES = {Rank.ACE: 50, Rank.TWO: 30, Rank.THREE: 30, Rank.NINE: 19, Rank.TEN: 19}
_USUAL_PIP_SIZE = 22
# The pixels from the middle to column 1, and to row 1. Seven pips or more need the taller layout.
_PIP_COLUMN = 13.5
_PIP_ROW = 48
_TALL_PIP_ROW = 57


def draw_cards(
    canvas: Pixels, cards: Sequence[Card | None], left: int, top: int, step: int = FAN_STEP
) -> None:
    """Draw a row of cards, each `step` pixels right of the last. None is a card face down.

    The canvas must be bare felt there, since the felt around the cards is drawn with them.
    """
    paste(canvas, _blank_row(len(cards), step), left - _SHADOW_ROOM, top - _SHADOW_ROOM)
    for position, card in enumerate(cards):
        face = _back() if card is None else _face(card)
        is_overlapped = step < CARD_WIDTH and position < len(cards) - 1
        if is_overlapped:
            visible_width = step - _SHADOW_REACH - _BORDER
            face = face[:, :visible_width]
        paste(canvas, face, left + position * step + _BORDER, top + _BORDER)


@lru_cache(maxsize=6)
def _blank_row(count: int, step: int) -> Pixels:
    """Return a row of blank cards on felt. It is cached, so their edges are blended only once."""
    card = _blank_card()
    height, width = card.shape
    felt = blank(width + (count - 1) * step, height, FELT)
    for position in range(count):
        stamp(felt, card, position * step, 0)
    return felt


def _blank_card() -> Sprite:
    """Return a blank card with a thin grey edge and a shadow."""
    width = CARD_WIDTH + 2 * _SHADOW_ROOM
    height = CARD_HEIGHT + 2 * _SHADOW_ROOM
    left = top = _SHADOW_ROOM
    right = left + CARD_WIDTH
    bottom = top + CARD_HEIGHT
    shadow = Pen(width, height, zoom=1)
    shadow.box((left - 1, top + 1, right + 1, bottom + 2), _CORNER_RADIUS, _SHADOW_INK)
    blurred_shadow = shadow.finish().filter(ImageFilter.GaussianBlur(1.2))
    card = Pen(width, height)
    card.box((left, top, right, bottom), _CORNER_RADIUS, mix(PAPER, INK, 1 / 3))
    card.box((left + 1, top + 1, right - 1, bottom - 1), _CORNER_RADIUS - 1, PAPER)
    return sprite(Image.alpha_composite(blurred_shadow, card.finish()))


@cache
def _face(card: Card) -> Pixels:
    """Return the front of a card, without its border."""
    upright = _upright_half(card)
    return _printed(upright.rotate(180), upright, _pips(card))


def _upright_half(card: Card) -> Image.Image:
    """Draw what is printed twice, once each way up: the rank, its suit and any court figure."""
    pen = Pen(CARD_WIDTH, CARD_HEIGHT, zoom=3)
    pen.text(card.rank.label, box=(5, 0, _INDEX_WIDTH - 1, 39), size=39, ink=suit_colour(card.suit))
    draw_suit(pen, card.suit, x=21, y=60, size=27)
    if card.rank > Rank.TEN:
        draw_court(pen, card, face=(_MIDDLE_X + 13, 42), waist=(_MIDDLE_X, _MIDDLE_Y))
    return pen.finish()


def _pips(card: Card) -> Image.Image:
    """Draw a card's pips, with those below the middle upside down. A court card has none."""
    pen = Pen(CARD_WIDTH, CARD_HEIGHT, zoom=3)
    size = _PIP_SIZES.get(card.rank, _USUAL_PIP_SIZE)
    row_distance = _PIP_ROW if card.rank < Rank.SEVEN else _TALL_PIP_ROW
    for column, row in _PIPS.get(card.rank, []):
        x = _MIDDLE_X + column * _PIP_COLUMN
        y = _MIDDLE_Y + row * row_distance
        draw_suit(pen, card.suit, x, y, -size if row > 0 else size)
    return pen.finish()


@cache
def _back() -> Pixels:
    """Return the back of a card, without its border: rows of red diamonds on dark red."""
    pen = Pen(CARD_WIDTH, CARD_HEIGHT, zoom=3)
    pen.box((7, 7, CARD_WIDTH - 7, CARD_HEIGHT - 7), radius=4, ink=mix(RED, INK, 1 / 3))
    for x in range(21, CARD_WIDTH - 14, 14):
        for y in range(25, CARD_HEIGHT - 14, 18):
            pen.polygon([(x, y - 8), (x + 6, y), (x, y + 8), (x - 6, y)], RED)
    return _printed(pen.finish())


def _printed(*layers: Image.Image) -> Pixels:
    """Lay drawings on white paper in order, cut off the border, and convert to the palette."""
    paper = Image.new("RGBA", (CARD_WIDTH, CARD_HEIGHT), PAPER)
    for layer in layers:
        paper.alpha_composite(layer)
    inside_border = (_BORDER, _BORDER, CARD_WIDTH - _BORDER, CARD_HEIGHT - _BORDER)
    return palette_indexes(paper.crop(inside_border))
