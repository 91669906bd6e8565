"""The simulated camera. MuJoCo draws just 72 rows, with 4x multisampling and no shadows."""

import resource
from pathlib import Path

from rows import SEED, Cost, Row
from rows.timing import Race, Step, own_process

FLEETS = 4, 10, 40


def _ours(robots: int) -> Step:
    from boxpush_core.arena import load_arena
    from boxpush_sim.simulation import Simulation

    simulation = Simulation(load_arena(), robots, SEED)
    return lambda _: [simulation.frame(robot) for robot in range(robots)]


def _varied(robots: int) -> Step:
    """Each robot is in a lab of its own, so that the time is the mean of many."""
    from boxpush_core.arena import load_arena
    from boxpush_sim.simulation import Simulation
    from boxpush_sim.world.conditions import VARIED

    simulation = Simulation(load_arena(), robots, SEED, conditions=VARIED)
    simulation.draw_new_rooms()
    return lambda _: [simulation.frame(robot) for robot in range(robots)]


def _mujoco(robots: int) -> Cost:
    from mujoco_camera import reference_frames

    cpu_s = min(reference_frames(robots, SEED, rows=72)[1] for _ in range(2))
    return Cost(cpu_s, None, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024 / 1e6)


def measure(_: Path) -> list[Row]:
    ours, varied = {}, {}
    for costs, camera in (ours, _ours), (varied, _varied):
        with Race(camera) as race:
            for robots in FLEETS:
                (fleet,) = race.run(robots)
                costs[robots] = Cost(fleet.cpu_s / robots, None, fleet.peak_mb)
    rows = []
    for robots in FLEETS[1:]:
        with own_process() as worker:
            theirs = worker.submit(_mujoco, robots).result()
        tenth = ours.get(robots // 10)
        growth = ours[robots].seconds / tenth.seconds if tenth else None
        work = f"CPU time for a simulated frame, among {robots} robots"
        rows.append(Row(work, ours[robots], "MuJoCo's software renderer", theirs, 100, growth))
        peer = "MuJoCo's software renderer, in the plain look"
        rows.append(Row(f"{work}, varied", varied[robots], peer, theirs, 50, None))
    return rows
