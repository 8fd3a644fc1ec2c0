"""Draws a knockout's bracket, which closes in on the final from both sides.

Each name is written once, and a line follows it as far as it has won: a gold one while the player
is still in. Writing the names in every round would make them too small for a phone.
"""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from bot.render.pictures.canvas import Picture, blank, save
from bot.render.pictures.lettering import shortened, write
from bot.render.pictures.names import alt_text_name, drawable_name
from bot.render.pictures.palette import (
    DARK_FELT,
    GOLD,
    PALE_FELT,
    PAPER,
    Colour,
    Pixels,
    mix,
    palette_index,
)
from engine.tournament.knockout import Knockout, Tie

_WIDTH = 960
_MARGIN = 20
_HEADING_SIZE = 42
_HEADING_BASELINE = 60
# Where the final's two lines meet, under the heading, and where the names begin below that.
_FINAL_Y = 80
_NAMES_TOP = 92
_NAME_WIDTH = 250
# How far in from each edge of the picture the names end, and their lines begin.
_NAMES_INSET = _MARGIN + _NAME_WIDTH
_LINES_INSET = _NAMES_INSET + 12

_EARNED_THICKNESS = 8
_UNEARNED_THICKNESS = 4
_KNOCKED_OUT_COLOUR = mix(DARK_FELT, PALE_FELT, 4 / 6)
_UNEARNED_COLOUR = mix(DARK_FELT, PALE_FELT, 2 / 6)


class _NameRow(NamedTuple):
    """Where a player's name is written."""

    player: int
    on_right: bool
    y: int


class _Joint(NamedTuple):
    """A point where a branch starts or ends.

    `inset` is measured from the nearer edge of the picture, so that both halves are laid out alike.
    """

    inset: int
    y: int


class _Branch(NamedTuple):
    """A line of the bracket, which runs inwards from `start` and then up or down to `end`."""

    on_right: bool
    start: _Joint
    end: _Joint
    # The player who has come this way by winning, if anyone has.
    earned_by: int | None


