"""Random changes of light, colour, focus and camera pose. No mirror: operators turn one way."""

import cv2
import numpy as np

from boxpush_core.images import Pixels
from boxpush_training.recipe import AugmentationSettings

LUMA = np.array([0.299, 0.587, 0.114])
VIVID = 0.4  # saturation
FLOOR_SPREAD = 12  # grey levels


def augment(frames: Pixels, settings: AugmentationSettings, random: np.random.Generator) -> None:
    """Changes consecutive frames [count, height, width, 3] in place, all in the same way."""
    stacked = frames.reshape(-1, *frames.shape[2:])
    if settings.floor and random.random() < 0.5:
        _recolour_floor(frames, stacked, settings.floor, random)
    _move_camera(frames, settings, random)
    if settings.blur_px and random.random() < 0.25:
        sigma_px = settings.blur_px * random.uniform(0.4, 1)
        for frame in frames:
            cv2.GaussianBlur(frame, (0, 0), sigma_px, frame)
    _relight(stacked, settings, random)


def _recolour_floor(
    frames: Pixels, stacked: Pixels, change: float, random: np.random.Generator
) -> None:
    """The floor is taken to be the usual colour of the lower half, unless that is a vivid one."""
    floor = np.median(frames[::2, frames.shape[1] // 2 :: 6, ::8].reshape(-1, 3), axis=0)
    if np.ptp(floor) < VIVID * floor.max():
        mask = cv2.inRange(stacked, floor - FLOOR_SPREAD, floor + FLOOR_SPREAD)
        gains = (1 + change) ** random.uniform(-1, 1, 3)
        cv2.copyTo(cv2.transform(stacked, np.diag(gains)), mask, stacked)


def _move_camera(
    frames: Pixels, settings: AugmentationSettings, random: np.random.Generator
) -> None:
    if not (settings.shift_x or settings.shift_y or settings.roll_deg):
        return
    height, width = frames.shape[1:3]
    right, down, roll = random.triangular(-1, 0, 1, 3)
    move = cv2.getRotationMatrix2D((width / 2, height / 2), roll * settings.roll_deg, 1)
    move[0, 2] += right * settings.shift_x * width
    move[1, 2] += down * settings.shift_y * height
    for frame in frames:
        frame[:] = cv2.warpAffine(
            frame, move, (width, height), flags=cv2.INTER_NEAREST, borderMode=cv2.BORDER_REPLICATE
        )


def _relight(image: Pixels, settings: AugmentationSettings, random: np.random.Generator) -> None:
    """No change here turns a hue far: red, orange and yellow mean different things."""
    brightness, gamma, saturation, *tint = random.uniform(-1, 1, 6)
    grey = np.tile(LUMA, (3, 1))
    colours = grey + (1 + saturation * settings.saturation) * (np.eye(3) - grey)
    gains = (1 + settings.brightness) ** brightness * (1 + settings.tint * np.array(tint))
    cv2.transform(image, gains[:, None] * colours, image)
    curve = 255 * np.linspace(0, 1, 256) ** ((1 + settings.gamma) ** gamma)
    cv2.LUT(image, curve.round().astype(np.uint8), image)
