"""How the arena is set for one episode of each kind of demonstration. Robot 0 is the operator's."""

import math

import numpy as np

from boxpush_core.arena import Arena, Floats, Goal
from boxpush_sim.layout import ROBOT_RADIUS_M, Layout, Stage, scattered
from boxpush_sim.robot import PLATE_X_M


def _towards(angle: float) -> Floats:
    return np.array([math.cos(angle), math.sin(angle)])


def _to_edge(goal: Goal, angle: float) -> float:
    """From the middle of its hole, or else of its tower."""
    return float(1 / np.abs(_towards(angle) / np.divide((goal.hole or goal.tower).size_m, 2)).max())


def _any_goal(layout: Layout) -> Goal:
    return layout.arena.goals[layout.rng.integers(len(layout.arena.goals))]


def _no_floor(arena: Arena, point_m: Floats, hole_margin_m: float, radius_m: float) -> bool:
    """Whether a body here would fall into a hole or, without holes, be in a tower or a wall."""
    if arena.has_holes:
        return any(goal.over_hole(point_m, hole_margin_m) for goal in arena.goals)
    in_wall = (np.abs(point_m) > np.divide(arena.size_m, 2) - radius_m).any()
    return bool(in_wall) or any(goal.in_tower(point_m, radius_m) for goal in arena.goals)


def _place(layout: Layout, robot: int, point_m: Floats, yaw: float, room_m: float = 0.08) -> None:
    """Leaves the robot to be scattered if there is no room at this point."""
    inside = (np.abs(point_m) <= np.divide(layout.arena.size_m, 2) - ROBOT_RADIUS_M).all()
    blocked = _no_floor(layout.arena, point_m, 0.03, ROBOT_RADIUS_M)
    if inside and not blocked and len(layout.free(point_m[None], room_m)):
        layout.poses[robot] = *point_m, yaw


def _place_at_goal(layout: Layout, robot: int, gap_m: float, spread: float) -> None:
    """`gap_m` from a hole's edge or a tower's, facing the tower give or take `spread` radians."""
    goal, angle = _any_goal(layout), layout.rng.uniform(-math.pi, math.pi)
    if goal.hole is None:  # It may stand in a corner, and the robot's fingers need room.
        angle, gap_m = math.atan2(*np.negative(goal.tower_m)[::-1]) + angle / 4, 0.7 * gap_m + 0.11
    yaw = angle + math.pi + layout.rng.normal(0, spread)
    _place(layout, robot, goal.tower_m + (_to_edge(goal, angle) + gap_m) * _towards(angle), yaw)


def _hand_out_boxes(layout: Layout, chances: list[float], loose: int) -> None:
    """Puts a box between each robot's fingers with its chance, and scatters `loose` others."""
    layout.scatter(range(layout.robots))
    spare = (layout.robots + layout.rng.permutation(layout.arena.box_count)).tolist()
    for robot, chance in enumerate(chances):
        if len(spare) > 1 and layout.rng.random() < chance:
            pose = layout.poses[robot].copy()
            length_m = layout.arena.each_box[spare[-1] - layout.robots].size_m[0]
            point_m = pose[:2] + (PLATE_X_M + length_m / 2) * _towards(pose[2])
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
        layout.poses[box] = *(goal.centre_m + 0.99 * _to_edge(goal, angle) * _towards(angle)), angle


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


def _some_boxes(layout: Layout) -> int:
    """From the full arena down to the last few, which are the hardest to find."""
    return math.ceil(layout.arena.box_count * math.pow(layout.rng.uniform(0.1, 1), 1.5))


def _sorting(layout: Layout) -> None:
    """Mostly with a box and near a goal, right or wrong: that is where sorting is decided."""
    rng = layout.rng
    if rng.random() < 0.55:
        _place_at_goal(layout, 0, rng.uniform(0.1, 1.3), spread=rng.choice([0.3, 0.9]))
    if rng.random() < 0.3:
        _hem_in(layout, farthest_m=0.6)
    _hand_out_boxes(layout, [0.6] + [0.3] * (layout.robots - 1), _some_boxes(layout))


def single(layout: Layout) -> None:
    if not layout.arena.has_holes:
        _sorting(layout)
        return
    _hand_out_boxes(layout, [0.5], _some_boxes(layout))


