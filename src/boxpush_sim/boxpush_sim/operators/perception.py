"""What a scripted operator makes out of a simulation."""

import math

import numpy as np

from boxpush_core.arena import Flags
from boxpush_sim.operators.view import View
from boxpush_sim.simulation import Simulation

# Less of a thing than this is lost in a 96 x 72 frame.
_NOTICED_PIXELS = 2.0


def _view(simulation: Simulation, robot: int, known: Flags) -> View:
    """`known` has a flag for each of the scene's things."""
    pose = simulation.robot_poses[robot]
    cos, sin = math.cos(pose[2]), math.sin(pose[2])
    turn = np.array([[cos, -sin], [sin, cos]])
    arena, first_tower = simulation.arena, simulation.robots + len(simulation.box_poses)
    others = known[: simulation.robots] & ~simulation.lost
    others[robot] = False
    boxes = known[simulation.robots : first_tower] & simulation.on_floor
    towers = known[first_tower:-1]
    accepted = [[kind.name in goal.accepts for goal in arena.goals] for kind in arena.boxes]
    box_goals = np.repeat(accepted, [kind.count for kind in arena.boxes], 0)[boxes]
    offsets_m = simulation.box_poses[boxes, None, :2] - [goal.centre_m for goal in arena.goals]
    depths_m = (np.divide([goal.size_m for goal in arena.goals], 2) - np.abs(offsets_m)).min(axis=2)
    return View(
        boxes_m=(simulation.box_poses[boxes, :2] - pose[:2]) @ turn,
        box_goals=box_goals[:, towers],
        depths_m=np.where(box_goals, depths_m, -math.inf).max(axis=1),
        robots_m=(simulation.robot_poses[others, :2] - pose[:2]) @ turn,
        towers_m=(np.array([goal.tower_m for goal in arena.goals])[towers] - pose[:2]) @ turn,
        pose=pose,
    )


def onboard_view(simulation: Simulation, robot: int) -> View:
    """Only what shows in the robot's frame: nothing behind it, hidden, or too small to make out."""
    return _view(simulation, robot, simulation.seen(robot) >= _NOTICED_PIXELS)


def direct_view(simulation: Simulation, robot: int) -> View:
    """Everything, as a person who stands beside the arena sees it."""
    return _view(simulation, robot, np.ones(simulation.scene.owners[-1] + 1, bool))
