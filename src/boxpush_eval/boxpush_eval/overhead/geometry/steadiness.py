"""Notices a camera that was knocked: the goal would no longer be where it is looked for."""

import math

import cv2
import numpy as np

from boxpush_core.errors import UserError
from boxpush_core.images import Pixels

_WIDTH = 320
_MOST_SHIFT = 0.9  # Pixels at that width: about 2 cm of the larger arena.
_CHECK_S, _LASTING_S = 1.0, 2.0  # A tripod that sways comes back.
_CHANGED = 25  # Grey levels.


def _small(rgb: Pixels) -> cv2.typing.MatLike:
    size = _WIDTH, _WIDTH * rgb.shape[0] // rgb.shape[1]
    grey = cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY)
    return cv2.resize(grey, size, interpolation=cv2.INTER_AREA).astype(np.float32)


class Steadiness:
    def __init__(self, rgb: Pixels) -> None:
        self._first = _small(rgb)
        self._checked_s, self._moved_s = 0.0, math.inf

    def check(self, time_s: float, rgb: Pixels) -> None:
        if time_s - self._checked_s >= _CHECK_S:
            self._checked_s = time_s
            moved = self._has_moved(_small(rgb))
            self._moved_s = min(self._moved_s, time_s) if moved else math.inf
        if time_s - self._moved_s >= _LASTING_S:
            raise UserError(
                f"the camera moved at about {self._moved_s:.0f} s: fix it in place, and score "
                "only what came before or after."
            )

    def _has_moved(self, now: cv2.typing.MatLike) -> bool:
        (x, y), _ = cv2.phaseCorrelate(self._first, now)
        if math.hypot(x, y) < _MOST_SHIFT:
            return False
        # Robots that move alike suggest a shift too. A true one makes far more pixels agree.
        shift = np.array([[1, 0, x], [0, 1, y]])
        shifted = cv2.warpAffine(
            self._first, shift, now.shape[::-1], now.copy(), 1, cv2.BORDER_TRANSPARENT
        )
        agreed, agree = (cv2.absdiff(each, now) < _CHANGED for each in (self._first, shifted))
        return bool(np.sum(agree > agreed) > 2 * np.sum(agreed > agree))
