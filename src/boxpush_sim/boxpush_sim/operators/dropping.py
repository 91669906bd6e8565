"""The scripted operator's rules where boxes drop into holes."""

import math

import numpy as np

from boxpush_core.arena import Arena, Floats
from boxpush_core.command import Command
from boxpush_sim.operators.holes import gaps_to_holes, held_boxes, reachable, to_holes
from boxpush_sim.operators.steering import (
    BACK_AWAY,
    LIMITS,
    STRAIGHT,
    blend,
    handiest_box,
    ramp,
    round_robots,
    to_wall,
    towards,
)
from boxpush_sim.operators.view import View

# Each pair is (no reaction, full reaction).
_HOLE_ASIDE_M = (0.19, 0.11)
_HOLE_AHEAD_M = (0.1, 0.02)
_WALL_AHEAD_M = (0.4, 0.15)
_HOLE_BEHIND_M = (0.25, 0.1)
_TOWER_PASSED = (-0.35, -0.65)  # Its bearing, in radians.

# A box stays between the fingers in a turn only while it is pushed.
_SEEK_TOWER = Command(0.11, -2.0)
_SEEK_BOX = Command(0.12, -1.6)
_MOVE_ON = Command(0.22, -0.6)


def operate(arena: Arena, view: View) -> Command:
    held = held_boxes(view)
    if held.any():
        command = _deliver(arena, view, view.towers_m[view.box_goals[held.argmax()]])
    else:
        command = _fetch(arena, view)
    if command.linear >= 0:
        return command
    # The carpet's outer edge in view tells it that the hole is at its back.
    at_back = ramp(to_holes(arena, view.pose, -STRAIGHT, 0.06)[0], _HOLE_BEHIND_M)
    return Command((1 - at_back) * command.linear, command.angular)


def _deliver(arena: Arena, view: View, towers_m: Floats) -> Command:
    """Pushes the box at the tower until it drops."""
    command = _SEEK_TOWER
    if len(towers_m):
        command = towards(towers_m[np.hypot(*towers_m.T).argmin()], _SEEK_TOWER.linear)
    to_hole_m = to_holes(arena, view.pose, STRAIGHT, 0.0)[0]
    return _slow_at_edge(round_robots(command, view.robots_m, max(to_hole_m, 0.25)), to_hole_m)


def _fetch(arena: Arena, view: View) -> Command:
    """Drives into the handiest box, or circles until it sees one."""
    box_m = handiest_box(view, reachable(arena, view))
    if box_m is None:
        command, reach_m = _search(arena, view), 0.4
    else:
        command, reach_m = towards(box_m, slowest=0.05), math.hypot(*box_m) + 0.1
    command = round_robots(command, view.robots_m, reach_m)
    if box_m is not None and 0 < box_m[0] < 0.35 and abs(box_m[1]) < 0.08:
        return _slow_at_edge(command, to_holes(arena, view.pose, STRAIGHT, 0.0)[0])
    # It leaves the hole squarely: along the edge, one nudge would tip it in.
    gap_m = gaps_to_holes(arena, view.pose, 0.16 * STRAIGHT)[0]
    command = blend(command, Command(0.0, -LIMITS.angular), ramp(gap_m, _HOLE_ASIDE_M))
    return blend(command, BACK_AWAY, ramp(gap_m, _HOLE_AHEAD_M))


def _search(arena: Arena, view: View) -> Command:
    """Circles, and moves on whenever a tower is to its right: so it tours the arena clockwise."""
    passing = max((ramp(math.atan2(y, x), _TOWER_PASSED) for x, y in view.towers_m), default=0.0)
    near_wall = ramp(to_wall(arena, view.pose), _WALL_AHEAD_M)
    return blend(blend(_SEEK_BOX, _MOVE_ON, passing), Command(0.0, -LIMITS.angular), near_wall)


def _slow_at_edge(command: Command, to_hole_m: float) -> Command:
    """So that it can stop in time once the box has dropped."""
    return Command(min(command.linear, max(0.1, float(to_hole_m) - 0.04)), command.angular)
