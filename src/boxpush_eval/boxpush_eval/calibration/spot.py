"""Where a robot stands to be measured: facing the first goal's tower, with room behind it."""

import math
from typing import NamedTuple

import numpy as np

from boxpush_core.arena import Arena
from boxpush_core.errors import UserError
from boxpush_eval.calibration import DRIVE_M

# How far from the spot a robot may be. The lane behind it is kept free for all of that.
MAX_OFF_M, MAX_OFF_DEG = 0.12, 15.0
# From the goal's edge. A carpet's edge must stay in view, and a low block must not look tiny.
_BEFORE_CARPET_M, _BEFORE_BLOCK_M = 0.35, 0.2
_LANE_MARGIN_M = MAX_OFF_M + 0.15  # With half a robot.
_DIRECTIONS = [(0, -1), (1, 0), (0, 1), (-1, 0), (1, -1), (1, 1), (-1, 1), (-1, -1)]


class Spot(NamedTuple):
    x_m: float
    y_m: float
    yaw: float


def find_spot(arena: Arena) -> Spot:
    goal = arena.goals[0]
    before_m = _BEFORE_CARPET_M if goal.colour else _BEFORE_BLOCK_M
    directions = np.array(_DIRECTIONS) / np.linalg.norm(_DIRECTIONS, axis=1, keepdims=True)
    for away in sorted(directions, key=lambda away: round(away @ goal.tower_m, 6)):
        line_m = goal.tower_m + np.arange(0, max(arena.size_m), 0.01)[:, None] * away
        start_m = line_m[np.argmin(goal.covers(line_m, before_m - 1e-6))].round(2)
        lane_m = np.linspace(start_m, start_m + DRIVE_M * away, 10)
        walled = (np.abs(lane_m) + _LANE_MARGIN_M > np.divide(arena.size_m, 2)).any()
        blocked = any(
            (it.over_hole(lane_m, _LANE_MARGIN_M) | it.in_tower(lane_m, _LANE_MARGIN_M)).any()
            for it in arena.goals
        )
        if not walled and not blocked:
            x_m, y_m = start_m.tolist()
            return Spot(x_m, y_m, math.atan2(-away[1], -away[0]))
    raise UserError(
        f"this arena has no room to back {DRIVE_M:g} m away from its first goal: "
        "list a goal with more room first."
    )


def describe_spot(arena: Arena) -> str:
    spot, goal = find_spot(arena), arena.goals[0]
    from_walls_m = np.divide(arena.size_m, 2) - np.abs(spot[:2])
    side, end = "right" if spot.x_m > 0 else "left", "top" if spot.y_m > 0 else "bottom"
    return (
        f"The spot is {math.dist(spot[:2], goal.tower_m):.2f} m from the middle of the tower at "
        f"({goal.tower_m[0]:g}, {goal.tower_m[1]:g}): on the arena's drawing, "
        f"{from_walls_m[0]:.2f} m from the {side} wall and {from_walls_m[1]:.2f} m from the {end} "
        "one. Stand the robot with its axle over it, facing that tower."
    )
