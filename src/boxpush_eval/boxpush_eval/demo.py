"""The whole path in simulation: demonstrations, training, and a fleet over ROS topics."""

import sys
from pathlib import Path
from typing import NamedTuple

from boxpush_core.marks import STATIC_MIX
from boxpush_eval import results
from boxpush_eval.evaluation import Job, run_job
from boxpush_eval.ros_fleet import run_over_ros
from boxpush_eval.scorecard import Scorecard
from boxpush_eval.summary import plot_progress
from boxpush_policy.model_file import read_model
from boxpush_sim.collection import collect

ROBOTS = 10


class Demo(NamedTuple):
    runs: list[results.Run]
    model: Path
    video: Path
    answered: float  # the share of camera frames that got a command


def _announce(step: int, text: str) -> None:
    print(f"\n[{step}/4] {text}", file=sys.stderr, flush=True)


def demo(out: Path, samples: int, seed: int, epochs: int | None, seconds: float) -> Demo:
    _announce(1, f"A scripted operator drives one robot, for {samples} samples.")
    shares = {kind: count / sum(STATIC_MIX.values()) for kind, count in STATIC_MIX.items()}
    bags = [
        collect(kind, round(share * samples), out / "bags" / kind, robots=ROBOTS, seed=seed).bag
        for kind, share in shares.items()
    ]

    _announce(2, "Training the compact recipe on those bags.")
    from boxpush_training.pipeline import train  # TensorFlow takes seconds to load.

    model = train(bags, out / "model", recipe="compact", epochs=epochs, seed=seed).model

    _announce(3, f"{ROBOTS} policy nodes drive {ROBOTS} simulated robots over ROS topics.")
    job, video = Job(ROBOTS, seed, seconds=seconds), out / "fleet.mp4"
    card = Scorecard(job.simulation(), seconds)
    answered = run_over_ros(card, model, video, out / "policy_nodes.log")
    runs = [card.run("model", job.task, seed, read_model(model).sha256)]

    _announce(4, "For comparison: the operator on every robot, and random driving.")
    runs += [
        run_job(Job(ROBOTS, seed, driver, seconds=seconds)) for driver in ("onboard", "random")
    ]
    results.save(runs, out)
    plot_progress(runs, out / "progress.png")
    return Demo(runs, model, video, answered)