def bracket_picture(
    knockout: Knockout, names: Mapping[int, str], *, seeded: int = 0, no_winner: bool = False
) -> Picture:
    """Draw a knockout as it stands, under a heading with its champion or how many are left.

    `names` are by player. The first `seeded` players of the draw have their seeds shown.
    `no_winner` is for a knockout that is over without a winner.
    """
    still_in = knockout.still_in
    rows_in_half = (len(knockout.players) + 1) // 2
    row_height, name_size = _row_height_and_name_size(rows_in_half)
    names_height = rows_in_half * row_height
    canvas = blank(_WIDTH, _NAMES_TOP + names_height + _MARGIN, DARK_FELT)

    name_rows = _name_rows(knockout.rounds[0], names_height)
    drawable = {player: drawable_name(name, "") for player, name in names.items()}
    drawable |= stand_in_names(knockout, names)
    seeds = {player: f"[{seed}] " for seed, player in enumerate(knockout.players[:seeded], 1)}
    for row in name_rows:
        name = seeds.get(row.player, "") + drawable[row.player]
        _write_name(canvas, row, name, name_size, row.player in still_in)
    _draw_branches(canvas, _branches(knockout, name_rows), still_in)

    champion = knockout.champion
    if no_winner:
        heading = alt = "No winner"
    elif champion is None:
        heading = alt = f"{len(still_in)} of {len(knockout.players)} still in"
    else:
        heading = f"{drawable[champion]} wins"
        alt = f"{alt_text_name(names[champion])} wins"
    heading = shortened(heading, _HEADING_SIZE, _WIDTH - 2 * _MARGIN)
    write(canvas, heading, _WIDTH // 2, _HEADING_BASELINE, _HEADING_SIZE, GOLD, "centre")
    return save(canvas, "bracket.png", f"The knockout's bracket: {alt}.")


def stand_in_names(knockout: Knockout, names: Mapping[int, str]) -> dict[int, str]:
    """Return, by player, each name such as "Player 3" that the picture has in place of a real one.

    That is for a name that the font lacks, or that would look the same as another.
    """
    _, size = _row_height_and_name_size((len(knockout.players) + 1) // 2)
    players = [row.player for row in _name_rows(knockout.rounds[0], height=0)]
    drawn = {each: shortened(drawable_name(names[each], ""), size, _NAME_WIDTH) for each in players}
    uses = Counter(drawn.values())
    unclear = {each for each, text in drawn.items() if not text or uses[text] > 1}
    if unclear:  # a real name could be taken for one of the stand-ins
        unclear |= {each for each, text in drawn.items() if re.fullmatch(r"Player \d+", text)}
    return {each: f"Player {number}" for number, each in enumerate(players, 1) if each in unclear}


def _row_height_and_name_size(rows: int) -> tuple[int, int]:
    """Choose how tightly to set the names, so that a long list does not make too tall a picture."""
    if rows <= 4:
        return 80, 36
    if rows <= 8:
        return 54, 36
    if rows <= 16:
        return 44, 30
    return 35, 30


def _is_on_right(tie: Tie, round_ties: Sequence[Tie]) -> bool:
    """Return whether a tie is in the second half of its round, which is drawn on the right."""
    return round_ties.index(tie) >= len(round_ties) / 2


def _name_rows(first_round: Sequence[Tie], height: int) -> list[_NameRow]:
    """Spread each half's players evenly down `height` pixels, the left half first."""
    rows = []
    for on_right in (False, True):
        ties = [tie for tie in first_round if _is_on_right(tie, first_round) == on_right]
        players = [slot.player for tie in ties for slot in tie.slots if slot.player is not None]
        for position, player in enumerate(players):
            # Each player has an equal share of the height, and stands in the middle of it.
            y = _NAMES_TOP + int((position + 0.5) * height / len(players))
            rows.append(_NameRow(player, on_right, y))
    return rows


def _write_name(canvas: Pixels, row: _NameRow, name: str, size: int, still_in: bool) -> None:
    """Write a name against the start of its line, faded if its player is out."""
    text = shortened(name, size, _NAME_WIDTH)
    baseline = row.y + size // 3  # which puts the middle of a capital letter level with the line
    colour = PAPER if still_in else _KNOCKED_OUT_COLOUR
    if row.on_right:
        write(canvas, text, _WIDTH - _NAMES_INSET, baseline, size, colour, "left")
    else:
        write(canvas, text, _NAMES_INSET, baseline, size, colour, "right")


def _branches(knockout: Knockout, name_rows: Sequence[_NameRow]) -> list[_Branch]:
    """Lay out the lines that lead into every tie, from the first round to the final."""
    round_width = (_WIDTH // 2 - _LINES_INSET) // len(knockout.rounds)
    beside_name = {row.player: _Joint(_LINES_INSET, row.y) for row in name_rows}
    # By a tie's number: where its winner's line goes on from.
    exits: dict[int, _Joint] = {}
    branches = []
    for round_number, ties in enumerate(knockout.rounds, 1):
        for tie in ties:
            if round_number == 1:
                starts = [beside_name[slot.player] for slot in tie.slots if slot.player is not None]
            else:
                # The winners of ties 2n and 2n + 1 meet in tie n.
                starts = [exits[2 * tie.number], exits[2 * tie.number + 1]]
            if len(starts) == 1:
                # A bye is not drawn. The player's line runs from their name to the next round.
                exits[tie.number] = starts[0]
                continue
            first, second = starts
            if round_number == len(knockout.rounds):
                # The final joins the left half to the right.
                meeting = _Joint(_WIDTH // 2, _FINAL_Y)
                first_on_right = False
                second_on_right = True
            else:
                inset = _LINES_INSET + round_number * round_width
                meeting = _Joint(inset, (first.y + second.y) // 2)
                first_on_right = second_on_right = _is_on_right(tie, ties)
            exits[tie.number] = meeting
            branches += _way_into_tie(tie, 0, first_on_right, first, meeting, round_width)
            branches += _way_into_tie(tie, 1, second_on_right, second, meeting, round_width)
    return branches


def _way_into_tie(
    tie: Tie, slot: int, on_right: bool, start: _Joint, meeting: _Joint, round_width: int
) -> list[_Branch]:
    """Return the branches that take one of a tie's two slots to where it meets the other."""
    player = tie.slots[slot].player
    branches = []
    comes_from_a_tie = start.inset > _LINES_INSET
    if comes_from_a_tie:
        # Winning that tie earned the player most of the way to this one.
        most_of_the_way = _Joint(meeting.inset - round_width // 3, start.y)
        branches.append(_Branch(on_right, start, most_of_the_way, earned_by=player))
    has_won = player == tie.winner.player
    branches.append(_Branch(on_right, start, meeting, earned_by=player if has_won else None))
    return branches


def _draw_branches(canvas: Pixels, branches: Sequence[_Branch], still_in: set[int]) -> None:
    """Draw the branches from the dimmest to the brightest, so the brightest shows at a joint."""
    for branch in branches:
        if branch.earned_by is None:
            _draw_branch(canvas, branch, _UNEARNED_COLOUR, _UNEARNED_THICKNESS)
    for branch in branches:
        if branch.earned_by is not None and branch.earned_by not in still_in:
            _draw_branch(canvas, branch, _KNOCKED_OUT_COLOUR, _EARNED_THICKNESS)
    for branch in branches:
        if branch.earned_by in still_in:
            _draw_branch(canvas, branch, GOLD, _EARNED_THICKNESS)


def _draw_branch(canvas: Pixels, branch: _Branch, colour: Colour, thickness: int) -> None:
    """Draw a branch as two bars: one across, and then one up or down."""
    # The right half is drawn through a mirrored view of the canvas, in which an inset is an x.
    view = canvas[:, ::-1] if branch.on_right else canvas
    start = branch.start
    end = branch.end
    half = thickness // 2
    top = min(start.y, end.y)
    bottom = max(start.y, end.y)
    view[start.y - half : start.y + half, start.inset : end.inset + half] = palette_index(colour)
    view[top - half : bottom + half, end.inset - half : end.inset + half] = palette_index(colour)
