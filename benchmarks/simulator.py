"""The simulator's speed: ./run exec python benchmarks/simulator.py [--model policy.tflite]"""

import argparse
import sys
import time
from pathlib import Path

from boxpush_core.arena import load_arena
from boxpush_core.tables import table
from boxpush_policy.policy import Policy
from boxpush_sim.drivers import Driver, OnboardOperator, PolicyDriver, fleet_commands
from boxpush_sim.simulation import Simulation

sys.path.append(str(Path(__file__).parents[1] / "tests" / "support"))
from mujoco_camera import reference_frames

SEED = 1000
FLEETS = (10, 40)


def camera_row(robots: int) -> list[object]:
    """MuJoCo draws just 72 rows, with 4x multisampling and no shadows, to be fast."""
    simulation, rounds = Simulation(load_arena(), robots, SEED), 100
    start_s = time.process_time()
    for robot in list(range(robots)) * rounds:
        simulation.frame(robot)
    ours_s = (time.process_time() - start_s) / (robots * rounds)
    _, mujoco_s = reference_frames(robots, SEED, rows=72)
    return [robots, f"{1 / ours_s:.0f}", f"{1 / mujoco_s:.0f}", f"{mujoco_s / ours_s:.0f}x"]


def times_real_time(driver: Driver, robots: int) -> str:
    simulation = Simulation(load_arena(), robots, SEED, steady=True)
    start_s = time.process_time()
    while simulation.time_s < 60:
        simulation.step(fleet_commands(driver, simulation))
    return f"{simulation.time_s / (time.process_time() - start_s):.0f}x"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", type=Path, help="also time a fleet that runs this policy")
    model = parser.parse_args().model
    drivers: dict[str, Driver] = {"onboard operator": OnboardOperator()}
    if model:
        drivers["model"] = PolicyDriver(Policy.load(model))
    print("Frames of 96 x 72 for each second of CPU time")
    print(table(["robots", "ours", "MuJoCo on OSMesa", "ratio"], map(camera_row, FLEETS)))
    print("\nSimulated time for each second of CPU time, in steady state")
    rows = [
        [name, *(times_real_time(driver, n) for n in FLEETS)] for name, driver in drivers.items()
    ]
    print(table(["driver", *(f"{robots} robots" for robots in FLEETS)], rows))


if __name__ == "__main__":
    main()
