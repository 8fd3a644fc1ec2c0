"""Draws the picture of one hand, laid out to be counted."""

from collections.abc import Iterable

from bot.render.pictures.canvas import Picture, blank, save
from bot.render.pictures.cards import CARD_HEIGHT, CARD_WIDTH, draw_cards
from bot.render.pictures.palette import FELT, GOLD, PALE_FELT, PAPER
from bot.render.pictures.plates import CAPTION_HEIGHT, draw_plate, write_label, write_total
from engine.cards import Card, Cards

_MARGIN = 24
_CARD_STEP = CARD_WIDTH + 10
_GAP_BEFORE_STARTER = 40
_CAPTION_TOP = _MARGIN + CARD_HEIGHT + 12
_CAPTION_MIDDLE = _CAPTION_TOP + CAPTION_HEIGHT // 2
# Between the ends of the total's plate and the text on it.
_PLATE_PADDING = 18
_HEIGHT_WITH_CAPTIONS = _CAPTION_TOP + CAPTION_HEIGHT + 16
_HEIGHT_WITHOUT_CAPTIONS = CARD_HEIGHT + 2 * _MARGIN


def hand_picture(cards: Cards, starter: Card | None, total: int | None) -> Picture:
    """Draw cards side by side, with any starter set apart and any total written below."""
    hand_width = CARD_WIDTH + (len(cards) - 1) * _CARD_STEP
    hand_right = _MARGIN + hand_width
    starter_left = hand_right + _GAP_BEFORE_STARTER
    cards_right = starter_left + CARD_WIDTH if starter else hand_right
    has_captions = starter is not None or total is not None
    height = _HEIGHT_WITH_CAPTIONS if has_captions else _HEIGHT_WITHOUT_CAPTIONS
    canvas = blank(cards_right + _MARGIN, height, FELT)

    draw_cards(canvas, cards, _MARGIN, _MARGIN, _CARD_STEP)
    alt = f"A hand: {cards_in_words(cards)}."
    if starter:
        draw_cards(canvas, [starter], starter_left, _MARGIN)
        starter_centre = starter_left + CARD_WIDTH // 2
        write_label(canvas, "Starter", starter_centre, _CAPTION_MIDDLE, PALE_FELT, "centre")
        alt += f" Starter: {cards_in_words([starter])}."
    if total is not None:
        draw_plate(canvas, _MARGIN, _CAPTION_TOP, hand_width, CAPTION_HEIGHT)
        write_label(canvas, "Total", _MARGIN + _PLATE_PADDING, _CAPTION_MIDDLE, PAPER)
        write_total(canvas, str(total), hand_right - _PLATE_PADDING, _CAPTION_MIDDLE, GOLD)
        alt += f" Total: {total}."
    return save(canvas, "hand.png", alt)


def cards_in_words(cards: Iterable[Card]) -> str:
    """Spell cards out for alt text: "five of hearts, jack of clubs".

    A screen reader may skip a suit sign, or call it "black heart suit".
    """
    return ", ".join(f"{card.rank.name} of {card.suit.name}".lower() for card in cards)
