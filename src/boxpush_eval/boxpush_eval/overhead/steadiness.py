"""Notices a camera that was knocked: the goal would no longer be where it is looked for."""

import math

import cv2
import numpy as np

from boxpush_core.errors import UserError
from boxpush_core.images import Pixels

_MOST_SHIFT_M = 0.015
_CHECK_S, _LASTING_S = 1.0, 2.0  # A tripod that sways comes back.
_CLEAR_MATCH = 0.1


class Steadiness:
    def __init__(self, plan_rgb: Pixels, cell_m: float) -> None:
        self._cell_m = cell_m
        self._window = cv2.createHanningWindow(plan_rgb.shape[1::-1], cv2.CV_32F) ** 0.25
        self._first = self._grey(plan_rgb)
        self._checked_s, self._moved_s = 0.0, math.inf

    def _grey(self, rgb: Pixels) -> cv2.typing.MatLike:
        return np.asarray(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY) * self._window)

    def check(self, time_s: float, plan_rgb: Pixels) -> None:
        if time_s - self._checked_s >= _CHECK_S:
            self._checked_s = time_s
            shift, match = cv2.phaseCorrelate(self._first, self._grey(plan_rgb))
            moved = match > _CLEAR_MATCH and math.hypot(*shift) * self._cell_m > _MOST_SHIFT_M
            self._moved_s = min(self._moved_s, time_s) if moved else math.inf
        if time_s - self._moved_s >= _LASTING_S:
            raise UserError(
                f"the camera moved at about {self._moved_s:.0f} s: fix it in place, and score "
                "only what came before or after."
            )
