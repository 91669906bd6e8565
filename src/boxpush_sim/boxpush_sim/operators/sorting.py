"""The scripted operator's rules where goals have no holes: boxes are set down beside a block."""

import math

import numpy as np

from boxpush_core.arena import Arena, Floats
from boxpush_core.command import Command
from boxpush_sim.operators.steering import (
    LIMITS,
    blend,
    handiest_box,
    ramp,
    round_robots,
    to_wall,
    towards,
)
from boxpush_sim.operators.view import View

_HELD_M = (0.15, 0.06)  # A box nearer than this, ahead and aside, is between the fingers.
_PINNED_M = (0.19, 0.075)  # Against a wall, so is one on their tips.
_SETTLED_M = 0.045  # It pushes a box this far into its goal,
_SORTED_M = 0.01  # and fetches none that is this far in.
_BOX_M = 0.09
_TOWER_M = 0.12  # From its centre to its side.

# Each pair is (no reaction, full reaction).
_ARRIVING_M = (0.35, 0.2)
_JAMMED_M = (0.3, 0.24)
_CLEAR_AHEAD_M = (0.5, 0.28)
_AT_WALL_M = (0.2, 0.14)
_BACK_OFF_M = (0.3, 0.22)
_FINGERS_FREE_M = (0.15, 0.22)

# Slow arrivals and tight turns keep boxes off the walls, which lead to the wrong corners.
_ARRIVAL_M_S = 0.1
_SEEK_TOWER = Command(0.08, -2.0)
_SEEK_BOX = Command(0.15, -1.4)
_TURN = Command(0.0, -2.0)
_PRISE_M_S = 0.03  # Wheels that slip forwards have little grip left for turning.
_REVERSE = Command(-0.2, 0.0)
_REVERSE_RIGHT = Command(-0.15, -2.0)


def operate(arena: Arena, view: View) -> Command:
    wall_m = to_wall(arena, view.pose)
    grasp_m = _PINNED_M if wall_m < _JAMMED_M[0] else _HELD_M
    held = (view.boxes_m[:, 0] > 0) & (np.abs(view.boxes_m) < grasp_m).all(axis=1)
    if held.any():
        box = int(np.where(held, view.boxes_m[:, 0], math.inf).argmin())
        if view.depths_m[box] < _SETTLED_M:
            return _deliver(view, box, wall_m)
    return _fetch(view, wall_m)


def _deliver(view: View, box: int, wall_m: float) -> Command:
    """Pushes the box at a tower of its own, and prises it sideways when it jams."""
    towers_m = view.towers_m[view.box_goals[box]]
    command, reach_m, side = _SEEK_TOWER, 0.3, -1.0
    if len(towers_m):
        bearings = np.abs(np.arctan2(towers_m[:, 1], towers_m[:, 0]))
        tower_m = towers_m[(np.hypot(*towers_m.T) * (1 + bearings)).argmin()]
        reach_m = math.hypot(*tower_m) - 0.1
        # Coming from the open floor, it parts the boxes already there. Along a wall they queue.
        inwards = _inwards(view.pose, tower_m)
        command = towards(tower_m + 0.45 * reach_m * inwards, _SEEK_TOWER.linear)
        side = math.copysign(1, tower_m[0] * inwards[1] - tower_m[1] * inwards[0])

    ahead_m, left_m = view.towers_m.T
    solid_m = (ahead_m[(ahead_m > 0) & (np.abs(left_m) < 0.2)] - _TOWER_M).min(initial=wall_m)
    ahead_m, left_m = np.delete(view.boxes_m, box, axis=0).T
    queue = int(((ahead_m > _HELD_M[0]) & (ahead_m < solid_m + 0.05) & (abs(left_m) < 0.08)).sum())
    if queue or not len(towers_m):
        prise = Command(_PRISE_M_S, side * LIMITS.angular)
        command = blend(command, prise, ramp(solid_m - queue * _BOX_M, _JAMMED_M))
    return _give_way(command, view, reach_m, seeking=not len(towers_m))


def _inwards(pose: Floats, point_m: Floats) -> Floats:
    """The direction from a point to the arena's centre, both in the robot's frame."""
    cos, sin = math.cos(pose[2]), math.sin(pose[2])
    to_centre_m = -pose[:2] @ np.array([[cos, -sin], [sin, cos]]) - point_m
    return np.asarray(to_centre_m / max(math.hypot(*to_centre_m), _TOWER_M))


def _fetch(view: View, wall_m: float) -> Command:
    """Drives into the handiest loose box, or circles until it sees one."""
    loose = view.depths_m < _SORTED_M
    box_m = handiest_box(view, loose)
    if box_m is None:
        command = blend(_SEEK_BOX, _TURN, ramp(wall_m, _CLEAR_AHEAD_M))
        command = blend(command, _REVERSE_RIGHT, ramp(wall_m, _AT_WALL_M))
        return _spare_goals(_give_way(command, view, 0.4, seeking=True), view, math.inf)
    distance_m = math.hypot(*box_m)
    linear, angular = towards(box_m, slowest=0.05)
    fastest = LIMITS.linear + (_ARRIVAL_M_S - LIMITS.linear) * ramp(distance_m, _ARRIVING_M)
    command = _give_way(
        Command(min(linear, fastest), angular), view, distance_m + 0.1, seeking=False
    )
    return _spare_goals(command, view, distance_m)


def _give_way(command: Command, view: View, reach_m: float, seeking: bool) -> Command:
    """No swerve to the left may cancel a turn to the right: in a corner it would wait for ever."""
    linear, angular = round_robots(command, view.robots_m, reach_m)
    if seeking:
        return Command(linear, min(angular, command.angular))
    braking = ramp(command.linear - linear, (0.0, max(command.linear, _ARRIVAL_M_S)))
    return blend(Command(linear, angular), Command(linear, _TURN.angular), braking)


def _spare_goals(command: Command, view: View, to_box_m: float) -> Command:
    """Turns from towers and sorted boxes; backs out straight first, or a finger would drag one."""
    sorted_m = np.vstack([view.boxes_m[view.depths_m >= _SORTED_M], view.towers_m])
    ahead = (sorted_m[:, 0] > 0) & (np.abs(sorted_m[:, 1]) < 0.16)
    gap_m = np.hypot(*sorted_m[ahead].T).min(initial=math.inf)
    if to_box_m < gap_m + 0.05:
        return command
    command = blend(command, _TURN, ramp(gap_m, _CLEAR_AHEAD_M))
    back = blend(_REVERSE, _REVERSE_RIGHT, ramp(gap_m, _FINGERS_FREE_M))
    return blend(command, back, ramp(gap_m, _BACK_OFF_M))
