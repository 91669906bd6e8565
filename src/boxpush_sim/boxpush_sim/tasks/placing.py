"""Ways to put robots and boxes into a layout. Robot 0 is the operator's."""

import math

import numpy as np

from boxpush_core.arena import Arena, Floats, Goal
from boxpush_sim.world.layout import Layout


def unit(angle: float) -> Floats:
    return np.array([math.cos(angle), math.sin(angle)])


def to_edge(goal: Goal, angle: float) -> float:
    """From the middle of its hole, or else of its tower."""
    return float(1 / np.abs(unit(angle) / np.divide((goal.hole or goal.tower).size_m, 2)).max())


def any_goal(layout: Layout) -> Goal:
    return layout.arena.goals[layout.rng.integers(len(layout.arena.goals))]


def no_floor(arena: Arena, point_m: Floats, hole_margin_m: float, radius_m: float) -> bool:
    """Whether a body here would fall into a hole or, by a goal with none, be in a tower or wall."""
    in_wall = (np.abs(point_m) > np.divide(arena.size_m, 2) - radius_m).any()
    return any(
        goal.over_hole(point_m, hole_margin_m)
        if goal.hole
        else in_wall or goal.in_tower(point_m, radius_m)
        for goal in arena.goals
    )


def place(layout: Layout, robot: int, point_m: Floats, yaw: float, room_m: float = 0.08) -> None:
    """Leaves the robot to be scattered if there is no room at this point."""
    inside = (
        np.abs(point_m) <= np.divide(layout.arena.size_m, 2) - layout.description.radius_m
    ).all()
    blocked = no_floor(layout.arena, point_m, 0.03, layout.description.radius_m)
    if inside and not blocked and len(layout.free(point_m[None], room_m)):
        layout.poses[robot] = *point_m, yaw


def place_at_goal(layout: Layout, robot: int, gap_m: float, spread: float) -> None:
    """`gap_m` from a hole's edge or a tower's, facing the tower give or take `spread` radians."""
    goal, angle = any_goal(layout), layout.rng.uniform(-math.pi, math.pi)
    if goal.hole is None:  # It may stand in a corner, and the robot's fingers need room.
        angle, gap_m = math.atan2(*np.negative(goal.tower_m)[::-1]) + angle / 4, 0.7 * gap_m + 0.11
    yaw = angle + math.pi + layout.rng.normal(0, spread)
    place(layout, robot, goal.tower_m + (to_edge(goal, angle) + gap_m) * unit(angle), yaw)


def place_ahead(layout: Layout, ahead_m: float, left_m: float, yaw: float) -> None:
    """Parks a robot at this pose in the frame of the operator's."""
    layout.scatter([0])
    pose = layout.poses[0]
    point_m = pose[:2] + ahead_m * unit(pose[2]) + left_m * unit(pose[2] + math.pi / 2)
    if layout.robots > 1:
        place(layout, 1, point_m, pose[2] + yaw, room_m=0.04)


def hold_boxes(layout: Layout, chances: list[float]) -> list[int]:
    """Puts a box between each robot's fingers with its chance, and returns the spare boxes."""
    plate_x_m = layout.description.pusher.plate_x_m
    layout.scatter(range(layout.robots))
    spare = (layout.robots + layout.rng.permutation(layout.arena.box_count)).tolist()
    for robot, chance in enumerate(chances):
        if len(spare) > 1 and layout.rng.random() < chance:
            pose = layout.poses[robot].copy()
            length_m = layout.arena.each_box[spare[-1] - layout.robots].size_m[0]
            point_m = pose[:2] + (plate_x_m + length_m / 2) * unit(pose[2])
            layout.poses[robot] = np.nan  # It may touch its own box.
            blocked = no_floor(layout.arena, point_m, 0.0, length_m / 2)
            # Another robot may touch it too: with its plate, which is well inside its radius.
            gaps_m = np.hypot(*(layout.poses[:, :2] - point_m).T)
            if not blocked and not (gaps_m < plate_x_m + length_m / 2).any():
                layout.poses[spare.pop()] = *point_m, pose[2]
            layout.poses[robot] = pose
    return list(spare)


def some_boxes(layout: Layout) -> int:
    """From the full arena down to the last few, which are the hardest to find."""
    return math.ceil(layout.arena.box_count * math.pow(layout.rng.uniform(0.1, 1), 1.5))
