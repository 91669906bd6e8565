"""Where a point of the arena appears in the overhead camera's picture."""

from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np
from numpy.typing import ArrayLike

from boxpush_core.arena import Floats

ROTATION, TRANSLATION, LOG_FOCAL, BEND, CENTRE = slice(0, 3), slice(3, 6), 6, 7, slice(8, 10)
DISTANCE = 5  # The part of the translation that runs along the line of sight.


def at_height(points_m: ArrayLike, height_m: float) -> Floats:
    return np.insert(np.asarray(points_m, float), 2, height_m, axis=-1)


@dataclass(frozen=True)
class CameraModel:
    """A pinhole with the one-parameter division model of lens distortion."""

    values: Floats  # One vector, for fitting. The names above index it.
    radius_px: float  # At this distance from the centre, BEND is the relative distortion.

    @classmethod
    def through(
        cls, points_m: Floats, pixels: Floats, centre: Floats, focal_px: float, bend: float
    ) -> Self:
        """The camera with this lens that best puts the points at the pixels."""
        offsets = pixels - centre
        squares = (offsets**2).sum(axis=1, keepdims=True)
        rays = offsets / (1 + bend * squares / squares.max()) / focal_px
        _, rotation, translation = cv2.solvePnP(
            points_m, rays, np.eye(3), np.zeros(4), flags=cv2.SOLVEPNP_SQPNP
        )
        values = np.r_[rotation.ravel(), translation.ravel(), np.log(focal_px), bend, centre]
        return cls(values, float(np.sqrt(squares.max())))

    @property
    def focal_px(self) -> float:
        return float(np.exp(self.values[LOG_FOCAL]))

    @property
    def position_m(self) -> Floats:
        return np.asarray(-self.values[TRANSLATION] @ cv2.Rodrigues(self.values[ROTATION])[0])

    def project(self, points_m: Floats) -> Floats:
        local = points_m @ cv2.Rodrigues(self.values[ROTATION])[0].T + self.values[TRANSLATION]
        ideal = self.focal_px * local[..., :2] / np.maximum(local[..., 2:], 1e-3)
        squares = (ideal**2).sum(axis=-1, keepdims=True) / self.radius_px**2
        root = np.sqrt(np.maximum(1 - 4 * self.values[BEND] * squares, 0))
        return np.asarray(self.values[CENTRE] + 2 * ideal / (1 + root))
