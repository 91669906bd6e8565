"""Simulations whose robots and boxes stand where a test puts them."""

from boxpush_core.arena import load_arena
from boxpush_sim.simulation import Simulation

ARENA = load_arena()


def staged(robots, boxes=(), seed=0, arena=ARENA, **options):
    """Each pose is (x, y, yaw). The arena's other boxes are left out."""

    def stage(layout):
        layout.poses[: len(robots) + len(boxes)] = [*robots, *boxes]

    return Simulation(arena, len(robots), seed, stage=stage, **options)


def hold(simulation, command, seconds):
    for _ in range(round(5 * seconds)):
        simulation.step([command] * simulation.robots)
