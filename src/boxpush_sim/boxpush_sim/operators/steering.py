"""The scripted operator's way of driving, whatever the task.

It keeps no memory and no plan: a policy that sees one second of frames could copy neither.
Its rules fade into each other, and when in doubt it turns right, so that similar frames never
carry opposite commands that a policy would average to a standstill.
"""

import math
from typing import NamedTuple

import numpy as np

from boxpush_core.arena import Arena, Flags, Floats
from boxpush_core.command import Command, Limits
from boxpush_sim.operators.view import View

LIMITS = Limits()
STRAIGHT = np.array([[1.0, 0.0]])
BACK_AWAY = Command(-0.12, -2.0)

# Each pair is (no reaction, full reaction).
_ROBOT_AHEAD_M = (0.6, 0.35)
_ROBOT_ASIDE_M = (0.24, 0.13)
_BRAKE_M = (0.36, 0.24)
_BRAKE_ASIDE_M = (0.19, 0.13)


class Choosiness(NamedTuple):
    claimed_m: float = 0.35  # A box this near to another robot is left to it.
    # Favouring what lies ahead keeps it from changing its mind.
    per_radian: float = 0.8  # How much further a box seems for lying to one side.


_EAGER = Choosiness()


def handiest_box(view: View, allowed: Flags, choosiness: Choosiness = _EAGER) -> Floats | None:
    distances_m = np.hypot(*view.boxes_m.T)
    bearings = np.abs(np.arctan2(view.boxes_m[:, 1], view.boxes_m[:, 0]))
    to_others_m = np.linalg.norm(view.boxes_m[:, None] - view.robots_m, axis=2)
    claimed_m = np.minimum(choosiness.claimed_m, distances_m + 0.03)
    claimed = to_others_m.min(axis=1, initial=math.inf) < claimed_m
    # Turning to one of these would only sweep it along with the outside of a finger.
    alongside = (distances_m < 0.19) & (bearings > 0.55)
    costs_m = distances_m * (1 + choosiness.per_radian * bearings)
    wanted = allowed & ~claimed & ~alongside
    if not wanted.any():
        return None
    return np.asarray(view.boxes_m[np.where(wanted, costs_m, math.inf).argmin()])


def towards(point_m: Floats, slowest: float, steering_per_s: float = 2.5) -> Command:
    """Slows down to turn, the more so the nearer the point is."""
    bearing = math.atan2(point_m[1], point_m[0])
    askew = ramp(abs(bearing), (0.15, 0.4 + min(math.hypot(*point_m), 0.8)))
    speed = max(slowest, LIMITS.linear * (1 - askew))
    return LIMITS.clamp(Command(speed, steering_per_s * bearing))


def round_robots(command: Command, robots_m: Floats, reach_m: float) -> Command:
    """Swerves from the robots in its way, and brakes for those that it would hit."""
    to_left = to_right = brake = 0.0
    for ahead_m, left_m in robots_m.tolist():
        if 0 < ahead_m < _ROBOT_AHEAD_M[0]:
            in_the_way = ramp(ahead_m - reach_m, (0.1, 0.0))
            swerve = ramp(ahead_m, _ROBOT_AHEAD_M) * ramp(abs(left_m), _ROBOT_ASIDE_M)
            if left_m < -0.03:
                to_left = max(to_left, in_the_way * swerve)
            else:
                to_right = max(to_right, in_the_way * swerve)
            near = ramp(math.hypot(ahead_m, left_m), _BRAKE_M)
            brake = max(brake, in_the_way * near * ramp(abs(left_m), _BRAKE_ASIDE_M))
    angular = command.angular + to_left * (LIMITS.angular - command.angular)
    angular += to_right * (-LIMITS.angular - angular)
    return Command(command.linear + brake * (BACK_AWAY.linear - command.linear), angular)


def ramp(value: float, ends: tuple[float, float]) -> float:
    """0 at the first end and 1 at the second."""
    return min(max(float(value - ends[0]) / (ends[1] - ends[0]), 0.0), 1.0)


def blend(start: Command, end: Command, share: float) -> Command:
    return Command(*(a + share * (b - a) for a, b in zip(start, end, strict=True)))


def in_arena_frame(pose: Floats, rays: Floats) -> Floats:
    cos, sin = math.cos(pose[2]), math.sin(pose[2])
    # None lies exactly along an axis, so that all can be divided by.
    return np.asarray(rays @ np.array([[cos, sin], [-sin, cos]]) + 1e-12)


def to_wall(arena: Arena, pose: Floats) -> float:
    ray = in_arena_frame(pose, STRAIGHT)
    return float(((np.sign(ray) * arena.size_m / 2 - pose[:2]) / ray).min())
