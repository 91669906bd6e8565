"""What hides the floor in one frame: robots, people, anything."""

import functools

import cv2
import numpy as np

from boxpush_core.arena import Floats, Goal
from boxpush_core.images import Pixels
from boxpush_eval.overhead.geometry.floor_plan import FloorPlan

_LARGE_M = 0.2  # Wider than a robot.
_NEAR_M = 0.08
_BARE_CELLS = 8
_BOX_MIDDLE_M = 0.05


class Cover:
    def __init__(self, plan: FloorPlan, bare: Pixels, cards: Pixels, unseeable: Pixels) -> None:
        self._plan, self.bare = plan, bare
        # A marker's card may hide any part of a box. Most of a robot is too low to hide its top.
        self.clutter = np.asarray(~(bare | cards | unseeable), np.uint8)

    @functools.cached_property
    def _large(self) -> Pixels:
        """People and the like. Their markers tell a crowd of robots from those."""
        side = round(_LARGE_M / self._plan.cell_m) | 1
        return np.asarray(
            cv2.morphologyEx(self.clutter, cv2.MORPH_OPEN, np.ones((side, side))), "u1"
        )

    @functools.cached_property
    def _patches(self) -> Pixels:
        return np.asarray(cv2.connectedComponents(self._large)[1])

    def _around(self, centre_m: Floats, reach_m: float | Floats) -> tuple[slice, slice]:
        middle, reach = self._plan.to_cells(centre_m, _BOX_MIDDLE_M), reach_m / self._plan.cell_m
        (left, top), (right, bottom) = np.maximum([middle - reach, middle + reach + 1], 0).astype(
            int
        )
        return np.s_[top:bottom, left:right]

    def is_bare(self, centre_m: Floats) -> bool:
        return bool(self.bare[self._around(centre_m, _NEAR_M / 4)].sum() > 255 * _BARE_CELLS)

    def could_hide(self, centre_m: Floats, reach_m: float) -> bool:
        return bool(self._large[self._around(centre_m, reach_m)].any())

    def joins(self, centre_m: Floats, goal: Goal) -> bool:
        """Whether a box could get from here to the goal unseen."""
        here = self._patches[self._around(centre_m, _LARGE_M)]
        goal_m = np.array(goal.centre_m), np.divide(goal.size_m, 2) + _NEAR_M
        return bool(np.isin(self._patches[self._around(*goal_m)], np.unique(here[here > 0])).any())
