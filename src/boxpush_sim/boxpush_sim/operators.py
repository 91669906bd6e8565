"""The scripted operator's way of driving.

It keeps no memory and no plan: a policy that sees one second of frames could copy neither.
When in doubt it turns right, so that its demonstrations never average out to no turn at all.
"""

import math

import numpy as np

from boxpush_core.arena import Arena, Floats
from boxpush_core.command import Command, Limits
from boxpush_sim.perception import View

_LIMITS = Limits()
_STEERING_PER_S = 2.5

# The headings that it chooses from: those that the camera covers.
_HEADINGS = np.radians(np.arange(-50, 51, 2.5))
_AHEAD = len(_HEADINGS) // 2
_RAYS = np.column_stack([np.cos(_HEADINGS), np.sin(_HEADINGS)])

_HELD_M = (0.15, 0.055)  # A box nearer than this, ahead and aside, is between the fingers.
_BOX_AHEAD_M = 0.105  # Where a pushed box's centre is.
_CLAIMED_M = 0.22  # A box this near to another robot is left to it.
_ROBOT_CLEARANCE_M = 0.22
_WALL_CLEARANCE_M = 0.13
_HOLE_CLEARANCE_M = 0.07
_LOOK_AHEAD_M = 0.45
_YIELD_M = 0.04
_TOUCH=0.02
_PUSH=0.1
_REV=-0.05

_SEEK_TOWER = Command(0.11, -2.0)
_SEEK_BOX = Command(0.12, -1.5)
_BACK_AWAY = Command(-0.12, -2.0)


def operate(arena: Arena, view: View) -> Command:
    held = (view.boxes_m[:, 0] > 0) & (np.abs(view.boxes_m) < _HELD_M).all(axis=1)
    if held.any():
        return _deliver(arena, view, view.towers_m[view.box_goals[held.argmax()]])
    return _fetch(arena, view)


def _deliver(arena: Arena, view: View, towers_m: Floats) -> Command:
    """Push the box at the tower until it drops."""
    free_m = _past_robots(view.robots_m, _RAYS, _ROBOT_CLEARANCE_M)
    if not len(towers_m):
        return _blend(_BACK_AWAY, _SEEK_TOWER, free_m[_AHEAD] / _YIELD_M)
    tower_m = towers_m[np.hypot(*towers_m.T).argmin()]
    to_hole_m = _to_holes(arena, view.pose, _RAYS, 0.0)
    # What stands beyond the hole's edge is not in the way.
    free_m[free_m > to_hole_m - 0.08] = math.inf
    command = _steer(math.atan2(tower_m[1], tower_m[0]), free_m, _LOOK_AHEAD_M)
    # Slowly over the last stretch, so that it can stop after the box has gone.
    careful = 0.1 + 1.0 * max(0.0, to_hole_m[_AHEAD] - _BOX_AHEAD_M - 0.02)
    # A box stays between the fingers in a turn only while it is pushed.
    if command.linear >= 0:
        command = Command(max(command.linear, min(_PUSH, 1.5 * free_m[_AHEAD])), command.angular)
    return Command(min(command.linear, careful), command.angular)


def _fetch(arena: Arena, view: View) -> Command:
    """Drive into the handiest box."""
    to_hole_m = _to_holes(arena, view.pose, _RAYS, _HOLE_CLEARANCE_M)
    free_m = np.minimum(to_hole_m, _past_robots(view.robots_m, _RAYS, _ROBOT_CLEARANCE_M))
    box_m = _choose_box(arena, view)
    if box_m is None or (to_hole_m[_AHEAD] < 0.1 and box_m[0] > 0.25):
        room_m = min(free_m[_AHEAD], _to_walls(arena, view.pose)[_AHEAD])
        return _blend(_BACK_AWAY, _SEEK_BOX, (room_m - 0.05) / 0.2)
    reach_m = float(np.clip(math.hypot(*box_m) - _BOX_AHEAD_M, 0.05, _LOOK_AHEAD_M))
    return _steer(math.atan2(box_m[1], box_m[0]), free_m, reach_m)


