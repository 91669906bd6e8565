"""How episodes of the collection task start. Robot 0 is the operator's."""

import math

import numpy as np

from boxpush_sim.tasks.placing import (
    any_goal,
    hold_boxes,
    place_at_goal,
    some_boxes,
    to_edge,
    unit,
)
from boxpush_sim.tasks.troubles import hem_in, jam_at_wall, trouble
from boxpush_sim.world.layout import Layout, Stage, scattered


def hand_out_boxes(layout: Layout, chances: list[float], loose: int) -> None:
    """Puts a box between each robot's fingers with its chance, and scatters `loose` others."""
    spare = hold_boxes(layout, chances)
    layout.scatter(spare[:loose])
    if layout.rng.random() < 0.6:
        _leave_in_holes(layout, spare[loose:][: layout.rng.integers(len(spare))])


def _leave_in_holes(layout: Layout, boxes: list[int]) -> None:
    """As late in a trial. A policy that had never seen a full hole would drive at its boxes."""
    for box in boxes:
        goal, angle = any_goal(layout), layout.rng.uniform(-math.pi, math.pi)
        layout.poses[box] = *(goal.centre_m + 0.99 * to_edge(goal, angle) * unit(angle)), angle


def single(layout: Layout) -> None:
    hand_out_boxes(layout, [0.5], some_boxes(layout))


def static(layout: Layout) -> None:
    """Parks the others as a working fleet stands: near a goal, with boxes, and in the way."""
    rng = layout.rng
    if rng.random() < 0.12:
        hand_out_boxes(layout, jam_at_wall(layout), some_boxes(layout))
        return
    if rng.random() < 0.7:
        place_at_goal(layout, 0, rng.uniform(0.1, 0.9), spread=float(rng.choice([0.3, 3.0])))
    if rng.random() < 0.6:
        hem_in(layout, farthest_m=0.6)
    for robot in range(1, layout.robots):
        if np.isnan(layout.poses[robot, 0]) and rng.random() < 0.6:
            place_at_goal(
                layout, robot, rng.uniform(0.1, 0.9), spread=float(rng.choice([0.2, 3.0]))
            )
    chances = [0.55] + [rng.uniform(0.2, 0.7)] * (layout.robots - 1)
    hand_out_boxes(layout, chances, some_boxes(layout))


def recovery(layout: Layout) -> None:
    hand_out_boxes(layout, trouble(layout), some_boxes(layout))


STAGES: dict[str, Stage] = {
    "single": single,
    "static": static,
    "dynamic": scattered,
    "recovery": recovery,
}
