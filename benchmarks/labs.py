"""The test labs' CPU time, and their picture: python benchmarks/labs.py docs/images/labs.png"""

import argparse
import time

import cv2
import numpy as np
from PIL import Image

from boxpush_core.arena import load_arena
from boxpush_core.images import Pixels
from boxpush_sim.drivers import TrafficOperator, fleet_commands
from boxpush_sim.labs.lab import lab_names, load_lab
from boxpush_sim.labs.simulation import LabSimulation


def view(name: str) -> Pixels:
    """From the robot that best faces the arena's centre."""
    simulation = LabSimulation(load_lab(name), load_arena(), 10, seed=3)
    x, y, yaw = simulation.robot_poses.T
    frame = simulation.pixels(int(np.argmin(x * np.cos(yaw) + y * np.sin(yaw))), 256, 144)
    frame = np.pad(frame, ((20, 2), (2, 2), (0, 0)), constant_values=255)
    cv2.putText(frame, name, (2, 15), cv2.FONT_HERSHEY_SIMPLEX, 0.45, (0, 0, 0), 1, cv2.LINE_AA)
    return frame


def timing(robots: int, steps: int = 50) -> str:
    simulation = LabSimulation(load_lab("practice-1"), load_arena(), robots, 0, steady=True)
    simulation.pixels(0)  # Builds the scenery.
    physics_s = frames_s = 0.0
    for _ in range(steps):
        commands = fleet_commands(TrafficOperator(), simulation)
        start_s = time.process_time()
        simulation.step(commands)
        stepped_s = time.process_time()
        for robot in range(robots):
            simulation.pixels(robot)
        physics_s += stepped_s - start_s
        frames_s += time.process_time() - stepped_s
    return (
        f"{robots} robots: {1000 * frames_s / steps / robots:.1f} ms a frame, "
        f"physics at {simulation.time_s / physics_s:.0f} times real time"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("picture", nargs="?", help="where to save a view of each of the eight")
    if path := parser.parse_args().picture:
        views = [view(name) for name in lab_names(["all"])]
        sheet = Image.fromarray(np.vstack([np.hstack(views[:4]), np.hstack(views[4:])]))
        sheet.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=3).save(path, optimize=True)
    print(timing(10), timing(40), sep="\n")
