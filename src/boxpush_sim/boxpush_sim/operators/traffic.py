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
from boxpush_sim.operators.view import View


class _Manners(NamedTuple):
    """How it treats the robots in front. Each pair is (no reaction, full reaction)."""

    swerve_ahead_m: tuple[float, float]
    swerve_aside_m: tuple[float, float]
    swerve_rad_s: float
    brake_m: tuple[float, float]
    brake_aside_m: tuple[float, float]


# Each swerves to one side only, so that a policy has no "left or right" to average into "straight".
# Both back off: pushing on would shove a robot at the edge into the hole, and two that only turned
# would hook their fingers and circle each other for ever.
_WITH_BOX = _Manners((0.52, 0.27), (0.22, 0.11), -1.7, (0.45, 0.35), (0.17, 0.11))
_EMPTY = _Manners((0.86, 0.61), (0.28, 0.17), 3.5, (0.62, 0.36), (0.24, 0.18))
_BLOCKED_M_S = -0.12
_CHOOSINESS = Choosiness(claimed_m=0.5, per_radian=3.2)
_STEERING_PER_S = 4.4

_EDGE_AHEAD_M = (0.2, 0.1)  # From the axle: the box drops at the second.
_ON_CARPET_M = (0.25, 0.17)  # From the floor in front of the fingers to the hole.
_AT_HOLE_M = (0.17, 0.09)
_TOWER_NEAR_M = (1.55, 1.15)
_TOWER_IN_FRONT = (-1.1, -0.6)  # Its bearing, in radians.
_WALL_AHEAD_M = (0.85, 0.14)
_BOX_AT_WALL_M = (0.25, 0.16)

_LEFT, _RIGHT = LIMITS.angular, -LIMITS.angular
_CRUISE = Command(LIMITS.linear, -0.1)  # Off the wall now and then, to see the boxes in the middle.
_SEEK_TOWER = Command(0.16, _RIGHT)
_TURN_RIGHT = Command(0.0, _RIGHT)
_SHUN_TOWER = Command(-LIMITS.linear, _LEFT)
_LEAVE_HOLE = Command(-LIMITS.linear, 0.0)  # Turning at the edge invites a shove from the side.
_CREEP_M_S = 0.1


def operate(arena: Arena, view: View) -> Command:
    held = held_boxes(view)
    if held.any():
        return _deliver(arena, view, _nearest(view.towers_m[view.box_goals[held.argmax()]]))
    return _fetch(arena, view, _nearest(view.towers_m))


def _nearest(towers_m: Floats) -> Floats | None:
    return towers_m[np.hypot(*towers_m.T).argmin()] if len(towers_m) else None


def _deliver(arena: Arena, view: View, tower_m: Floats | None) -> Command:
    if tower_m is None:
        # Pushed against a wall, the box would keep the robot from turning.
        command = blend(_SEEK_TOWER, _TURN_RIGHT, ramp(to_wall(arena, view.pose), _BOX_AT_WALL_M))
        return _give_way(command, view, _WITH_BOX, math.inf)
    to_hole_m = to_holes(arena, view.pose, STRAIGHT, 0.0)[0]
    command = towards(tower_m, 0.05, _STEERING_PER_S)
    return _slow_at_edge(_give_way(command, view, _WITH_BOX, max(to_hole_m + 0.05, 0.3)), to_hole_m)


def _fetch(arena: Arena, view: View, tower_m: Floats | None) -> Command:
    box_m = handiest_box(view, reachable(arena, view), _CHOOSINESS)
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
    command = _CRUISE
    if tower_m is not None:
        x, y = tower_m
        near = ramp(math.hypot(x, y), _TOWER_NEAR_M) * ramp(math.atan2(y, x), _TOWER_IN_FRONT)
        command = blend(command, _SHUN_TOWER, near)
    at_wall = ramp(to_wall(arena, view.pose), _WALL_AHEAD_M)
    # A swerve to the left would cancel the turn from the wall, and the whole stream would stand.
    manners = _EMPTY._replace(swerve_rad_s=(1 - at_wall) * _EMPTY.swerve_rad_s)
    return _give_way(blend(command, _TURN_RIGHT, at_wall), view, manners, 0.6)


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
    blocked_m_s = _BLOCKED_M_S if len(view.towers_m) else 0.0
    linear = command.linear - brake * max(command.linear - blocked_m_s, 0.0)
    return LIMITS.clamp(Command(linear, command.angular + swerve * manners.swerve_rad_s))


def _slow_at_edge(command: Command, to_hole_m: float) -> Command:
    fastest = LIMITS.linear + (_CREEP_M_S - LIMITS.linear) * ramp(to_hole_m, _EDGE_AHEAD_M)
    return Command(min(command.linear, fastest), command.angular)
