"""Draws the picture of a show or a result. From the top: the scores, the board and the cards."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.render.pictures.board import draw_board
from bot.render.pictures.canvas import Picture, blank, save, stamp_centred
from bot.render.pictures.cards import CARD_HEIGHT, CARD_WIDTH, FAN_STEP, draw_cards
from bot.render.pictures.hand import cards_in_words
from bot.render.pictures.lettering import shortened, width_of, write
from bot.render.pictures.names import alt_text_name, drawable_name
from bot.render.pictures.palette import FELT, GOLD, PALE_FELT, PAPER, Pixels
from bot.render.pictures.pegs import PEG_NAMES, peg
from bot.render.pictures.plates import (
    CAPTION_HEIGHT,
    LABEL_SIZE,
    TOTAL_SIZE,
    draw_plate,
    write_label,
    write_total,
)
from bot.render.pictures.track import BOARD_WIDTH, Track
from engine.happenings import Ending, Shown
from engine.rules import Margin, Rules
from engine.views import TableView

_MARGIN = 20
_GAP = 14
_WIDTH = BOARD_WIDTH + 2 * _MARGIN

# The plates with the scores. Their width is by the number of sides.
_SCORE_PLATE_WIDTHS = {2: 380, 3: 298}
_SCORE_PLATE_HEIGHT = 62
# The height added for one more line of text above the board.
_EXTRA_LINE = 36
_SCORE_SIZE = 50
# How far below the middle of its plate a score's baseline is.
_SCORE_DROP = 18
_NAME_SIZE = 36
_LONG_NAME_SIZE = 30
# From one line's baseline to the next.
_NAME_SPACING = 40
_HEADING_SPACING = 31

# A row of the show has cards, and a caption under each hand. These are from the top of the row.
_CAPTION_TOP = CARD_HEIGHT + 10
_CAPTION_MIDDLE = _CAPTION_TOP + CAPTION_HEIGHT // 2
_ROW_HEIGHT = _CAPTION_TOP + CAPTION_HEIGHT + _GAP
_FACE_DOWN_HAND = (None, None, None, None)


class _ShowLayout(NamedTuple):
    """How the hands and the crib are arranged, to the right of the starter."""

    rows: int
    hands_in_row: int
    # How much shows of a card that the next one overlaps.
    card_step: int

    @property
    def hand_width(self) -> int:
        """The width of four overlapping cards."""
        return CARD_WIDTH + 3 * self.card_step


# By the number of seats.
_SHOW_LAYOUTS = {
    2: _ShowLayout(rows=1, hands_in_row=3, card_step=FAN_STEP),
    3: _ShowLayout(rows=2, hands_in_row=2, card_step=85),
    4: _ShowLayout(rows=2, hands_in_row=3, card_step=FAN_STEP),
}


def table_picture(table: TableView, names: Sequence[str]) -> Picture:
    """Draw the scores and the board, and below them the show if the table has a starter.

    `names` are by seat.
    """
    rules = table.rules
    board_top = _GAP + _SCORE_PLATE_HEIGHT + _GAP
    if rules.seats > 2:
        # Three scores leave no room between them, so their heading has a line of its own. With
        # four players, the line is for the partners' names.
        board_top += _EXTRA_LINE
    show_top = board_top + Track(rules.length, rules.sides).height + _GAP
    show_rows = _SHOW_LAYOUTS[rules.seats].rows if table.starter else 0
    canvas = blank(_WIDTH, show_top + show_rows * _ROW_HEIGHT, FELT)

    drawable = [drawable_name(name, _fallback_name(rules, seat)) for seat, name in enumerate(names)]
    for side in range(rules.sides):
        _draw_score(canvas, table, side, _names_on_side(rules, side, drawable), board_top - _GAP)
    _draw_heading(canvas, table, board_top)
    draw_board(canvas, _MARGIN, board_top, rules, table.scores, table.back_pegs)
    if table.starter:
        _draw_show(canvas, table, drawable, show_top)
    return save(canvas, "table.png", _alt_text(table, [alt_text_name(name) for name in names]))


def _fallback_name(rules: Rules, seat: int) -> str:
    """Return what is written for a name that the font cannot draw: "Red", or "Red 2" in a pair."""
    colour = PEG_NAMES[rules.side_of(seat)]
    partners = rules.seats_of(rules.side_of(seat))
    return colour if len(partners) == 1 else f"{colour} {partners.index(seat) + 1}"


def _names_on_side(rules: Rules, side: int, names: Sequence[str]) -> list[str]:
    return [names[seat] for seat in rules.seats_of(side)]


def _draw_score(canvas: Pixels, table: TableView, side: int, names: list[str], bottom: int) -> None:
    """Draw a side's plate with its peg, its names and its score, in gold if it has won."""
    sides = table.rules.sides
    width = _SCORE_PLATE_WIDTHS[sides]
    height = _SCORE_PLATE_HEIGHT + (len(names) - 1) * _EXTRA_LINE
    # The plates are spread evenly, from one end of the board to the other.
    left = _MARGIN + side * (BOARD_WIDTH - width) // (sides - 1)
    middle_y = bottom - height // 2
    peg_x = left + 32
    names_left = left + 60
    score_right = left + width - 16
    colour = GOLD if table.won and table.won.side == side else PAPER
    score = str(table.scores[side])

    draw_plate(canvas, left, bottom - height, width, height)
    stamp_centred(canvas, peg(side, size=34), (peg_x, middle_y))
    write(canvas, score, score_right, middle_y + _SCORE_DROP, _SCORE_SIZE, colour, "right")

    names_right = score_right - width_of(score, _SCORE_SIZE) - 12
    room = names_right - names_left
    all_fit = all(width_of(name, _NAME_SIZE) <= room for name in names)
    size = _NAME_SIZE if all_fit else _LONG_NAME_SIZE
    for name, y in zip(names, _line_middles(len(names), middle_y, _NAME_SPACING), strict=True):
        baseline = y + size // 3  # which puts the middle of a capital letter at y
        write(canvas, shortened(name, size, room), names_left, baseline, size, colour)


