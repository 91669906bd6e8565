"""Tight spots that an episode can start in, whatever the task. Robot 0 is the operator's."""

import math

import numpy as np

from boxpush_sim.tasks.placing import (
    place,
    place_at_goal,
    unit,
)
from boxpush_sim.world.layout import Layout


def _place_at_wall(layout: Layout) -> None:
    """Up against a wall or in a corner, often with a box that has been pushed there."""
    rng, half_m = layout.rng, np.divide(layout.arena.size_m, 2)
    outwards = rng.integers(4) * math.pi / 2
    point_m = rng.uniform(-half_m, half_m) * 1.3 + 4 * half_m * unit(outwards)
    reach_m = half_m - rng.uniform(0.165, 0.3)
    place(layout, 0, np.clip(point_m, -reach_m, reach_m), outwards + rng.uniform(-1.3, 1.3))


def jam_at_wall(layout: Layout) -> list[float]:
    """Square against a wall, between robots and boxes. Returns the chances of holding a box."""
    rng, half_m = layout.rng, np.divide(layout.arena.size_m, 2)
    yaw, holding = rng.integers(4) * math.pi / 2, rng.random() < 0.5
    outwards, along = unit(yaw), unit(yaw + math.pi / 2)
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


def hem_in(layout: Layout, farthest_m: float = 0.3) -> None:
    """Parks up to three robots close in front of the operator's."""
    layout.scatter([0])
    rng, pose = layout.rng, layout.poses[0]
    for robot in range(1, min(layout.robots, 1 + int(rng.choice([1, 1, 2, 3])))):
        angle = pose[2] + rng.normal(0, 0.55)
        point_m = pose[:2] + rng.uniform(0.22, farthest_m) * unit(angle)
        place(layout, robot, point_m, angle + math.pi + rng.normal(0, 1.5))


def _lock_head_on(layout: Layout) -> None:
    """Parks a robot where it would hold the same box as the operator's."""
    layout.scatter([0])
    rng, pose = layout.rng, layout.poses[0]
    if layout.robots > 1:
        angle = pose[2] + rng.normal(0, 0.15)
        point_m = pose[:2] + rng.uniform(0.22, 0.25) * unit(angle)
        place(layout, 1, point_m, angle + math.pi + rng.normal(0, 0.2))


def trouble(layout: Layout) -> list[float]:
    """Starts in one of the places where a policy gets stuck or lost.

    Returns each robot's chance of holding a box.
    """
    rng = layout.rng
    if rng.random() < 0.3:
        return jam_at_wall(layout)
    kind = rng.choice(["wall", "goal", "crowd", "head-on"], p=[0.12, 0.28, 0.3, 0.3])
    if kind == "wall":
        _place_at_wall(layout)
    elif kind == "goal":
        place_at_goal(layout, 0, rng.uniform(0.04, 0.2), spread=1.6)
    else:
        if rng.random() < 0.6:
            place_at_goal(layout, 0, rng.uniform(0.06, 0.6), spread=2.0)
        (hem_in if kind == "crowd" else _lock_head_on)(layout)
    return [0.9 if kind == "head-on" else 0.4] + [0.4] * (layout.robots - 1)
