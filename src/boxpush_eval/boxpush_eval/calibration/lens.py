"""Where a point of the arena appears in a robot's picture."""

from typing import NamedTuple

import numpy as np

from boxpush_core.arena import Flags, Floats

# A camera is one vector, for fitting. Angles are radians: tilt is downwards, and roll lowers
# the camera's right side. BEND is negative for a barrel. ZOOM, WALLS and TOWERS are logarithms
# of ratios to the files: few labs build walls and towers of just the height that those state.
X, Y, YAW, TILT, ROLL, HEIGHT, ZOOM, WALLS, TOWERS, BEND = range(10)
EYE = [X, Y, HEIGHT]


def _axes(cameras: Floats) -> Floats:
    """Each camera's right, down and forwards, as rows."""
    yaw, tilt, roll = (cameras[..., angle, None] for angle in (YAW, TILT, ROLL))
    ahead = np.concatenate([np.cos(yaw), np.sin(yaw), 0 * yaw], axis=-1)
    right = np.concatenate([np.sin(yaw), -np.cos(yaw), 0 * yaw], axis=-1)
    up = np.array([0, 0, 1])
    down = -np.sin(tilt) * ahead - np.cos(tilt) * up
    rows = [
        np.cos(roll) * right + np.sin(roll) * down,
        np.cos(roll) * down - np.sin(roll) * right,
        np.cos(tilt) * ahead - np.sin(tilt) * up,
    ]
    return np.stack(rows, axis=-2)


class Lens(NamedTuple):
    """A pinhole with square pixels and the one-parameter division model of distortion."""

    tangent: float  # Of half the field of view across, as the description states it.
    size_px: tuple[int, int]

    def project(self, cameras: Floats, points_m: Floats) -> Floats:
        """(Cameras x) points x pixel."""
        local = (points_m - cameras[..., None, EYE]) @ _axes(cameras).swapaxes(-1, -2)
        ideal = local[..., :2] / np.maximum(local[..., 2:], 1e-3)
        squares = np.square(ideal).sum(axis=-1, keepdims=True) / self.tangent**2
        root = np.sqrt(np.maximum(1 - 4 * cameras[..., BEND, None, None] * squares, 0))
        return np.asarray(self._centre + self._focal_px(cameras) * 2 * ideal / (1 + root))

    def rays(self, camera: Floats, pixels: Floats) -> Floats:
        bent = (pixels - self._centre) / self._focal_px(camera)
        squares = np.square(bent).sum(axis=-1, keepdims=True) / self.tangent**2
        ideal = bent / (1 + camera[BEND] * squares)
        return np.asarray(np.insert(ideal, 2, 1, axis=-1) @ _axes(camera))

    def shows(self, pixels: Floats, margin_px: float) -> Flags:
        return np.asarray((np.abs(pixels - self._centre) < self._centre - margin_px).all(axis=-1))

    @property
    def _centre(self) -> Floats:
        return np.asarray(np.subtract(self.size_px, 1) / 2)

    def _focal_px(self, cameras: Floats) -> Floats:
        return np.asarray(
            np.exp(cameras[..., ZOOM, None, None]) * self.size_px[0] / 2 / self.tangent
        )
