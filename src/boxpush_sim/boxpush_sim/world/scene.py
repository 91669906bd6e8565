"""What the arena looks like: upright cuboids, a row each, as src/render.hpp lays them out."""

import functools
from enum import IntEnum

import numpy as np
from numpy.typing import ArrayLike, NDArray

from boxpush_core.arena import Arena, Floats, Goal
from boxpush_core.description import Description
from boxpush_sim.world.camera import Triple
from boxpush_sim.world.conditions import Paint

Cuboids = NDArray[np.float32]
CENTRE, YAW, HALF_SIZE, COLOUR = slice(0, 3), 3, slice(4, 7), slice(7, 10)
WALL_THICKNESS_M = 0.04
HIDDEN_M = -1000.0  # A depth at which nothing can be seen.

_PLATE_M, _CARD_M = 0.008, 0.002  # The thickness of the pusher, and of the marker plate.
_SHADE_IN_HOLE = 0.55
_Rectangle = tuple[Floats, Floats]  # The lowest corner and the highest.


class Part(IntEnum):
    BLOCK, PLATE, PUSHER, BOX, TOWER, WALL, CARPET, HOLE, FLOOR = range(9)


_Piece = tuple[Part, Floats]


def cuboid(centre_m: ArrayLike, size_m: ArrayLike, z_m: ArrayLike, colour: ArrayLike) -> Floats:
    """`centre_m` and `size_m` are in the floor's plane; `z_m` is (bottom, top)."""
    bottom, top = np.asarray(z_m)
    half_size_m = *np.divide(size_m, 2), (top - bottom) / 2
    return np.hstack([centre_m, (top + bottom) / 2, 0, half_size_m, colour])


def _rectangle(centre_m: ArrayLike, size_m: ArrayLike) -> _Rectangle:
    return np.subtract(centre_m, np.divide(size_m, 2)), np.add(centre_m, np.divide(size_m, 2))


def _without(whole: _Rectangle, cut: _Rectangle) -> list[_Rectangle]:
    (x0, y0), (x3, y3) = whole
    (x1, y1), (x2, y2) = np.clip(cut, *whole)
    pieces = (x0, y0, x3, y1), (x0, y2, x3, y3), (x0, y1, x1, y2), (x2, y1, x3, y2)
    return [(np.array([a, b]), np.array([c, d])) for a, b, c, d in pieces if c > a and d > b]


def _raised(part: Part, areas: list[_Rectangle], z_m: ArrayLike, colour: ArrayLike) -> list[_Piece]:
    # They overlap a little, so that no sample falls between two.
    return [(part, cuboid((low + high) / 2, high - low + 2e-4, z_m, colour)) for low, high in areas]


def _rim(inner: _Rectangle, thickness_m: float) -> list[_Rectangle]:
    return _without((inner[0] - thickness_m, inner[1] + thickness_m), inner)


def _room(arena: Arena, floor_colour: Floats) -> list[_Piece]:
    whole = _rectangle((0, 0), arena.size_m)
    walls = _rim(whole, WALL_THICKNESS_M)
    pieces = _raised(Part.WALL, walls, (0, arena.wall_height_m), arena.wall_colour)
    floor = [whole]
    for goal in arena.goals:
        if goal.colour is None:
            continue
        carpet = _rectangle(goal.centre_m, goal.size_m)
        floor = [rest for piece in floor for rest in _without(piece, carpet)]
        if goal.hole is None:
            pieces += _raised(Part.CARPET, [carpet], (0, 0), goal.colour)
            continue
        hole, bottom_m = _rectangle(goal.centre_m, goal.hole.size_m), -goal.hole.depth_m
        pieces += _raised(Part.CARPET, _without(carpet, hole), (0, 0), goal.colour)
        # The hole is shaded by its own sides.
        sides = _rim(hole, 0.01)
        pieces += _raised(Part.HOLE, sides, (bottom_m, -0.002), _SHADE_IN_HOLE * floor_colour)
        pieces += _raised(Part.HOLE, [hole], (bottom_m, bottom_m), 0.35 * floor_colour)
    return pieces + _raised(Part.FLOOR, floor, (0, 0), floor_colour)


