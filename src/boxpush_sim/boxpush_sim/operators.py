"""The scripted operator's way of driving.

It keeps no memory and no plan: a policy that sees one second of frames could copy neither.
Its rules fade into each other, and when in doubt it turns right, so that similar frames never
carry opposite commands that a policy would average to a standstill.
"""

import math

import numpy as np

from boxpush_core.arena import Arena, Floats
from boxpush_core.command import Command, Limits
from boxpush_sim.perception import View

_LIMITS = Limits()
_STEERING_PER_S = 2.5
_STRAIGHT = np.array([[1.0, 0.0]])

_HELD_M = (0.15, 0.055)  # A box nearer than this, ahead and aside, is between the fingers.
_CLAIMED_M = 0.35  # A box this near to another robot is left to it.

# Each pair is (no reaction, full reaction).
_ROBOT_AHEAD_M = (0.6, 0.35)
_ROBOT_ASIDE_M = (0.24, 0.13)
_BRAKE_M = (0.36, 0.24)
_BRAKE_ASIDE_M = (0.19, 0.13)
_HOLE_ASIDE_M = (0.19, 0.11)
_HOLE_AHEAD_M = (0.1, 0.02)
_WALL_AHEAD_M = (0.4, 0.15)
_HOLE_BEHIND_M = (0.25, 0.1)
_TOWER_PASSED = (-0.35, -0.65)  # Its bearing, in radians.

# A box stays between the fingers in a turn only while it is pushed.
_SEEK_TOWER = Command(0.11, -2.0)
_SEEK_BOX = Command(0.12, -1.6)
_MOVE_ON = Command(0.22, -0.6)
_BACK_AWAY = Command(-0.12, -2.0)


def operate(arena: Arena, view: View) -> Command:
    held = (view.boxes_m[:, 0] > 0) & (np.abs(view.boxes_m) < _HELD_M).all(axis=1)
    if held.any():
        command = _deliver(arena, view, view.towers_m[view.box_goals[held.argmax()]])
    else:
        command = _fetch(arena, view)
    if command.linear >= 0:
        return command
    # The carpet's outer edge in view tells it that the hole is at its back.
    at_back = _ramp(_to_holes(arena, view.pose, -_STRAIGHT, 0.06)[0], _HOLE_BEHIND_M)
    return Command((1 - at_back) * command.linear, command.angular)


def _deliver(arena: Arena, view: View, towers_m: Floats) -> Command:
    """Pushes the box at the tower until it drops."""
    command = _SEEK_TOWER
    if len(towers_m):
        command = _towards(towers_m[np.hypot(*towers_m.T).argmin()], _SEEK_TOWER.linear)
    to_hole_m = _to_holes(arena, view.pose, _STRAIGHT, 0.0)[0]
    return _slow_at_edge(_round_robots(command, view.robots_m, max(to_hole_m, 0.25)), to_hole_m)


def _fetch(arena: Arena, view: View) -> Command:
    """Drives into the handiest box, or circles until it sees one."""
    box_m = _choose_box(arena, view)
    if box_m is None:
        command, reach_m = _search(arena, view), 0.4
    else:
        command, reach_m = _towards(box_m, slowest=0.05), math.hypot(*box_m) + 0.1
    command = _round_robots(command, view.robots_m, reach_m)
    if box_m is not None and 0 < box_m[0] < 0.35 and abs(box_m[1]) < 0.08:
        return _slow_at_edge(command, _to_holes(arena, view.pose, _STRAIGHT, 0.0)[0])
    # It leaves the hole squarely: along the edge, one nudge would tip it in.
    gap_m = _gaps_to_holes(arena, view.pose, 0.16 * _STRAIGHT)[0]
    command = _blend(command, Command(0.0, -_LIMITS.angular), _ramp(gap_m, _HOLE_ASIDE_M))
    return _blend(command, _BACK_AWAY, _ramp(gap_m, _HOLE_AHEAD_M))


def _search(arena: Arena, view: View) -> Command:
    """Circles, and moves on whenever a tower is to its right: so it tours the arena clockwise."""
    passing = max((_ramp(math.atan2(y, x), _TOWER_PASSED) for x, y in view.towers_m), default=0.0)
    near_wall = _ramp(_to_wall(arena, view.pose), _WALL_AHEAD_M)
    return _blend(_blend(_SEEK_BOX, _MOVE_ON, passing), Command(0.0, -_LIMITS.angular), near_wall)


