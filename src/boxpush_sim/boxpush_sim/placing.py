"""Ways to put robots and boxes into a layout. Robot 0 is the operator's."""

import math

import numpy as np

from boxpush_core.arena import Arena, Floats, Goal
from boxpush_sim.layout import ROBOT_RADIUS_M, Layout
from boxpush_sim.robot import PLATE_X_M


def towards(angle: float) -> Floats:
    return np.array([math.cos(angle), math.sin(angle)])


def _to_edge(goal: Goal, angle: float) -> float:
    """From the middle of its hole, or else of its tower."""
    return float(1 / np.abs(towards(angle) / np.divide((goal.hole or goal.tower).size_m, 2)).max())


def _any_goal(layout: Layout) -> Goal:
    return layout.arena.goals[layout.rng.integers(len(layout.arena.goals))]


def _no_floor(arena: Arena, point_m: Floats, hole_margin_m: float, radius_m: float) -> bool:
    """Whether a body here would fall into a hole or, without holes, be in a tower or a wall."""
    if arena.has_holes:
        return any(goal.over_hole(point_m, hole_margin_m) for goal in arena.goals)
    in_wall = (np.abs(point_m) > np.divide(arena.size_m, 2) - radius_m).any()
    return bool(in_wall) or any(goal.in_tower(point_m, radius_m) for goal in arena.goals)


def place(layout: Layout, robot: int, point_m: Floats, yaw: float, room_m: float = 0.08) -> None:
    """Leaves the robot to be scattered if there is no room at this point."""
    inside = (np.abs(point_m) <= np.divide(layout.arena.size_m, 2) - ROBOT_RADIUS_M).all()
    blocked = _no_floor(layout.arena, point_m, 0.03, ROBOT_RADIUS_M)
    if inside and not blocked and len(layout.free(point_m[None], room_m)):
        layout.poses[robot] = *point_m, yaw


def place_at_goal(layout: Layout, robot: int, gap_m: float, spread: float) -> None:
    """`gap_m` from a hole's edge or a tower's, facing the tower give or take `spread` radians."""
    goal, angle = _any_goal(layout), layout.rng.uniform(-math.pi, math.pi)
    if goal.hole is None:  # It may stand in a corner, and the robot's fingers need room.
        angle, gap_m = math.atan2(*np.negative(goal.tower_m)[::-1]) + angle / 4, 0.7 * gap_m + 0.11
    yaw = angle + math.pi + layout.rng.normal(0, spread)
    place(layout, robot, goal.tower_m + (_to_edge(goal, angle) + gap_m) * towards(angle), yaw)


def place_ahead(layout: Layout, ahead_m: float, left_m: float, yaw: float) -> None:
    """Parks a robot at this pose in the frame of the operator's."""
    layout.scatter([0])
    pose = layout.poses[0]
    point_m = pose[:2] + ahead_m * towards(pose[2]) + left_m * towards(pose[2] + math.pi / 2)
    if layout.robots > 1:
        place(layout, 1, point_m, pose[2] + yaw, room_m=0.04)


def hand_out_boxes(layout: Layout, chances: list[float], loose: int) -> None:
    """Puts a box between each robot's fingers with its chance, and scatters `loose` others."""
    layout.scatter(range(layout.robots))
    spare = (layout.robots + layout.rng.permutation(layout.arena.box_count)).tolist()
    for robot, chance in enumerate(chances):
        if len(spare) > 1 and layout.rng.random() < chance:
            pose = layout.poses[robot].copy()
            length_m = layout.arena.each_box[spare[-1] - layout.robots].size_m[0]
            point_m = pose[:2] + (PLATE_X_M + length_m / 2) * towards(pose[2])
            layout.poses[robot] = np.nan  # It may touch its own box.
            blocked = _no_floor(layout.arena, point_m, 0.0, length_m / 2)
            # Another robot may touch it too: with its plate, which is well inside its radius.
            gaps_m = np.hypot(*(layout.poses[:, :2] - point_m).T)
            if not blocked and not (gaps_m < PLATE_X_M + length_m / 2).any():
                layout.poses[spare.pop()] = *point_m, pose[2]
            layout.poses[robot] = pose
    if not layout.arena.has_holes:
        _leave_on_floor(layout, spare[: loose - 1], spare[loose - 1 :])
        return
    layout.scatter(spare[:loose])
    if layout.rng.random() < 0.6:
        _leave_in_holes(layout, spare[loose:][: layout.rng.integers(len(spare))])


def _leave_in_holes(layout: Layout, boxes: list[int]) -> None:
    """As late in a trial. A policy that had never seen a full hole would drive at its boxes."""
    for box in boxes:
        goal, angle = _any_goal(layout), layout.rng.uniform(-math.pi, math.pi)
        layout.poses[box] = *(goal.centre_m + 0.99 * _to_edge(goal, angle) * towards(angle)), angle


def _leave_on_floor(layout: Layout, loose: list[int], delivered: list[int]) -> None:
    """As in mid trial: boxes beside their towers, and loose ones by the walls or short of a goal.

    A policy that had never seen a heap just short of its goal would take it for delivered.
    """
    arena, rng = layout.arena, layout.rng

    def put(box: int, points_m: Floats) -> None:
        half_m = max(arena.each_box[box - layout.robots].size_m[:2]) / 2
        for point_m in layout.free(points_m, 0.7 * half_m):
            if not _no_floor(arena, point_m, 0.0, half_m):
                layout.poses[box] = *point_m, rng.uniform(-math.pi, math.pi)
                return

    def goals_of(box: int) -> list[Goal]:
        name = arena.each_box[box - layout.robots].name
        return [goal for goal in arena.goals if name in goal.accepts]

    for box in delivered:
        goals = goals_of(box)
        goal = goals[rng.integers(len(goals))]
        put(box, goal.centre_m + rng.uniform(-0.47, 0.47, (40, 2)) * goal.size_m)
    short = rng.choice([0.1, 0.7])
    for box in loose:
        if rng.random() < short:
            goal = min(
                goals_of(box), key=lambda goal: math.dist(goal.centre_m, layout.poses[0, :2])
            )
            points_m = goal.centre_m + rng.normal(0, 0.17, (30, 2))
            put(box, points_m[~goal.covers(points_m)])
        elif rng.random() < 0.3:
            put(box, rng.uniform(-0.5, 0.5, (8, 2)) * arena.size_m)
    layout.scatter(loose)


def some_boxes(layout: Layout) -> int:
    """From the full arena down to the last few, which are the hardest to find."""
    return math.ceil(layout.arena.box_count * math.pow(layout.rng.uniform(0.1, 1), 1.5))