def _choose_box(arena: Arena, view: View) -> Floats | None:
    distances_m = np.hypot(*view.boxes_m.T)
    bearings = np.arctan2(view.boxes_m[:, 1], view.boxes_m[:, 0])
    to_others_m = np.linalg.norm(view.boxes_m[:, None] - view.robots_m, axis=2)
    claimed = to_others_m.min(axis=1, initial=math.inf) < np.minimum(_CLAIMED_M, distances_m + 0.03)
    to_hole_m = _to_holes(arena, view.pose, view.boxes_m / distances_m[:, None], 0.03)
    open_to_it = ~claimed & (to_hole_m > distances_m - 0.08)
    if not open_to_it.any():
        return None
    # Favouring what lies ahead keeps it from changing its mind.
    costs = np.where(open_to_it, distances_m * (1 + 0.8 * np.abs(bearings)), math.inf)
    return np.asarray(view.boxes_m[costs.argmin()])


def _steer(bearing: float, free_m: Floats, reach_m: float) -> Command:
    """Towards the open heading nearest to `bearing`. `free_m` is the room along each heading."""
    blocked = np.clip(1 - free_m / reach_m, 0, 1)
    heading = bearing
    if blocked.any() and abs(bearing) < math.radians(65):
        best = np.argmin(np.abs(_HEADINGS - bearing) + 0.15 * _HEADINGS + 3 * blocked)
        if free_m[best] < min(_TOUCH, reach_m):
            return Command(_REV, -_LIMITS.angular)
        heading = float(_HEADINGS[best])
    # Turn before driving, the more so the nearer the aim or an obstacle is.
    aligned = 1 - max(0.0, abs(heading) - 0.15) / (0.5 + reach_m)
    speed = min(_LIMITS.linear * max(0.0, aligned), 1.5 * float(free_m[_AHEAD]))
    return _LIMITS.clamp(Command(speed, _STEERING_PER_S * heading))


def _blend(start: Command, end: Command, share: float) -> Command:
    share = min(max(float(share), 0.0), 1.0)
    return Command(*(a + share * (b - a) for a, b in zip(start, end, strict=True)))


def _past_robots(robots_m: Floats, rays: Floats, clearance_m: float) -> Floats:
    """How far it can go along each ray before it comes too near to another robot."""
    along_m = rays @ robots_m.T
    inside_m2 = clearance_m**2 - ((robots_m**2).sum(axis=1) - along_m**2)
    entry_m = np.maximum(along_m - np.sqrt(np.abs(inside_m2)), 0)
    return np.asarray(entry_m.min(axis=1, where=(inside_m2 > 0) & (along_m > 0), initial=math.inf))


def _in_arena_frame(pose: Floats, rays: Floats) -> Floats:
    cos, sin = math.cos(pose[2]), math.sin(pose[2])
    # None lies exactly along an axis, so that all can be divided by.
    return np.asarray(rays @ np.array([[cos, sin], [-sin, cos]]) + 1e-12)


def _to_walls(arena: Arena, pose: Floats) -> Floats:
    rays = _in_arena_frame(pose, _RAYS)
    walls_m = np.sign(rays) * (np.divide(arena.size_m, 2) - _WALL_CLEARANCE_M)
    return np.asarray(np.maximum(((walls_m - pose[:2]) / rays).min(axis=1), 0))


def _to_holes(arena: Arena, pose: Floats, rays: Floats, clearance_m: float) -> Floats:
    """How far it can go along each ray before it comes too near to a hole."""
    rays = _in_arena_frame(pose, rays)
    free_m = np.full(len(rays), math.inf)
    for goal in arena.goals:
        centre_m, half_m = goal.centre_m - pose[:2], np.divide(goal.hole.size_m, 2)
        # Once too near, only the rays that lead nearer still are closed.
        margin_m = min(clearance_m, (np.abs(centre_m) - half_m).max() - 1e-3)
        sides_m = np.sign(rays) * (half_m + margin_m)
        enter_m = ((centre_m - sides_m) / rays).max(axis=1)
        leave_m = ((centre_m + sides_m) / rays).min(axis=1)
        np.minimum(free_m, enter_m, out=free_m, where=(enter_m < leave_m) & (enter_m > 0))
    return free_m