def _place_at_wall(layout: Layout) -> None:
    """Up against a wall or in a corner, often with a box that has been pushed there."""
    rng, half_m = layout.rng, np.divide(layout.arena.size_m, 2)
    outwards = rng.integers(4) * math.pi / 2
    point_m = rng.uniform(-half_m, half_m) * 1.3 + 4 * half_m * _towards(outwards)
    reach_m = half_m - rng.uniform(0.165, 0.3)
    _place(layout, 0, np.clip(point_m, -reach_m, reach_m), outwards + rng.uniform(-1.3, 1.3))


def _jam_at_wall(layout: Layout) -> list[float]:
    """Square against a wall, between robots and boxes. Returns the chances of holding a box."""
    rng, half_m = layout.rng, np.divide(layout.arena.size_m, 2)
    yaw, holding = rng.integers(4) * math.pi / 2, rng.random() < 0.5
    outwards, along = _towards(yaw), _towards(yaw + math.pi / 2)
    foot_m = half_m * outwards + (half_m - 0.1) * along * np.clip(rng.uniform(-1.2, 1.2), -1, 1)

    def stand(body: int, aside_m: float, back_m: float) -> None:
        point_m = foot_m + aside_m * along - back_m * outwards
        on_goal = any(goal.covers(point_m) for goal in layout.arena.goals)
        if not on_goal and (np.abs(point_m) < half_m - 0.04).all():
            layout.poses[body] = *point_m, yaw + rng.normal(0, 0.04)

    stand(0, 0, (0.148 if holding else 0.118) + rng.exponential(0.015))
    for number, side in enumerate(rng.permutation([-1, 1])):
        if number + 1 < layout.robots and rng.random() < 0.55:
            if np.abs((foot_m + side * 0.28 * along) * along).max() < np.abs(half_m @ along):
                stand(number + 1, side * rng.uniform(0.145, 0.2), 0.148 + rng.exponential(0.02))
        elif number < layout.arena.box_count and rng.random() < 0.7:
            stand(layout.robots + number, side * rng.uniform(0.115, 0.2), 0.043)
    return [float(holding)] + [0.7] * (layout.robots - 1)


def _hem_in(layout: Layout, farthest_m: float = 0.3) -> None:
    """Parks up to three robots close in front of the operator's."""
    layout.scatter([0])
    rng, pose = layout.rng, layout.poses[0]
    for robot in range(1, min(layout.robots, 1 + rng.choice([1, 1, 2, 3]))):
        angle = pose[2] + rng.normal(0, 0.55)
        point_m = pose[:2] + rng.uniform(0.22, farthest_m) * _towards(angle)
        _place(layout, robot, point_m, angle + math.pi + rng.normal(0, 1.5))


def _lock_head_on(layout: Layout) -> None:
    """Parks a robot where it would hold the same box as the operator's."""
    layout.scatter([0])
    rng, pose = layout.rng, layout.poses[0]
    if layout.robots > 1:
        angle = pose[2] + rng.normal(0, 0.15)
        point_m = pose[:2] + rng.uniform(0.22, 0.25) * _towards(angle)
        _place(layout, 1, point_m, angle + math.pi + rng.normal(0, 0.2))


def static(layout: Layout) -> None:
    """Parks the others as a working fleet stands: near a goal, with boxes, and in the way."""
    if not layout.arena.has_holes:
        _sorting(layout)
        return
    rng = layout.rng
    if rng.random() < 0.12:
        _hand_out_boxes(layout, _jam_at_wall(layout), _some_boxes(layout))
        return
    if rng.random() < 0.7:
        _place_at_goal(layout, 0, rng.uniform(0.1, 0.9), spread=rng.choice([0.3, 3.0]))
    if rng.random() < 0.6:
        _hem_in(layout, farthest_m=0.6)
    for robot in range(1, layout.robots):
        if np.isnan(layout.poses[robot, 0]) and rng.random() < 0.6:
            _place_at_goal(layout, robot, rng.uniform(0.1, 0.9), spread=rng.choice([0.2, 3.0]))
    chances = [0.55] + [rng.uniform(0.2, 0.7)] * (layout.robots - 1)
    _hand_out_boxes(layout, chances, _some_boxes(layout))


