"""Draws the small picture of a card that is uploaded to Discord as its emoji."""

from io import BytesIO

from bot.render.pictures.palette import INK, PAPER, mix
from bot.render.pictures.pen import Pen
from bot.render.pictures.suits import draw_suit, suit_colour
from engine.cards import Card, Rank

_SIZE = 128
_CORNER_RADIUS = 20
_EDGE_WIDTH = 4


def card_emoji(card: Card) -> bytes:
    """Draw a card's rank and suit on a square tile, and return it as a PNG file.

    The tile is white, so that black suits show on Discord's dark theme. Its grey edge is what
    shows on the light theme.
    """
    pen = Pen(_SIZE, _SIZE, zoom=3)
    pen.box((0, 0, _SIZE, _SIZE), _CORNER_RADIUS, mix(PAPER, INK, 0.45))
    inside = (_EDGE_WIDTH, _EDGE_WIDTH, _SIZE - _EDGE_WIDTH, _SIZE - _EDGE_WIDTH)
    pen.box(inside, _CORNER_RADIUS - _EDGE_WIDTH, PAPER)
    colour = suit_colour(card.suit)
    # Two figures need a wider box than one, and in that box a wide letter would touch the suit.
    if card.rank is Rank.TEN:
        pen.text(card.rank.label, box=(9, 0, 88, 65), size=76, ink=colour)
    else:
        pen.text(card.rank.label, box=(10, 0, 64, 78), size=92, ink=colour)
    draw_suit(pen, card.suit, x=92, y=92, size=58)
    file = BytesIO()
    pen.finish().save(file, "PNG")
    return file.getvalue()
