"""Traffic rules, with which a large fleet keeps flowing. docs/scaling.md has them in plain words.

Robots with no work circle clockwise by the walls, which leaves the middle to those with boxes.
Every distance is to something in the camera's view. It reverses only while a tower is in view,
and so never with the hole at its back.
"""

import math
from typing import NamedTuple

import numpy as np

from boxpush_core.arena import Arena, Floats
from boxpush_core.command import Command
from boxpush_sim.operators.holes import gaps_to_holes, held_boxes, reachable, to_holes
from boxpush_sim.operators.steering import (
    LIMITS,
    STRAIGHT,
    Choosiness,
    blend,
    handiest_box,
    ramp,
    to_wall,
    towards,
)
from boxpush_sim.perception import View


class _Manners(NamedTuple):
    """How it treats the robots in front. Each pair is (no reaction, full reaction)."""

    swerve_ahead_m: tuple[float, float]
    swerve_aside_m: tuple[float, float]
    swerve_rad_s: float
    brake_m: tuple[float, float]
    brake_aside_m: tuple[float, float]
    blocked_m_s: float


# Each swerves to one side only, so that a policy has no "left or right" to average into "straight".
# Pushing on would shove a robot at the edge into the hole, so the one with a box backs off.
_WITH_BOX = _Manners((0.63, 0.38), (0.22, 0.11), -0.9, (0.4, 0.31), (0.18, 0.12), -0.12)
_EMPTY = _Manners((0.59, 0.34), (0.32, 0.21), 3.0, (0.43, 0.29), (0.19, 0.13), 0.0)
_CHOOSINESS = Choosiness(claimed_m=0.37, per_radian=2.2, worst_m=1.9)
_FEW_BOXES = (4, 2)  # In view. It then goes out of its way, or the last ones would be left lying.
_DETOUR_M = 3.0
_STEERING_PER_S = 3.8

_EDGE_AHEAD_M = (0.22, 0.1)  # From the axle: the box drops at the second.
_ON_CARPET_M = (0.25, 0.17)  # From the floor in front of the fingers to the hole.
_AT_HOLE_M = (0.11, 0.03)
_TOWER_NEAR_M = (1.65, 1.25)
_TOWER_IN_FRONT = (-1.1, -0.6)  # Its bearing, in radians.
_WALL_AHEAD_M = (0.63, 0.2)

_LEFT, _RIGHT = LIMITS.angular, -LIMITS.angular
_SEEK_TOWER = Command(0.135, _RIGHT)
_SHUN_TOWER = Command(-LIMITS.linear, _LEFT)
_LEAVE_HOLE = Command(-LIMITS.linear, 1.4)
_CREEP_M_S = 0.09


def operate(arena: Arena, view: View) -> Command:
    held = held_boxes(view)
    if held.any():
        return _deliver(arena, view, _nearest(view.towers_m[view.box_goals[held.argmax()]]))
    return _fetch(arena, view, _nearest(view.towers_m))


def _nearest(towers_m: Floats) -> Floats | None:
    return towers_m[np.hypot(*towers_m.T).argmin()] if len(towers_m) else None


def _deliver(arena: Arena, view: View, tower_m: Floats | None) -> Command:
    if tower_m is None:
        return _give_way(_SEEK_TOWER, view, _WITH_BOX._replace(blocked_m_s=0.0), math.inf)
    to_hole_m = to_holes(arena, view.pose, STRAIGHT, 0.0)[0]
    command = towards(tower_m, 0.07, _STEERING_PER_S)
    return _slow_at_edge(_give_way(command, view, _WITH_BOX, max(to_hole_m + 0.05, 0.3)), to_hole_m)


def _fetch(arena: Arena, view: View, tower_m: Floats | None) -> Command:
    worst_m = _CHOOSINESS.worst_m + _DETOUR_M * ramp(len(view.boxes_m), _FEW_BOXES)
    box_m = handiest_box(view, reachable(arena, view), _CHOOSINESS._replace(worst_m=worst_m))
    if box_m is None:
        command = _circle(arena, view, tower_m)
    else:
        command = towards(box_m, 0.05, _STEERING_PER_S)
        command = _give_way(command, view, _EMPTY, math.hypot(*box_m) + 0.1)
        if box_m[0] < 0.35 and abs(box_m[1]) < 0.08:
            return _slow_at_edge(command, to_holes(arena, view.pose, STRAIGHT, 0.0)[0])
    gap_m = gaps_to_holes(arena, view.pose, 0.16 * STRAIGHT)[0]
    leave_carpet = Command(min(command.linear, _CREEP_M_S), _LEFT)
    command = blend(command, leave_carpet, ramp(gap_m, _ON_CARPET_M))
    return command if tower_m is None else blend(command, _LEAVE_HOLE, ramp(gap_m, _AT_HOLE_M))


def _circle(arena: Arena, view: View, tower_m: Floats | None) -> Command:
    """Left from the tower and right from the walls, which makes one clockwise stream."""
    command = Command(LIMITS.linear, 0.0)
    if tower_m is not None:
        x, y = tower_m
        near = ramp(math.hypot(x, y), _TOWER_NEAR_M) * ramp(math.atan2(y, x), _TOWER_IN_FRONT)
        command = blend(command, _SHUN_TOWER, near)
    at_wall = ramp(to_wall(arena, view.pose), _WALL_AHEAD_M)
    # A swerve to the left would cancel the turn from the wall, and the whole stream would stand.
    manners = _EMPTY._replace(swerve_rad_s=(1 - at_wall) * _EMPTY.swerve_rad_s)
    return _give_way(blend(command, Command(0.0, _RIGHT), at_wall), view, manners, 0.6)


def _give_way(command: Command, view: View, manners: _Manners, reach_m: float) -> Command:
    """Swerves and brakes for the robots on the next `reach_m` of its way."""
    swerve = brake = 0.0
    for ahead_m, left_m in view.robots_m.tolist():
        if 0 < ahead_m < min(reach_m + 0.1, manners.swerve_ahead_m[0]):
            in_the_way = ramp(ahead_m - reach_m, (0.1, 0.0))
            room_m, aside_m = math.hypot(ahead_m, left_m), abs(left_m)
            near = ramp(room_m, manners.swerve_ahead_m) * ramp(aside_m, manners.swerve_aside_m)
            close = ramp(room_m, manners.brake_m) * ramp(aside_m, manners.brake_aside_m)
            swerve, brake = max(swerve, in_the_way * near), max(brake, in_the_way * close)
    linear = command.linear - brake * max(command.linear - manners.blocked_m_s, 0.0)
    return LIMITS.clamp(Command(linear, command.angular + swerve * manners.swerve_rad_s))


def _slow_at_edge(command: Command, to_hole_m: float) -> Command:
    fastest = LIMITS.linear + (_CREEP_M_S - LIMITS.linear) * ramp(to_hole_m, _EDGE_AHEAD_M)
    return Command(min(command.linear, fastest), command.angular)
