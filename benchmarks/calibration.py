"""`calibrate` against known faults: python benchmarks/calibration.py [--practice]"""

import argparse
import sys
from collections import Counter
from pathlib import Path

import numpy as np

from boxpush_core.description import pimouse
from boxpush_eval.calibration.session import Session
from boxpush_eval.calibration.survey import Mounting
from boxpush_sim.labs.lab import lab_names, load_lab
from boxpush_sim.labs.simulation import LabSimulation

sys.path.insert(0, str(Path(__file__).parents[1] / "tests/support"))
from misbuilt import Misbuilt

FIRST_REPORTED_SEED = 1000


class InTestLab(Misbuilt):
    def build(self, seed, stage):
        names = lab_names(["all" if seed >= FIRST_REPORTED_SEED else "practice"])
        lab, mount = load_lab(names[seed % len(names)]), pimouse().camera
        # A camera that is any higher looks into the marker plate.
        errors = np.random.default_rng([seed, 1]).uniform([-6, -4, -0.03], [6, 4, 0.005])
        keys = "tilt_error_deg", "roll_error_deg", "height_error_m"
        changes = dict(zip(keys, errors, strict=True), scatter_deg=0)
        lab = lab.model_copy(update={"optics": lab.optics.model_copy(update=changes)})
        truth = Mounting(*np.add(errors, [mount.tilt_deg, 0, mount.height_m]))
        return LabSimulation(lab, self.arena, 1, seed, stage=stage), truth


def row(kind, arena, seeds):
    errors, refusals = [], Counter()
    for seed in seeds:
        robot = kind(seed, arena, boxes=3)
        result = Session(robot.arena, pimouse(), None).measure(robot, drive=True)
        if result.problem:
            refusals[result.problem.partition(":")[0]] += 1
        if result.mounting:
            found = result.mounting + (result.motion or (np.nan, np.nan))
            truth = robot.mounting + robot.motion
            errors.append(np.abs(np.subtract(found, truth)) * [1, 1, 1000, 1, 100])
    figures = [f"{np.nanmean(it**2) ** 0.5:.2f} / {np.nanmax(it):.2f}" for it in np.array(errors).T]
    return [kind.__name__, arena, len(seeds) - refusals.total(), *figures, dict(refusals)]


def misplaced(arena, seeds):
    """How many get a figure though they stand up to 0.2 m off, turned by 25 degrees or more."""
    measured = 0
    for seed in seeds:
        off = np.random.default_rng(seed).uniform([-0.2, -0.2, 0.44], [0.2, 0.2, 5.84])
        robot = Misbuilt(seed, arena, off=off, boxes=3)
        measured += bool(Session(robot.arena, pimouse(), None).measure(robot, False).mounting)
    return measured


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--practice", action="store_true", help="the seeds and labs for tuning")
    parser.add_argument("--robots", type=int, default=24)
    parser.add_argument("--arenas", nargs="+", default=["collection", "colour"])
    options = parser.parse_args()
    first = 0 if options.practice else FIRST_REPORTED_SEED
    seeds = range(first, first + options.robots)
    print("RMS / largest error of: tilt and roll (deg), height (mm), drift (deg/m), speed (%)")
    for arena in options.arenas:
        for kind in (Misbuilt, InTestLab):
            print(*row(kind, arena, seeds), sep=" | ", flush=True)
        print("misplaced, yet measured:", misplaced(arena, seeds), flush=True)
