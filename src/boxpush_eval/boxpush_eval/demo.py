"""The whole path in simulation: demonstrations, training, and a fleet over ROS topics."""

import sys
from pathlib import Path
from typing import NamedTuple

from boxpush_eval import results
from boxpush_eval.evaluation import Job, run_job
from boxpush_eval.ros_fleet import run_over_ros
from boxpush_eval.rounds import teach
from boxpush_eval.scorecard import Scorecard
from boxpush_eval.summary import plot_progress
from boxpush_policy.model_file import read_model

ROBOTS = 10


class Demo(NamedTuple):
    runs: list[results.Run]
    model: Path
    video: Path
    answered: float  # the share of camera frames that got a command


def _announce(step: int, text: str) -> None:
    print(f"\n[{step}/3] {text}", file=sys.stderr, flush=True)


def demo(out: Path, samples: int, seed: int, epochs: int | None, seconds: float) -> Demo:
    _announce(1, f"A scripted operator teaches the traffic rules, in {samples} samples.")
    model = teach(out, samples, seed, epochs)

    _announce(2, f"{ROBOTS} policy nodes drive {ROBOTS} simulated robots over ROS topics.")
    job, video = Job(ROBOTS, seed, seconds=seconds), out / "fleet.mp4"
    card = Scorecard(job.simulation(), seconds)
    answered = run_over_ros(card, model, video, out / "policy_nodes.log")
    runs = [card.run("model", job.task, seed, read_model(model).sha256)]

    _announce(3, "For comparison: the operator on every robot, and random driving.")
    runs += [
        run_job(Job(ROBOTS, seed, driver, seconds=seconds)) for driver in ("traffic", "random")
    ]
    results.save(runs, out)
    plot_progress(runs, out / "progress.png")
    return Demo(runs, model, video, answered)
