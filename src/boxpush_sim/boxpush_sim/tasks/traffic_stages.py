"""Recovery episodes for the traffic rules: where a large fleet stalls, or loses a robot."""

import math

import numpy as np

from boxpush_sim.tasks import dropping_stages
from boxpush_sim.tasks.dropping_stages import hand_out_boxes, recovery
from boxpush_sim.tasks.placing import (
    place,
    place_ahead,
    place_at_goal,
    some_boxes,
    unit,
)
from boxpush_sim.world.layout import Layout


def _about_to_shove(layout: Layout) -> None:
    """Pushing a box at a robot that stands by the hole."""
    rng = layout.rng
    place_at_goal(layout, 0, rng.uniform(0.28, 0.65), spread=0.25)
    layout.scatter([0])
    pose = layout.poses[0]
    for robot in range(1, min(layout.robots, int(rng.choice([2, 2, 3])))):
        point_m = pose[:2] + rng.uniform(0.23, 0.5) * unit(pose[2] + rng.normal(0, 0.35))
        place(layout, robot, point_m, rng.uniform(-math.pi, math.pi))
    hand_out_boxes(layout, [0.9] + [0.3] * (layout.robots - 1), some_boxes(layout))


def _box_to_box(layout: Layout) -> None:
    """Head-on near the hole, each with a box. The two boxes hide how near the other robot is."""
    rng = layout.rng
    place_at_goal(layout, 0, rng.uniform(0.4, 1.0), spread=0.3)
    yaw = math.pi + rng.normal(0, 0.2)
    place_ahead(layout, 0.29 + rng.exponential(0.05), rng.normal(0, 0.025), yaw)
    hand_out_boxes(layout, [1.0, 0.9][: layout.robots], some_boxes(layout))
    if rng.random() < 0.35:  # Only its box stays, or a policy would stop for any two in a row.
        layout.poses[1 : layout.robots] = np.nan
        layout.scatter(range(layout.robots))


def _hooked(layout: Layout) -> None:
    """Finger in finger with an oncoming robot, and the tower in view."""
    rng = layout.rng
    place_at_goal(layout, 0, rng.uniform(0.4, 1.3), spread=0.5)
    place_ahead(layout, rng.uniform(0.15, 0.22), -rng.uniform(0.11, 0.122), math.pi)
    hand_out_boxes(layout, [], some_boxes(layout))


def _last_boxes(layout: Layout) -> None:
    """Circling by a wall, with a box or two left far off: the easiest to overlook."""
    rng, half_m = layout.rng, np.divide(layout.arena.size_m, 2)
    outwards = rng.integers(4) * math.pi / 2
    yaw = outwards - math.pi / 2
    point_m = (half_m - rng.uniform(0.14, 0.3)) * unit(outwards)
    point_m += half_m * rng.uniform(-0.9, 0) * unit(yaw)
    place(layout, 0, point_m, yaw + rng.normal(-0.15, 0.25))
    place_ahead(layout, rng.uniform(0.4, 1.2), rng.normal(0, 0.05), 0.15)
    hand_out_boxes(layout, [], int(rng.integers(1, 3)))


def _traffic_recovery(layout: Layout) -> None:
    stages = _about_to_shove, _box_to_box, _hooked, _last_boxes, recovery
    stages[layout.rng.choice(len(stages), p=[0.3, 0.3, 0.05, 0.13, 0.22])](layout)


STAGES = dropping_stages.STAGES | {"recovery": _traffic_recovery}
