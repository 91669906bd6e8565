"""What stands still in an arena, as far as a camera above it cares."""

import itertools
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from boxpush_core.arena import Arena, Colour, Floats
from boxpush_eval.overhead import ARENA_CARD_M, ARENA_IDS, ARENA_MARKER_M
from boxpush_eval.overhead.geometry.camera_model import at_height

_CLOCKWISE = np.array([(-1, 1), (1, 1), (1, -1), (-1, -1)])  # From the top left.


def rectangle(centre_m: ArrayLike, size_m: ArrayLike) -> Floats:
    return np.asarray(np.add(centre_m, _CLOCKWISE * np.divide(size_m, 2)))


def outline(corners_m: Floats, per_side: int) -> Floats:
    """Sides x points along each, both ends included."""
    return np.linspace(corners_m, np.roll(corners_m, -1, axis=0), per_side, axis=1)


class Landmark(NamedTuple):
    """A carpet, or a solid thing that boxes may hide behind."""

    centre_m: tuple[float, float]
    size_m: tuple[float, float]
    height_m: float
    top_colour: Colour

    @property
    def top_m(self) -> Floats:
        return at_height(rectangle(self.centre_m, self.size_m), self.height_m)


def carpets(arena: Arena) -> list[Landmark]:
    return [
        Landmark(goal.centre_m, goal.size_m, 0.0, goal.colour)
        for goal in arena.goals
        if goal.colour
    ]


def solids(arena: Arena) -> list[Landmark]:
    return [
        Landmark(goal.tower_m, goal.tower.size_m, goal.tower.height_m, goal.tower.colours[-1])
        for goal in arena.goals
    ]


def holes(arena: Arena) -> list[Floats]:
    return [rectangle(goal.centre_m, goal.hole.size_m) for goal in arena.goals if goal.hole]


def marker_corners(arena: Arena) -> dict[int, Floats]:
    """The cards lie upright on the left and right walls, flush with each inner corner."""
    centres_m = rectangle((0, 0), np.add(arena.size_m, (ARENA_CARD_M, -ARENA_CARD_M)))
    squares_m = map(rectangle, centres_m, itertools.repeat(ARENA_MARKER_M))
    return {
        marker: at_height(square_m, arena.wall_height_m)
        for marker, square_m in zip(ARENA_IDS, squares_m, strict=True)
    }
