"""What an operator judges where boxes drop into holes. Points and rays are in its robot's frame."""

import math

import numpy as np

from boxpush_core.arena import Arena, Flags, Floats
from boxpush_sim.operators.steering import in_arena_frame
from boxpush_sim.operators.view import View

_HELD_M = (0.15, 0.055)  # A box nearer than this, ahead and aside, is between the fingers.


def held_boxes(view: View) -> Flags:
    return np.asarray((view.boxes_m[:, 0] > 0) & (np.abs(view.boxes_m) < _HELD_M).all(axis=1))


def reachable(arena: Arena, view: View) -> Flags:
    """Which boxes it can drive straight to, without passing along a hole's edge."""
    distances_m = np.hypot(*view.boxes_m.T)
    rays = view.boxes_m / distances_m[:, None]
    before_hole = to_holes(arena, view.pose, rays, 0.16) > distances_m - 0.2
    leads_away = (gaps_to_holes(arena, view.pose, 0.16 * rays) > 0.15) | (distances_m < 0.35)
    return np.asarray(before_hole & leads_away)


def gaps_to_holes(arena: Arena, pose: Floats, points_m: Floats) -> Floats:
    points_m = pose[:2] + in_arena_frame(pose, points_m)
    gaps_m = [
        (np.abs(points_m - goal.centre_m) - np.divide(goal.hole.size_m, 2)).max(axis=1)
        for goal in arena.goals
        if goal.hole
    ]
    return np.asarray(np.min(gaps_m, axis=0))


def to_holes(arena: Arena, pose: Floats, rays: Floats, clearance_m: float) -> Floats:
    """How far it can go along each ray before it comes within `clearance_m` of a hole."""
    rays = in_arena_frame(pose, rays)
    free_m = np.full(len(rays), math.inf)
    for goal in arena.goals:
        if goal.hole is None:
            continue
        centre_m, half_m = goal.centre_m - pose[:2], np.divide(goal.hole.size_m, 2)
        # Once that near, only the rays that lead nearer still are closed.
        margin_m = min(clearance_m, (np.abs(centre_m) - half_m).max() - 1e-3)
        sides_m = np.sign(rays) * (half_m + margin_m)
        enter_m = ((centre_m - sides_m) / rays).max(axis=1)
        leave_m = ((centre_m + sides_m) / rays).min(axis=1)
        np.minimum(free_m, enter_m, out=free_m, where=(enter_m < leave_m) & (enter_m > 0))
    return free_m