def _draw_heading(canvas: Pixels, table: TableView, board_top: int) -> None:
    """Write the heading between two sides' scores, or on one line above three sides'."""
    lines = _heading_lines(table)
    middle_y = board_top // 2
    if table.rules.sides == 3:
        lines = [" ".join(lines)]
        middle_y = (_GAP + _EXTRA_LINE) // 2
    colour = GOLD if table.won else PALE_FELT
    for line, y in zip(lines, _line_middles(len(lines), middle_y, _HEADING_SPACING), strict=True):
        write_label(canvas, line, _WIDTH // 2, y, colour, "centre")


def _line_middles(count: int, middle_y: int, spacing: int) -> list[int]:
    """Return the y of each of `count` lines of text that are centred together on `middle_y`."""
    return [middle_y + spacing * (2 * line + 1 - count) // 2 for line in range(count)]


def _heading_lines(table: TableView) -> list[str]:
    """Return the deal's number or how the game ended, in lines that fit between two scores."""
    if not table.won:
        return [f"Deal {table.deal}"]
    if table.won.margin is Margin.DOUBLE_SKUNK:
        return ["Double", "skunk!"]
    if table.won.margin is Margin.SKUNK:
        return ["Skunk!"]
    if table.won.ending is Ending.PEGGED_OUT:
        return ["Game!"]
    return ["Game", "over"]


def _draw_show(canvas: Pixels, table: TableView, names: list[str], top: int) -> None:
    """Draw the starter, and then each hand and the crib in the order in which they are counted."""
    rules = table.rules
    layout = _SHOW_LAYOUTS[rules.seats]
    draw_cards(canvas, [table.starter], _MARGIN, top)
    starter_centre = _MARGIN + CARD_WIDTH // 2
    write_label(canvas, "Starter", starter_centre, top + _CAPTION_MIDDLE, PALE_FELT, "centre")

    show = table.show
    column_width = (BOARD_WIDTH - CARD_WIDTH) // layout.hands_in_row
    owners = [(seat, names[seat]) for seat in rules.round_from(table.dealer)]
    owners.append((table.dealer, "Crib"))
    for position, (seat, label) in enumerate(owners):
        row, column = divmod(position, layout.hands_in_row)
        # A hand stands at the right of its column.
        left = _MARGIN + CARD_WIDTH + (column + 1) * column_width - layout.hand_width
        shown = show[position] if position < len(show) else None
        _draw_hand(canvas, layout, shown, rules.side_of(seat), label, left, top + row * _ROW_HEIGHT)


def _draw_hand(
    canvas: Pixels,
    layout: _ShowLayout,
    shown: Shown | None,
    side: int,
    label: str,
    left: int,
    top: int,
) -> None:
    """Draw a hand over a plate with its peg, label and points. An uncounted one is face down."""
    middle_y = top + _CAPTION_MIDDLE
    peg_x = left + 26
    label_left = left + 48
    total_right = left + layout.hand_width - 14
    total = str(shown.score.points) if shown else "–"
    label_right = total_right - width_of(total, TOTAL_SIZE) - 8
    label = shortened(label, LABEL_SIZE, label_right - label_left)

    draw_cards(canvas, shown.cards if shown else _FACE_DOWN_HAND, left, top, layout.card_step)
    draw_plate(canvas, left, top + _CAPTION_TOP, layout.hand_width, CAPTION_HEIGHT)
    stamp_centred(canvas, peg(side, size=26), (peg_x, middle_y))
    write_label(canvas, label, label_left, middle_y, PAPER)
    write_total(canvas, total, total_right, middle_y, GOLD if shown else PALE_FELT)


def _alt_text(table: TableView, names: Sequence[str]) -> str:
    """Describe the picture for a screen reader: the scores, any winner, and the cards."""
    rules = table.rules
    side_names = [" and ".join(_names_on_side(rules, side, names)) for side in range(rules.sides)]
    scores = ", ".join(
        f"{name} ({PEG_NAMES[side].lower()}) {table.scores[side]}"
        for side, name in enumerate(side_names)
    )
    sentences = [f"Cribbage board to {rules.length}, deal {table.deal}: {scores}"]
    if table.won:
        margin = table.won.margin
        wins = "wins" if rules.seats == rules.sides else "win"
        how = "" if margin is Margin.WIN else f" with a {margin.label}"
        sentences.append(f"{side_names[table.won.side]} {wins}{how}")
    if table.starter:
        sentences.append(f"Starter: {cards_in_words([table.starter])}")
    for shown in table.show:
        title = f"{names[shown.seat]}'s {'crib' if shown.crib else 'hand'}"
        sentences.append(f"{title}, worth {shown.score.points}: {cards_in_words(shown.cards)}")
    return ". ".join(sentences) + "."
