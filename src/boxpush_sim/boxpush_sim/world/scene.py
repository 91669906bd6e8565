"""What the arena looks like: upright cuboids, a row each, as src/render.hpp lays them out."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from boxpush_core.arena import Arena, Floats, Goal
from boxpush_core.description import Description
from boxpush_sim.world.conditions import Paint

Cuboids = NDArray[np.float32]
CENTRE, YAW, HALF_SIZE, COLOUR = slice(0, 3), 3, slice(4, 7), slice(7, 10)
WALL_THICKNESS_M = 0.04
HIDDEN_M = -1000.0  # A depth at which nothing can be seen.

_PLATE_M = 0.008
_SHADE_IN_HOLE = 0.55
_Rectangle = tuple[Floats, Floats]  # The lowest corner and the highest.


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


def _raised(pieces: list[_Rectangle], z_m: ArrayLike, colour: ArrayLike) -> list[Floats]:
    # They overlap a little, so that no sample falls between two.
    return [cuboid((low + high) / 2, high - low + 2e-4, z_m, colour) for low, high in pieces]


def _rim(inner: _Rectangle, thickness_m: float) -> list[_Rectangle]:
    return _without((inner[0] - thickness_m, inner[1] + thickness_m), inner)


def _room(arena: Arena, floor_colour: Floats) -> list[Floats]:
    whole = _rectangle((0, 0), arena.size_m)
    rows = _raised(_rim(whole, WALL_THICKNESS_M), (0, arena.wall_height_m), arena.wall_colour)
    floor = [whole]
    for goal in arena.goals:
        if goal.colour is None:
            continue
        carpet = _rectangle(goal.centre_m, goal.size_m)
        floor = [rest for piece in floor for rest in _without(piece, carpet)]
        if goal.hole is None:
            rows += _raised([carpet], (0, 0), goal.colour)
            continue
        hole, bottom_m = _rectangle(goal.centre_m, goal.hole.size_m), -goal.hole.depth_m
        rows += _raised(_without(carpet, hole), (0, 0), goal.colour)
        # The hole is shaded by its own sides.
        rows += _raised(_rim(hole, 0.01), (bottom_m, -0.002), _SHADE_IN_HOLE * floor_colour)
        rows += _raised([hole], (bottom_m, bottom_m), 0.35 * floor_colour)
    return rows + _raised(floor, (0, 0), floor_colour)


def _tower(goal: Goal) -> list[Floats]:
    tower = goal.tower
    levels_m = np.linspace(0, tower.height_m, len(tower.colours) + 1)
    levels_m[0] = -goal.hole.depth_m if goal.hole else 0
    return [
        cuboid(goal.tower_m, tower.size_m, levels_m[layer : layer + 2], colour)
        for layer, colour in enumerate(tower.colours)
    ]


def _robot(description: Description) -> list[Floats]:
    pusher = description.pusher
    plate = pusher.plate_x_m - _PLATE_M / 2, 0.0, _PLATE_M, pusher.width_m
    return [
        *(cuboid(it.centre_m, it.size_m, it.z_m, it.colour) for it in description.blocks),
        *(cuboid(it[:2], it[2:], pusher.z_m, pusher.colour) for it in (plate, *pusher.fingers)),
    ]


class Scene:
    """Things are numbered robots, boxes, towers, then the room; `owners` gives each row's."""

    def __init__(self, arena: Arena, robots: int, description: Description, paint: Paint) -> None:
        things = [_robot(description)] * robots
        for kind, gain in zip(arena.each_box, paint.box_gains, strict=True):
            things.append(
                [cuboid((0, 0), kind.size_m[:2], (0, kind.size_m[2]), gain * kind.colour)]
            )
        moving = sum(map(len, things))
        things += [*map(_tower, arena.goals), _room(arena, paint.floor_colour)]
        self.owners = np.repeat(np.arange(len(things)), [len(rows) for rows in things])
        self.cuboids: Cuboids = np.array([row for rows in things for row in rows], np.float32)
        self.cuboids[:, COLOUR] *= paint.tint
        self._bodies = self.owners[:moving]
        self._offsets_m = self.cuboids[:moving, CENTRE].copy()
        self._colours = self.cuboids[:moving, COLOUR].copy()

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
