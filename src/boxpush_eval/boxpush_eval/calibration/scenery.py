"""What a camera should see of an empty arena: its surfaces, and the edges between them."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from boxpush_core.arena import Arena, Floats
from boxpush_eval.calibration.lens import EYE, TOWERS, WALLS, Lens
from boxpush_eval.overhead.geometry.camera_model import at_height
from boxpush_eval.overhead.geometry.landmarks import holes, rectangle

Indices = NDArray[np.intp]

# The surfaces. The towers' bands follow.
ROOM, FLOOR, WALL, CARPET, TOWER = range(5)
PIECE_PX = 8.0
_BESIDE_PX = 2.5  # A strip that is narrower shows no edge of its own.


class Edges(NamedTuple):
    """Short pieces of the edges that are in view."""

    points_m: Floats
    ahead_m: Floats  # A little further along the edge.
    lines: Indices  # Which straight edge each is a piece of.
    heights: Indices  # Which of a camera's values scales its height.
    sides: Indices  # Pieces x the surface before and after it, along its normal.

    def pixels(self, lens: Lens, cameras: Floats) -> Floats:
        return lens.project(cameras, _as_built(self.points_m, self.heights, cameras))

    def in_picture(self, lens: Lens, cameras: Floats) -> tuple[Floats, Floats]:
        """Each piece's pixel and normal."""
        pixels = self.pixels(lens, cameras)
        along = self._replace(points_m=self.ahead_m).pixels(lens, cameras) - pixels
        along /= np.linalg.norm(along, axis=-1, keepdims=True) + 1e-12
        return pixels, along[..., ::-1] * [-1, 1]

    def only(self, chosen: Indices) -> "Edges":
        fields: list[Any] = [field[chosen] for field in self]
        return Edges(*fields)


def _as_built(points_m: Floats, heights: Indices, cameras: Floats) -> Floats:
    return np.asarray(points_m * np.exp(cameras[..., heights, None] * [0, 0, 1]))


def _ring(corners_m: Floats, height_m: float) -> Floats:
    corners_m = at_height(corners_m, height_m)
    return np.stack([corners_m, np.roll(corners_m, 1, axis=0)], axis=1)


def _crossings(eye_m: Floats, rays: Floats, low_m: Floats, high_m: Floats) -> tuple[Floats, Floats]:
    """After how many of its lengths each ray enters a box, and leaves it."""
    ends = (np.array([low_m, high_m])[:, None] - eye_m) / np.where(rays == 0, 1e-12, rays)
    return ends.min(axis=0).max(axis=1), ends.max(axis=0).min(axis=1)


class Scenery:
    def __init__(self, arena: Arena) -> None:
        self.arena = arena
        # A lab may have any floor and walls, and anything beyond them.
        unknown = (np.nan,) * 3
        colours = [unknown, unknown, unknown, arena.goals[0].colour or unknown]
        room_m = rectangle((0, 0), arena.size_m)
        lines = [_ring(room_m, 0), _ring(room_m, arena.wall_height_m)]
        lines += [_ring(hole_m, 0) for hole_m in holes(arena)]
        self._bands: list[tuple[Floats, Floats]] = []
        for goal in arena.goals:
            tower = goal.tower
            corners_m = rectangle(goal.tower_m, tower.size_m)
            levels_m = np.linspace(0, tower.height_m, len(tower.colours) + 1)
            levels_m[0] = -goal.hole.depth_m if goal.hole else 0
            boxes_m = np.array([at_height(corners_m, level_m) for level_m in levels_m])
            self._bands += zip(boxes_m[:-1].min(axis=1), boxes_m[1:].max(axis=1), strict=True)
            colours += tower.colours
            lines += [_ring(corners_m, level_m) for level_m in levels_m]
            lines.append(boxes_m[[0, -1]].swapaxes(0, 1))
            if goal.colour:
                lines.append(_ring(rectangle(goal.centre_m, goal.size_m), 0))
        self.colours, self._lines_m = np.array(colours, float), np.concatenate(lines)
        self._heights = np.where(np.arange(len(self._lines_m)) < 8, WALLS, TOWERS)

    def cast(self, camera: Floats, rays: Floats) -> tuple[Indices, Floats]:
        """The surface that each ray meets, and after how many of its lengths."""
        eye_m, wall_m = camera[EYE], self.arena.wall_height_m * np.exp(camera[WALLS])
        half_m = np.append(np.divide(self.arena.size_m, 2), 1e3)
        _, reach = _crossings(eye_m, rays, -half_m * [1, 1, 0], half_m)
        met_m = eye_m + reach[:, None] * rays
        surfaces = np.where(met_m[:, 2] < wall_m, WALL, ROOM)
        on_floor = met_m[:, 2] < 1e-9
        surfaces[on_floor] = FLOOR
        for goal in self.arena.goals:
            if goal.colour:
                surfaces[on_floor & goal.covers(met_m[:, :2])] = CARPET
            reach[on_floor & goal.over_hole(met_m[:, :2], -1e-6)] = np.inf
        for surface, band in enumerate(self._bands, TOWER):
            enters, leaves = _crossings(
                eye_m, rays, *band * np.exp(camera[TOWERS] * np.array([0, 0, 1]))
            )
            nearer = (enters > 0) & (enters < leaves) & (enters < reach)
            surfaces[nearer], reach[nearer] = surface, enters[nearer]
        return surfaces, reach

    def edges(self, lens: Lens, camera: Floats, margin_px: float) -> Edges:
        """Those that are at least `margin_px` inside the picture."""
        steps_m = np.linspace(self._lines_m[:, 0], self._lines_m[:, 1], 400, axis=1)
        built_m = _as_built(steps_m, self._heights[:, None], camera)
        pixels = lens.project(camera, built_m)
        lengths_px = np.linalg.norm(np.diff(pixels, axis=1), axis=2).cumsum(axis=1)
        starts = np.diff(np.round(lengths_px / PIECE_PX), axis=1) > 0
        lines, steps = np.nonzero(starts & lens.shows(pixels[:, :-2], margin_px))
        pieces = Edges(
            steps_m[lines, steps], steps_m[lines, steps + 1], lines, self._heights[lines], lines
        )
        pixels, normals = pieces.in_picture(lens, camera)

        def beside(across_px: float, along_px: float) -> Indices:
            moved = pixels + across_px * normals + along_px * normals[:, ::-1] * [1, -1]
            return self.cast(camera, lens.rays(camera, moved))[0]

        sides = np.array(
            [[beside(side * _BESIDE_PX, end) for side in (-1, 1)] for end in (-2, 0, 2)]
        )
        unhidden = self.cast(camera, built_m[lines, steps] - camera[EYE])[1] > 0.999
        clean = (sides == sides[1]).all(axis=(0, 1)) & (sides[1, 0] != sides[1, 1])
        return pieces._replace(sides=sides[1].T).only(np.flatnonzero(unhidden & clean))
