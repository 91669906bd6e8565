"""How far a view slides sideways from picture to picture, which shows when the robot turned."""

from array import array

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from boxpush_core.images import Pixels
from boxpush_core.labels.fates import Labels, Times

_FEWEST_FRAMES = 40  # Fewer may agree with the commands by chance.


class Panning:
    def __init__(self) -> None:
        self._shifts = array("f")
        self._edges: Times = np.zeros(0)

    def add(self, pixels: Pixels | None) -> None:
        shift, edges = 0.0, np.zeros(0)
        if pixels is not None:
            # The upper half, since a pushed box turns with the robot.
            edges = np.diff(pixels[: len(pixels) // 2 + 1, :, 1].mean(axis=0))
            if len(edges) == len(self._edges) > 3:
                reach = len(edges) // 3
                matches = sliding_window_view(np.pad(edges, reach), len(edges)) @ self._edges
                shift = float(matches.argmax() - reach) if matches.any() else 0.0
        self._shifts.append(shift)
        self._edges = edges

    def fit(self, labels: Labels) -> float:
        """From 0 to 1: how closely the view follows the turns. It may be upside down."""
        # Motors lag, so a picture shows the two commands before it.
        known = labels.is_driven[:-2] & labels.is_driven[1:-1]
        turns = (labels.actions[:-2, 1].astype(float) + labels.actions[1:-1, 1])[known]
        shifts = np.array(self._shifts)[2:][known]
        if len(turns) < _FEWEST_FRAMES or not np.ptp(turns) or not np.ptp(shifts):
            return 0.0
        # A match that is far off must not outweigh the rest.
        low, high = np.quantile(shifts, (0.1, 0.9))
        shifts = np.clip(shifts, low - 1, high + 1)
        return abs(float(np.corrcoef(turns, shifts)[0, 1]))
