"""Surfaces as rows of triangles, laid out as src/labs/triangles.cpp reads them."""

import itertools
import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from boxpush_core.arena import Arena, Floats

Faces = NDArray[np.float32]
Rectangle = tuple[float, float, float, float]  # The lowest x and y, then the highest.

WHEEL_RADIUS_M = 0.024


class Finish(NamedTuple):
    colour: ArrayLike  # RGB with a gamma of 2, where 255 reflects all light.
    gloss: float = 0.0
    texture: int = 0
    repeats_per_m: float = 0.0  # With none, it has no texture.


def faces(triangles_m: ArrayLike, finish: Finish) -> Faces:
    """Corners run anticlockwise, seen from outside."""
    corners = np.reshape(triangles_m, (-1, 9))
    surface = np.hstack([np.square(np.divide(finish.colour, 255)), finish[1:]])
    return np.hstack([corners, np.tile(surface, (len(corners), 1))]).astype(np.float32)


def moved(shape: Faces, position_m: ArrayLike, rotation: Floats) -> Faces:
    shape = shape.copy()
    shape[:, :9] = (shape[:, :9].reshape(-1, 3) @ rotation.T + np.asarray(position_m)).reshape(
        -1, 9
    )
    return shape


def about(axis: int, angle: float) -> Floats:
    """The rotation about x, y or z."""
    cos, sin = math.cos(angle), math.sin(angle)
    return np.roll([[1.0, 0, 0], [0, cos, -sin], [0, sin, cos]], axis, (0, 1))


def bounds(centre_m: ArrayLike, size_m: ArrayLike) -> Rectangle:
    (x, y), (half_x, half_y) = np.asarray(centre_m), np.divide(size_m, 2)
    return x - half_x, y - half_y, x + half_x, y + half_y


def prism(outline_m: ArrayLike, z_m: tuple[float, float], finish: Finish) -> Faces:
    """A convex outline, anticlockwise, raised from one height to another."""
    low, high = (np.insert(np.asarray(outline_m, float), 2, z, axis=1) for z in z_m)
    triangles = []
    for this in range(len(low)):
        last = this - 1
        if z_m[0] != z_m[1]:
            triangles += [(low[last], low[this], high[this]), (low[last], high[this], high[last])]
        if this > 1:
            triangles += [(high[0], high[last], high[this]), (low[0], low[this], low[last])]
    return faces(triangles, finish)


def block(rectangle: Rectangle, z_m: tuple[float, float], finish: Finish) -> Faces:
    x0, y0, x1, y1 = rectangle
    return prism([(x0, y0), (x1, y0), (x1, y1), (x0, y1)], z_m, finish)


def circle(centre_m: ArrayLike, radius_m: ArrayLike, sides: int = 8) -> Floats:
    """With two radii, an ellipse."""
    angles = np.arange(sides) * math.tau / sides
    return np.asarray(np.column_stack([np.cos(angles), np.sin(angles)]) * radius_m + centre_m)


def inside_out(shape: Faces) -> Faces:
    shape = shape.copy()
    shape[:, :6] = np.roll(shape[:, :6], 3, axis=1)
    return shape


def floor_pieces(arena: Arena) -> list[Rectangle]:
    """The floor without its holes, in strips from left to right."""
    left, front, right, back = bounds((0, 0), arena.size_m)
    holes = [bounds(goal.centre_m, goal.hole.size_m) for goal in arena.goals if goal.hole]
    pieces = []
    cuts = {left, right, *(x for hole in holes for x in hole[::2])}
    for x0, x1 in itertools.pairwise(sorted(cuts)):
        gaps = [y for hole in holes if hole[0] <= x0 < hole[2] for y in hole[1::2]]
        ends = [front, *sorted(gaps), back]
        pieces += [(x0, y0, x1, y1) for y0, y1 in zip(ends[::2], ends[1::2], strict=True)]
    return pieces
