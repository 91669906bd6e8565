"""How episodes of the colour task start. Robot 0 is the operator's."""

import math

from boxpush_core.arena import Floats, Goal
from boxpush_sim.tasks.placing import (
    hold_boxes,
    no_floor,
    place_at_goal,
    some_boxes,
)
from boxpush_sim.tasks.troubles import hem_in, trouble
from boxpush_sim.world.layout import Layout, Stage, scattered


def _leave_on_floor(layout: Layout, loose: list[int], delivered: list[int]) -> None:
    """As in mid trial: boxes beside their towers, and loose ones by the walls or short of a goal.

    A policy that had never seen a heap just short of its goal would take it for delivered.
    """
    arena, rng = layout.arena, layout.rng

    def put(box: int, points_m: Floats) -> None:
        half_m = max(arena.each_box[box - layout.robots].size_m[:2]) / 2
        for point_m in layout.free(points_m, 0.7 * half_m):
            if not no_floor(arena, point_m, 0.0, half_m):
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


def _hand_out_boxes(layout: Layout, chances: list[float]) -> None:
    loose = some_boxes(layout)
    spare = hold_boxes(layout, chances)
    _leave_on_floor(layout, spare[: loose - 1], spare[loose - 1 :])


def _sorting(layout: Layout) -> None:
    """Mostly with a box and near a goal, right or wrong: that is where sorting is decided."""
    rng = layout.rng
    if rng.random() < 0.55:
        place_at_goal(layout, 0, rng.uniform(0.1, 1.3), spread=float(rng.choice([0.3, 0.9])))
    if rng.random() < 0.3:
        hem_in(layout, farthest_m=0.6)
    _hand_out_boxes(layout, [0.6] + [0.3] * (layout.robots - 1))


def _recovery(layout: Layout) -> None:
    _hand_out_boxes(layout, trouble(layout))


STAGES: dict[str, Stage] = {
    "single": _sorting,
    "static": _sorting,
    "dynamic": scattered,
    "recovery": _recovery,
}
