"""A real camera's faults: its mounting, lens, shutter, sensor and JPEG."""

import math

import cv2
import numpy as np
import simplejpeg

from boxpush_core.arena import Floats
from boxpush_core.description import CameraMount
from boxpush_core.images import Pixels
from boxpush_sim.labs.lab import Optics
from boxpush_sim.labs.scenery import Scenery
from boxpush_sim.labs.shapes import about

WIDTH, HEIGHT = 384, 216  # As the robot's camera is set up.

_DRAWN_WIDTH = 256  # Drawing takes most of the time, and a policy sees far fewer pixels still.
_SPARE_NOISE = 64
_LUMA = np.array([0.299, 0.587, 0.114])


class Cameras:
    """Those of a whole fleet."""

    def __init__(
        self, mount: CameraMount, optics: Optics, robots: int, rng: np.random.Generator
    ) -> None:
        self._optics = optics
        self._lens_m = np.array([0, 0, mount.height_m + optics.height_error_m])
        errors_deg = rng.uniform(-optics.scatter_deg, optics.scatter_deg, (robots, 3))
        errors_deg += optics.roll_error_deg, optics.tilt_error_deg, 0
        self.tilt_errors_deg = errors_deg[:, 1]
        self._mountings = [
            about(2, yaw) @ about(1, tilt) @ about(0, roll)
            for roll, tilt, yaw in np.radians(errors_deg + np.array([0, mount.tilt_deg, 0]))
        ]

        # Each pixel's place from the centre, in half widths, and the tangents of its ray.
        pixels = np.dstack(np.meshgrid(np.arange(WIDTH), np.arange(HEIGHT)))
        places = (pixels - (np.array([WIDTH, HEIGHT]) - 1) / 2) / (WIDTH / 2)
        squared = np.square(places).sum(axis=2, keepdims=True)
        self._across = math.radians(mount.field_of_view_deg[0] + optics.view_error_deg)
        bend = (1 + optics.barrel * squared) / (1 + optics.barrel)
        tangents = places * bend * math.tan(self._across / 2)
        self._focal_px = (_DRAWN_WIDTH - 1) / 2 / tangents[..., 0].max()
        self._drawn = _DRAWN_WIDTH, math.ceil(2 * self._focal_px * tangents[..., 1].max()) + 1
        sources = tangents * self._focal_px + np.subtract(self._drawn, 1) / 2
        self._sources = sources.astype(np.float32)

        shading = 255 * (1 - optics.vignette * squared / squared.max())
        self._vignette = shading.repeat(3, axis=2).astype(np.uint8)
        self._colours = optics.saturation * np.eye(3) + (1 - optics.saturation) * _LUMA
        noise = rng.normal(0, optics.noise, (HEIGHT + _SPARE_NOISE, WIDTH + _SPARE_NOISE, 3))
        self._noise = noise.round().astype(np.int16)

    def frame(
        self,
        scenery: Scenery,
        robot: int,
        placement: tuple[Floats, Floats],
        turn_rate: float,
        rng: np.random.Generator,
    ) -> Pixels:
        optics, (position_m, rotation) = self._optics, placement
        eye_m, looking = position_m + rotation @ self._lens_m, rotation @ self._mountings[robot]
        image: cv2.typing.MatLike = scenery.draw(eye_m, looking, self._focal_px, self._drawn)
        image = cv2.remap(
            cv2.transform(image, self._colours), self._sources, None, cv2.INTER_LINEAR
        )
        # A smear of some length spreads a point as a Gaussian of 0.29 times that length does.
        smear_px = 0.29 * abs(turn_rate) * optics.exposure_s * WIDTH / self._across
        across_px = math.hypot(optics.blur_px, smear_px)
        image = cv2.GaussianBlur(image, (0, 0), sigmaX=across_px, sigmaY=optics.blur_px)
        image = cv2.multiply(image, self._vignette, scale=1 / 255)
        row, column = rng.integers(_SPARE_NOISE, size=2)
        image = cv2.add(image, self._noise[row:, column:][:HEIGHT, :WIDTH], dtype=cv2.CV_8U)
        jpeg = simplejpeg.encode_jpeg(image, optics.jpeg_quality, colorsubsampling="420")
        return np.asarray(simplejpeg.decode_jpeg(jpeg))
