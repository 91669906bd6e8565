"""The picture redrawn as a plan of the floor, free of tilt and distortion.

Whatever stands above the floor is still displaced, away from the point below the camera.
"""

import copy
from typing import Self

import cv2
import numpy as np

from boxpush_core.arena import Arena, Floats
from boxpush_core.images import Pixels
from boxpush_eval.overhead.geometry import landmarks
from boxpush_eval.overhead.geometry.camera_model import CameraModel, at_height

FINE = 2  # Pixels along a cell's side.
_CELLS_A_BOX = 8
_MOST_CELLS = 1000
_SHIFT_BITS = 4


class FloorPlan:
    """Places are (column, row) in cells; the redrawn picture has FINE times as many pixels."""

    def __init__(self, arena: Arena, camera: CameraModel, marker_height_m: float) -> None:
        self.arena, self.camera = arena, camera
        self._nadir_m, self._camera_height_m = camera.position_m[:2], float(camera.position_m[2])
        floor_m = landmarks.rectangle((0, 0), arena.size_m)
        tallest_m = max(marker_height_m, *(kind.size_m[2] for kind in arena.boxes))
        raised_m = self._nadir_m + (floor_m - self._nadir_m) * self.magnification(tallest_m)
        extent_m = np.r_[floor_m, raised_m]
        narrowest_m = min(min(kind.size_m[:2]) for kind in arena.boxes)
        span_m = np.ptp(extent_m, axis=0) + 0.1
        self.cell_m = max(min(narrowest_m / _CELLS_A_BOX, 0.01), span_m.max() / _MOST_CELLS)
        top_left_m = extent_m[:, 0].min() - 0.05, extent_m[:, 1].max() + 0.05
        self._cells_a_metre: Floats = np.array([1, -1]) / self.cell_m
        self._nadir: Floats = (self._nadir_m - top_left_m) * self._cells_a_metre
        columns, rows = np.ceil(span_m / self.cell_m).astype(int)
        self.shape = int(rows), int(columns)
        fine = np.dstack(np.meshgrid(np.arange(FINE * columns), np.arange(FINE * rows)))
        pixels = camera.project(at_height(self.to_floor((fine + 0.5) / FINE - 0.5, 0), 0))
        # Sampling every third pixel or less would alias, so a large picture is first shrunk.
        self._shrink = max(1, int(np.median(np.linalg.norm(np.diff(pixels[::20], axis=1), axis=2))))
        pixels = ((pixels + 0.5) / self._shrink - 0.5).astype(np.float32)
        self._maps = cv2.convertMaps(pixels[..., 0], pixels[..., 1], cv2.CV_16SC2)

    def redraw(self, rgb: Pixels) -> Pixels:
        if self._shrink > 1:
            scale = 1 / self._shrink
            rgb = np.asarray(cv2.resize(rgb, None, None, scale, scale, cv2.INTER_AREA))
        return np.asarray(cv2.remap(rgb, *self._maps, cv2.INTER_LINEAR))

    def coarse(self, fine: Pixels) -> Pixels:
        return np.asarray(cv2.resize(fine, self.shape[::-1], interpolation=cv2.INTER_AREA))

    def raised(self, factor: float) -> Self:
        """The same plan, were the camera so many times as high."""
        plan = copy.copy(self)
        plan._camera_height_m *= factor
        return plan

    def magnification(self, height_m: float) -> float:
        return self._camera_height_m / (self._camera_height_m - height_m)

    def to_cells(self, points_m: Floats, height_m: float) -> Floats:
        """Where something at this height above these points of the floor appears."""
        scale = self._cells_a_metre * self.magnification(height_m)
        return np.asarray(self._nadir + (points_m - self._nadir_m) * scale)

    def to_floor(self, cells: Floats, height_m: float) -> Floats:
        scale = self._cells_a_metre * self.magnification(height_m)
        return np.asarray(self._nadir_m + (cells - self._nadir) / scale)

    def silhouette(self, corners_m: Floats, height_m: float) -> Pixels:
        """255 in the cells that an upright prism on these corners covers."""
        cells = np.r_[self.to_cells(corners_m, 0), self.to_cells(corners_m, height_m)]
        return filled(cells, self.shape)


def filled(points: Floats, shape: tuple[int, int]) -> Pixels:
    """255 inside the points' convex hull."""
    mask = np.zeros(shape, np.uint8)
    hull = cv2.convexHull((points * 2**_SHIFT_BITS).round().astype(np.int32))
    cv2.fillConvexPoly(mask, hull, (255,), cv2.LINE_8, _SHIFT_BITS)
    return mask