def recovery(layout: Layout) -> None:
    """Starts in one of the places where a policy gets stuck or lost."""
    rng = layout.rng
    if rng.random() < 0.3:
        _hand_out_boxes(layout, _jam_at_wall(layout), _some_boxes(layout))
        return
    trouble = rng.choice(["wall", "goal", "crowd", "head-on"], p=[0.12, 0.28, 0.3, 0.3])
    if trouble == "wall":
        _place_at_wall(layout)
    elif trouble == "goal":
        _place_at_goal(layout, 0, rng.uniform(0.04, 0.2), spread=1.6)
    else:
        if rng.random() < 0.6:
            _place_at_goal(layout, 0, rng.uniform(0.06, 0.6), spread=2.0)
        (_hem_in if trouble == "crowd" else _lock_head_on)(layout)
    chances = [0.9 if trouble == "head-on" else 0.4] + [0.4] * (layout.robots - 1)
    _hand_out_boxes(layout, chances, _some_boxes(layout))


def _place_ahead(layout: Layout, ahead_m: float, left_m: float, yaw: float) -> None:
    """Parks a robot at this pose in the frame of the operator's."""
    layout.scatter([0])
    pose = layout.poses[0]
    point_m = pose[:2] + ahead_m * _towards(pose[2]) + left_m * _towards(pose[2] + math.pi / 2)
    if layout.robots > 1:
        _place(layout, 1, point_m, pose[2] + yaw, room_m=0.04)


def _about_to_shove(layout: Layout) -> None:
    """Pushing a box at a robot that stands by the hole: how nearly all robots are lost."""
    rng = layout.rng
    _place_at_goal(layout, 0, rng.uniform(0.28, 0.65), spread=0.25)
    layout.scatter([0])
    pose = layout.poses[0]
    for robot in range(1, min(layout.robots, rng.choice([2, 2, 3]))):
        point_m = pose[:2] + rng.uniform(0.23, 0.5) * _towards(pose[2] + rng.normal(0, 0.35))
        _place(layout, robot, point_m, rng.uniform(-math.pi, math.pi))
    _hand_out_boxes(layout, [0.9] + [0.3] * (layout.robots - 1), _some_boxes(layout))


def _box_to_box(layout: Layout) -> None:
    """Head-on near the hole, each with a box. The two boxes hide how near the other robot is."""
    rng = layout.rng
    _place_at_goal(layout, 0, rng.uniform(0.4, 1.0), spread=0.3)
    yaw = math.pi + rng.normal(0, 0.2)
    _place_ahead(layout, 0.29 + rng.exponential(0.05), rng.normal(0, 0.025), yaw)
    _hand_out_boxes(layout, [1.0, 0.9][: layout.robots], _some_boxes(layout))
    if rng.random() < 0.35:  # Only its box stays, or a policy would stop for any two in a row.
        layout.poses[1 : layout.robots] = np.nan
        layout.scatter(range(layout.robots))


def _hooked(layout: Layout) -> None:
    """Finger in finger with an oncoming robot, and the tower in view."""
    rng = layout.rng
    _place_at_goal(layout, 0, rng.uniform(0.4, 1.3), spread=0.5)
    _place_ahead(layout, rng.uniform(0.15, 0.22), -rng.uniform(0.11, 0.122), math.pi)
    _hand_out_boxes(layout, [], _some_boxes(layout))


def _last_boxes(layout: Layout) -> None:
    """Circling by a wall, with a box or two left far off: the easiest to overlook."""
    rng, half_m = layout.rng, np.divide(layout.arena.size_m, 2)
    outwards = rng.integers(4) * math.pi / 2
    yaw = outwards - math.pi / 2
    point_m = (half_m - rng.uniform(0.14, 0.3)) * _towards(outwards)
    point_m += half_m * rng.uniform(-0.9, 0) * _towards(yaw)
    _place(layout, 0, point_m, yaw + rng.normal(-0.15, 0.25))
    _place_ahead(layout, rng.uniform(0.4, 1.2), rng.normal(0, 0.05), 0.15)
    _hand_out_boxes(layout, [], int(rng.integers(1, 3)))


def _traffic_recovery(layout: Layout) -> None:
    stages = _about_to_shove, _box_to_box, _hooked, _last_boxes, recovery
    stages[layout.rng.choice(len(stages), p=[0.3, 0.3, 0.05, 0.13, 0.22])](layout)


STAGES: dict[str, Stage] = {
    "single": single,
    "static": static,
    "dynamic": scattered,
    "recovery": recovery,
}
TRAFFIC_STAGES = STAGES | {"recovery": _traffic_recovery}