def _tower(goal: Goal) -> list[_Piece]:
    tower = goal.tower
    levels_m = np.linspace(0, tower.height_m, len(tower.colours) + 1)
    levels_m[0] = -goal.hole.depth_m if goal.hole else 0
    return [
        (Part.TOWER, cuboid(goal.tower_m, tower.size_m, levels_m[layer : layer + 2], colour))
        for layer, colour in enumerate(tower.colours)
    ]


def _robot(description: Description) -> list[_Piece]:
    pusher, marker = description.pusher, description.marker
    plate = pusher.plate_x_m - _PLATE_M / 2, 0.0, _PLATE_M, pusher.width_m
    middle_m, top_m = (-marker.behind_axle_m, 0), marker.height_m
    card = cuboid(middle_m, [marker.card_m] * 2, (top_m - _CARD_M, top_m), (245, 245, 245))
    square = cuboid(middle_m, [marker.size_m] * 2, [top_m + 0.001] * 2, (22, 22, 24))
    blocks = [cuboid(it.centre_m, it.size_m, it.z_m, it.colour) for it in description.blocks]
    pushing = [cuboid(it[:2], it[2:], pusher.z_m, pusher.colour) for it in (plate, *pusher.fingers)]
    return [
        *((Part.BLOCK, row) for row in blocks),
        (Part.PLATE, card),
        (Part.PLATE, square),
        *((Part.PUSHER, row) for row in pushing),
    ]


class Scene:
    """Things are numbered robots, boxes, towers, then the room; `owners` gives each row's.

    The first `moving` rows are those of the robots and the boxes.
    """

    def __init__(self, arena: Arena, robots: int, description: Description, paint: Paint) -> None:
        things = [_robot(description)] * robots
        for kind, gain in zip(arena.each_box, paint.box_gains, strict=True):
            box = cuboid((0, 0), kind.size_m[:2], (0, kind.size_m[2]), gain * kind.colour)
            things.append([(Part.BOX, box)])
        self.moving = sum(map(len, things))
        things += [*map(_tower, arena.goals), _room(arena, paint.floor_colour)]
        self.owners = np.repeat(np.arange(len(things)), [len(pieces) for pieces in things])
        parts, rows = zip(*(piece for pieces in things for piece in pieces), strict=True)
        self.parts = np.array(parts)
        self.cuboids: Cuboids = np.array(rows, np.float32)
        self.cuboids[:, COLOUR] *= paint.tint
        self._bodies = self.owners[: self.moving]
        self._offsets_m = self.cuboids[: self.moving, CENTRE].copy()
        self._colours = self.cuboids[: self.moving, COLOUR].copy()
        self._as_built = self.cuboids.copy()

    @functools.cached_property
    def paints(self) -> tuple[list[tuple[Part, Triple]], NDArray[np.intp]]:
        """Each part and colour that some rows share, and which of them each row has."""
        rows = np.column_stack([self.parts, self._as_built[:, COLOUR]])
        # A robot's blocks are of different stuff, even where the file gives them one colour.
        block = (self.parts == Part.BLOCK) * self._as_built[:, 2]
        found, places = np.unique(np.column_stack([rows, block]), axis=0, return_inverse=True)
        return [(Part(int(part)), (r, g, b)) for part, r, g, b, _ in found.tolist()], places.ravel()

    def move(self, poses: Floats, heights_m: Floats) -> None:
        """Puts each robot and box at its pose, and at its height above the floor."""
        x, y, yaw = poses[self._bodies].T
        forwards, left, up = self._offsets_m.T
        cos, sin = np.cos(yaw), np.sin(yaw)
        self.cuboids[: len(x), :4].T[:] = (
            x + cos * forwards - sin * left,
            y + sin * forwards + cos * left,
            up + heights_m[self._bodies],
            yaw,
        )
        shades = np.where(heights_m[self._bodies] < 0, _SHADE_IN_HOLE, 1.0)
        self.cuboids[: len(x), COLOUR] = self._colours * shades[:, None]
