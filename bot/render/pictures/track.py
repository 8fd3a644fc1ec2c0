"""Works out where the holes of the board are.

The track winds down the board in straight rows, called streets, which are joined by half-circle
turns. The first street runs to the right, the second back to the left, and so on. Each side has a
lane of its own along the whole track.
"""

import math
from dataclasses import dataclass

from bot.render.pictures.pen import Point

BOARD_WIDTH = 920
LANE_WIDTH = 26
HOLES_IN_GROUP = 5
# The two holes before the track, where a side's pegs stand until it scores.
BACK_START_HOLE = -1
FRONT_START_HOLE = 0

# The bare wood around the track.
_ABOVE_FIRST_STREET = 20
_BETWEEN_STREETS = 32
_BELOW_LAST_STREET = 40
_BESIDE_TURN = 20
# A group's width, in spaces between holes. Its holes span four, and the rest is a gap.
_SPACES_IN_GROUP = 5.6
# How far the start holes are before the first street, and the game hole is past the last.
_FRONT_START_DISTANCE = 22
_BACK_START_DISTANCE = 52
_GAME_HOLE_DISTANCE = 40
# How many straight pieces stand for one turn.
_TURN_STEPS = 48

# The x and y of a pixel, from the board's top left corner.
Spot = tuple[int, int]


@dataclass(frozen=True, slots=True)
class Track:
    """The layout of the holes for a game to `length` points, with a lane for each side.

    A hole's number is the score of a peg that stands in it, so hole `length` is the game hole,
    which all lanes share. Streets count from 0.
    """

    length: int
    lanes: int

    @property
    def streets(self) -> int:
        """How many streets there are."""
        return 3 if self.length == 121 else 2

    @property
    def street_length(self) -> int:
        """How many holes a lane has in one street."""
        return (self.length - 1) // self.streets

    @property
    def half_width(self) -> int:
        """The distance from the middle of the track to its edge."""
        return self.lanes * LANE_WIDTH // 2

    @property
    def turn_radius(self) -> int:
        """The radius of a turn, which is half the distance between two streets' middles."""
        return self.half_width + _BETWEEN_STREETS // 2

    @property
    def height(self) -> int:
        """The height of the board that holds this track."""
        return self._street_y(self.streets - 1) + self.half_width + _BELOW_LAST_STREET

    def street_of(self, hole: int) -> int:
        """Return a hole's street. The start holes go with the first, the game hole the last."""
        nearest_on_a_street = min(max(hole, 1), self.length - 1)
        return (nearest_on_a_street - 1) // self.street_length

    def runs_left(self, hole: int) -> bool:
        """Return whether pegs travel from right to left along a hole's street."""
        return _runs_left(self.street_of(hole))

    def ends_street(self, hole: int) -> bool:
        """Return whether a hole is the last of its street."""
        return hole % self.street_length == 0

    def middle(self, hole: int) -> Spot:
        """Return the spot in the middle of the track, level with a hole."""
        street = self.street_of(hole)
        left, right = self._street_ends
        distance = self._distance_along_street(hole, street, right - left)
        x = right - distance if _runs_left(street) else left + distance
        return x, self._street_y(street)

    def lane_offset(self, side: int) -> int:
        """Return how far a side's lane is below the middle of the first street.

        It is negative for a lane above the middle. Every turn swaps above and below.
        """
        return side * LANE_WIDTH + LANE_WIDTH // 2 - self.half_width

    def spot(self, side: int, hole: int) -> Spot:
        """Return the centre of a hole in a side's lane."""
        x, y = self.middle(hole)
        if hole == self.length:
            return x, y
        if self.runs_left(hole):
            return x, y - self.lane_offset(side)
        return x, y + self.lane_offset(side)

    def strip(self, first: float, second: float, overrun: float = 0) -> list[Point]:
        """Return the outline of a strip that follows the track, between two offsets.

        The offsets are measured like `lane_offset`. `overrun` lengthens the strip at both ends.
        """
        return [*self._path(first, overrun), *reversed(self._path(second, overrun))]

    def crossing(self, hole: int) -> tuple[Point, Point]:
        """Return the ends of a line across every lane, halfway from a hole to the next."""
        x, y = self.middle(hole)
        next_x, next_y = self.middle(hole + 1)
        if y == next_y:
            halfway = (x + next_x) // 2
            return (halfway, y - self.half_width), (halfway, y + self.half_width)
        # The next hole is round a turn, so the line lies flat across the turn's outermost point.
        left, right = self._street_ends
        turn_x = left - self.turn_radius if self.runs_left(hole) else right + self.turn_radius
        turn_y = y + self.turn_radius
        return (turn_x - self.half_width, turn_y), (turn_x + self.half_width, turn_y)

    @property
    def _street_ends(self) -> tuple[int, int]:
        """The x of the left end of every street, and of the right end."""
        left = _BESIDE_TURN + self.half_width + self.turn_radius
        return left, BOARD_WIDTH - left

    def _street_y(self, street: int) -> int:
        """Return the y of a street's middle."""
        return _ABOVE_FIRST_STREET + self.half_width + 2 * street * self.turn_radius

    def _distance_along_street(self, hole: int, street: int, street_width: int) -> int:
        """Return how far a hole is from where its street begins. A start hole's is negative."""
        if hole == BACK_START_HOLE:
            return -_BACK_START_DISTANCE
        if hole == FRONT_START_HOLE:
            return -_FRONT_START_DISTANCE
        if hole == self.length:
            return street_width + _GAME_HOLE_DISTANCE
        holes_before = hole - 1 - street * self.street_length
        group, place = divmod(holes_before, HOLES_IN_GROUP)
        group_width = street_width / (self.street_length // HOLES_IN_GROUP)
        group_centre = round((group + 0.5) * group_width)
        spacing = round(group_width / _SPACES_IN_GROUP)
        return group_centre + (place - HOLES_IN_GROUP // 2) * spacing

    def _path(self, offset: float, overrun: float) -> list[Point]:
        """Return points that follow the whole track at one offset from its middle."""
        left, right = self._street_ends
        path: list[Point] = [(left - overrun, self._street_y(0) + offset)]
        last_street = self.streets - 1
        for street in range(last_street):
            # The turn at the end of this street, which bulges to the left (-1) or the right (1).
            centre_x = left if _runs_left(street) else right
            centre_y = self._street_y(street) + self.turn_radius
            outward = -1 if _runs_left(street) else 1
            radius = self.turn_radius - outward * offset
            for step in range(_TURN_STEPS + 1):
                angle = math.pi * step / _TURN_STEPS
                x = centre_x + outward * radius * math.sin(angle)
                y = centre_y - radius * math.cos(angle)
                path.append((x, y))
        end_x = left - overrun if _runs_left(last_street) else right + overrun
        _, end_y = path[-1]
        return [*path, (end_x, end_y)]


def _runs_left(street: int) -> bool:
    return street % 2 == 1
