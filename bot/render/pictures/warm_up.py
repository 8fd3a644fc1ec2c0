"""Draws ahead of time the parts of a table that are cached, so that no first show is slow."""

from bot.render.pictures.board import draw_board
from bot.render.pictures.canvas import blank, save
from bot.render.pictures.cards import draw_cards
from bot.render.pictures.palette import FELT
from bot.render.pictures.track import BOARD_WIDTH
from engine.cards import DECK
from engine.rules import Rules


def warm_up() -> None:
    """Draw the usual board and every card, and throw the picture away."""
    canvas = blank(BOARD_WIDTH, BOARD_WIDTH, FELT)
    draw_board(canvas, 0, 0, Rules(), scores=(0, 0), back_pegs=(0, 0))
    for card in DECK:
        draw_cards(canvas, [card], 10, 10)
    save(canvas, "unused.png", "")
