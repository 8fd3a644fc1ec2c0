"""Draws the four suit signs."""

from bot.render.pictures.palette import INK, RED, Colour
from bot.render.pictures.pen import Pen, curve, mirrored, placed
from engine.cards import Suit

# Each outline is a right half, measured from the centre of a sign that is about one unit high.
_HEART = curve(
    (0, -0.26), (0.07, -0.56), (0.49, -0.54), (0.48, -0.18), (0.47, 0.06), (0.16, 0.24), (0, 0.5)
)
_DIAMOND = curve(
    (0, -0.54), (0.12, -0.34), (0.27, -0.15), (0.43, 0), (0.27, 0.15), (0.12, 0.34), (0, 0.54)
)
_SPADE = curve(
    (0, -0.52), (0.16, -0.27), (0.46, -0.14), (0.46, 0.1), (0.46, 0.36), (0.1, 0.4), (0, 0.13)
)
_STEM = curve((0.035, -0.1), (0.035, 0.25), (0.07, 0.4), (0.19, 0.5))
# A club is a stem, three round leaves, and a small disc that fills the gap between the leaves.
_CLUB_LEAVES = ((0, -0.285), (-0.28, 0.11), (0.28, 0.11))
_CLUB_LEAF_RADIUS = 0.22
_CLUB_CENTRE_RADIUS = 0.11
_OUTLINES = {
    Suit.CLUBS: (_STEM,),
    Suit.DIAMONDS: (_DIAMOND,),
    Suit.HEARTS: (_HEART,),
    Suit.SPADES: (_SPADE, _STEM),
}


def suit_colour(suit: Suit) -> Colour:
    """Return the colour that a suit is printed in: red or black."""
    return RED if suit in (Suit.DIAMONDS, Suit.HEARTS) else INK


def draw_suit(pen: Pen, suit: Suit, x: float, y: float, size: float) -> None:
    """Draw a suit sign about `size` high, centred on x and y. A negative size is upside down."""
    for half in _OUTLINES[suit]:
        pen.polygon(placed(mirrored(half), x, y, size), suit_colour(suit))
    if suit is Suit.CLUBS:
        pen.disc(x, y, abs(size) * _CLUB_CENTRE_RADIUS, INK)
        for leaf_x, leaf_y in placed(_CLUB_LEAVES, x, y, size):
            pen.disc(leaf_x, leaf_y, abs(size) * _CLUB_LEAF_RADIUS, INK)
