"""Where the bare floor shows. Only there is a box surely absent: elsewhere it may be hidden."""

import cv2
import numpy as np

from boxpush_core.images import Pixels

_LOGARITHM = np.log(np.arange(256, dtype=np.float32) + 14)
_TO_BRIGHTNESS_AND_TINT = np.array([[1 / 3, 1 / 3, 1 / 3], [1, -1, 0], [0, -1, 1]], np.float32)
_TOLERANCE = np.array([0.55, 0.2, 0.2])  # A shadow darkens the floor, but keeps its tint.
_FOLLOWING_S, _FORGETTING_S = 3.0, 60.0
_CLUTTER_M = 0.4


class Floor:
    """Learns the floor's look from the first frame, and follows the light from then on."""

    def __init__(self, rgb: Pixels, cell_m: float) -> None:
        tidied = cv2.medianBlur(rgb, 2 * round(_CLUTTER_M / cell_m / 2) + 1)
        self._look = self._described(np.asarray(tidied))

    @staticmethod
    def _described(rgb: Pixels) -> "np.ndarray[tuple[int, ...], np.dtype[np.float32]]":
        return np.asarray(cv2.transform(cv2.LUT(rgb, _LOGARITHM), _TO_BRIGHTNESS_AND_TINT))

    def bare(self, rgb: Pixels, elapsed_s: float) -> Pixels:
        look = self._described(rgb)
        change = look - self._look
        overall = np.median(change[::12, ::12], axis=(0, 1))  # Exposure and white balance.
        bare = cv2.inRange(change, overall - _TOLERANCE, overall + _TOLERANCE)
        cv2.accumulateWeighted(look, self._look, min(elapsed_s / _FOLLOWING_S, 0.2), bare)
        cv2.accumulateWeighted(look, self._look, min(elapsed_s / _FORGETTING_S, 0.2))
        # Specks that happen to match, such as a marker's black on a carpet, are no floor.
        return np.asarray(cv2.morphologyEx(bare, cv2.MORPH_OPEN, np.ones((3, 3), np.uint8)))