def _choose_box(arena: Arena, view: View) -> Floats | None:
    distances_m = np.hypot(*view.boxes_m.T)
    bearings = np.abs(np.arctan2(view.boxes_m[:, 1], view.boxes_m[:, 0]))
    to_others_m = np.linalg.norm(view.boxes_m[:, None] - view.robots_m, axis=2)
    claimed = to_others_m.min(axis=1, initial=math.inf) < np.minimum(_CLAIMED_M, distances_m + 0.03)
    # Turning to one of these would only sweep it along with the outside of a finger.
    alongside = (distances_m < 0.19) & (bearings > 0.55)
    rays = view.boxes_m / distances_m[:, None]
    before_hole = _to_holes(arena, view.pose, rays, 0.16) > distances_m - 0.2
    leads_away = (_gaps_to_holes(arena, view.pose, 0.16 * rays) > 0.15) | (distances_m < 0.35)
    wanted = ~claimed & ~alongside & before_hole & leads_away
    if not wanted.any():
        return None
    # Favouring what lies ahead keeps it from changing its mind.
    costs = np.where(wanted, distances_m * (1 + 0.8 * bearings), math.inf)
    return np.asarray(view.boxes_m[costs.argmin()])


def _towards(point_m: Floats, slowest: float) -> Command:
    """Slows down to turn, the more so the nearer the point is."""
    bearing = math.atan2(point_m[1], point_m[0])
    askew = _ramp(abs(bearing), (0.15, 0.4 + min(math.hypot(*point_m), 0.8)))
    speed = max(slowest, _LIMITS.linear * (1 - askew))
    return _LIMITS.clamp(Command(speed, _STEERING_PER_S * bearing))


def _round_robots(command: Command, robots_m: Floats, reach_m: float) -> Command:
    """Swerves from the robots in its way, and brakes for those that it would hit."""
    to_left = to_right = brake = 0.0
    for ahead_m, left_m in robots_m.tolist():
        if 0 < ahead_m < _ROBOT_AHEAD_M[0]:
            in_the_way = _ramp(ahead_m - reach_m, (0.1, 0.0))
            swerve = _ramp(ahead_m, _ROBOT_AHEAD_M) * _ramp(abs(left_m), _ROBOT_ASIDE_M)
            if left_m < -0.03:
                to_left = max(to_left, in_the_way * swerve)
            else:
                to_right = max(to_right, in_the_way * swerve)
            near = _ramp(math.hypot(ahead_m, left_m), _BRAKE_M)
            brake = max(brake, in_the_way * near * _ramp(abs(left_m), _BRAKE_ASIDE_M))
    angular = command.angular + to_left * (_LIMITS.angular - command.angular)
    angular += to_right * (-_LIMITS.angular - angular)
    return Command(command.linear + brake * (_BACK_AWAY.linear - command.linear), angular)


def _slow_at_edge(command: Command, to_hole_m: float) -> Command:
    """So that it can stop in time once the box has dropped."""
    return Command(min(command.linear, max(0.1, float(to_hole_m) - 0.04)), command.angular)


def _ramp(value: float, ends: tuple[float, float]) -> float:
    """0 at the first end and 1 at the second."""
    return min(max(float(value - ends[0]) / (ends[1] - ends[0]), 0.0), 1.0)


def _blend(start: Command, end: Command, share: float) -> Command:
    return Command(*(a + share * (b - a) for a, b in zip(start, end, strict=True)))


def _in_arena_frame(pose: Floats, rays: Floats) -> Floats:
    cos, sin = math.cos(pose[2]), math.sin(pose[2])
    # None lies exactly along an axis, so that all can be divided by.
    return np.asarray(rays @ np.array([[cos, sin], [-sin, cos]]) + 1e-12)


def _to_wall(arena: Arena, pose: Floats) -> float:
    ray = _in_arena_frame(pose, _STRAIGHT)
    return float(((np.sign(ray) * arena.size_m / 2 - pose[:2]) / ray).min())


def _gaps_to_holes(arena: Arena, pose: Floats, points_m: Floats) -> Floats:
    points_m = pose[:2] + _in_arena_frame(pose, points_m)
    gaps_m = [
        (np.abs(points_m - goal.centre_m) - np.divide(goal.hole.size_m, 2)).max(axis=1)
        for goal in arena.goals
        if goal.hole
    ]
    return np.asarray(np.min(gaps_m, axis=0))


def _to_holes(arena: Arena, pose: Floats, rays: Floats, clearance_m: float) -> Floats:
    """How far it can go along each ray before it comes within `clearance_m` of a hole."""
    rays = _in_arena_frame(pose, rays)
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
