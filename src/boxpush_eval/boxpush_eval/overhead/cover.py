"""What hides the floor in one frame: robots, people, anything."""

import functools

import cv2
import numpy as np

from boxpush_core.arena import Floats, Goal
from boxpush_core.images import Pixels
from boxpush_eval.overhead.plan import Plan

_LARGE_M = 0.25  # Wider than a robot.
_NEAR_M = 0.08
_BOX_MIDDLE_M = 0.05


class Cover:
    """Asked only about missing boxes, so nothing is worked out before it is needed."""

    def __init__(self, plan: Plan, bare: Pixels, unseeable: Pixels) -> None:
        self._plan, self._bare, self._unseeable = plan, bare, unseeable

    @functools.cached_property
    def _covered(self) -> Pixels:
        return ~(self._bare | self._unseeable)

    @functools.cached_property
    def _patches(self) -> Pixels:
        return np.asarray(cv2.connectedComponents(self._covered)[1])

    @functools.cached_property
    def _large(self) -> Pixels:
        side = round(_LARGE_M / self._plan.cell_m) | 1
        return np.asarray(cv2.morphologyEx(self._covered, cv2.MORPH_OPEN, np.ones((side, side))))

    def _around(self, centre_m: Floats, reach_m: float | Floats) -> tuple[slice, slice]:
        middle, reach = self._plan.to_cells(centre_m, _BOX_MIDDLE_M), reach_m / self._plan.cell_m
        (left, top), (right, bottom) = np.maximum([middle - reach, middle + reach + 1], 0).astype(
            int
        )
        return np.s_[top:bottom, left:right]

    def is_bare(self, centre_m: Floats) -> bool:
        return bool(self._bare[self._around(centre_m, _NEAR_M / 4)].any())

    def could_hide(self, centre_m: Floats, reach_m: float) -> bool:
        return bool(self._large[self._around(centre_m, reach_m)].any())

    def joins(self, centre_m: Floats, goal: Goal) -> bool:
        """Whether a box could get from here to the goal unseen."""
        here = self._patches[self._around(centre_m, _NEAR_M)]
        there = self._patches[self._around(np.array(goal.centre_m), np.divide(goal.size_m, 2))]
        return bool(
            goal.covers(centre_m, _NEAR_M) or np.isin(there, np.unique(here[here > 0])).any()
        )
