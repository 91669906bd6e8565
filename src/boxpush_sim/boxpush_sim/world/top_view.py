"""The arena from above, for people to look at."""

import math

import numpy as np
from numpy.typing import ArrayLike

from boxpush_core.arena import Arena, Floats
from boxpush_core.description import Description
from boxpush_core.images import Pixels
from boxpush_sim import _native
from boxpush_sim.world.camera import Light, Pinhole
from boxpush_sim.world.conditions import Paint
from boxpush_sim.world.scene import COLOUR, HALF_SIZE, WALL_THICKNESS_M, Cuboids, Scene

_LIGHT = Light(ambient=0.78, sun=(-0.12, -0.14, 0.36), background=(30, 33, 39))
_TILT = math.radians(72)  # Not straight down, so that things show their sides.
_AXES = np.array(
    [[1, 0, 0], [0, math.sin(_TILT), math.cos(_TILT)], [0, math.cos(_TILT), -math.sin(_TILT)]]
)
_SHADOW_PER_HEIGHT = (0.3, 0.35)


def _from_eye(arena: Arena, points_m: ArrayLike) -> Floats:
    """Points as the tangents (right, up) of their angles from the picture's centre."""
    right, up, ahead = _AXES @ np.transpose(np.subtract(points_m, _eye(arena)))
    return np.array([right / ahead, up / ahead])


def _eye(arena: Arena) -> Floats:
    return np.asarray(-3 * max(arena.size_m) * _AXES[2])


def _camera(arena: Arena) -> Pinhole:
    """One that just holds the walls."""
    x, y = np.divide(arena.size_m, 2) + WALL_THICKNESS_M
    corners_m = [(x, side * y, z) for side in (-1, 1) for z in (0, arena.wall_height_m)]
    tan, eye = 1.02 * np.abs(_from_eye(arena, corners_m)).max(), _eye(arena)
    return Pinhole((eye[0], eye[1], eye[2]), math.pi / 2, _TILT, tan, tan, near_m=eye[2] / 2)


def locate(arena: Arena, point_m: Floats) -> tuple[float, float]:
    """Where a point (x, y) of the floor is in the picture: across and down, each from 0 to 1."""
    right, up = _from_eye(arena, [*point_m[:2], 0]) / _camera(arena).tan_x
    return float(1 + right) / 2, float(1 - up) / 2


def _shadows(arena: Arena, cuboids: Cuboids) -> Cuboids:
    """Each cuboid's footprint at a few heights, cast on the floor. The black carpet shows none."""
    walls = cuboids[:, HALF_SIZE].max(axis=1) >= min(arena.size_m) / 2
    shadows = np.repeat(cuboids[(cuboids[:, 2] > 0) & ~walls], 3, axis=0)
    heights_m = shadows[:, 2] + shadows[:, 6] * np.resize([-0.6, 0.2, 1], len(shadows))
    shadows[:, :2] += np.outer(heights_m, _SHADOW_PER_HEIGHT)
    shadows[:, 2], shadows[:, 6], shadows[:, COLOUR] = (
        0.001,
        0,
        np.multiply(0.82, arena.floor_colour),
    )
    on_floor = (np.abs(shadows[:, :2]) < np.divide(arena.size_m, 2)).all(axis=1)
    for goal in arena.goals:
        if goal.colour:
            on_floor &= ~goal.covers(shadows[:, :2].astype(float), margin_m=0.04)
    return np.compress(on_floor, shadows, axis=0)


class TopView:
    """In the arena's own colours whatever a seed's light, so that all runs look alike."""

    def __init__(self, arena: Arena, robots: int, description: Description) -> None:
        self._arena, self._camera = arena, _camera(arena)
        self._scene = Scene(arena, robots, description, Paint.plain(arena))

    def draw(self, poses: Floats, heights_m: Floats, size: int) -> Pixels:
        self._scene.move(poses, heights_m)
        cuboids = np.vstack([self._scene.cuboids, _shadows(self._arena, self._scene.cuboids)])
        return _native.render(cuboids, self._camera, _LIGHT, size, size)
