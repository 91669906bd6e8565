"""The demo: the `traffic` policy of the scaling experiment, and then a fleet over ROS topics."""

import shutil
import sys
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from boxpush_core.errors import UserError
from boxpush_eval import CLEARING_S, STEADY_S
from boxpush_eval.results import ResultsFile, Run
from boxpush_eval.results.charts import plot_progress
from boxpush_eval.simulated.evaluation import as_they_end, with_code
from boxpush_eval.simulated.ros_fleet import run_over_ros
from boxpush_eval.simulated.runner import LocalWorkers
from boxpush_eval.simulated.scenario import Scenario
from boxpush_eval.simulated.scorecard import Scorecard
from boxpush_eval.study.planning.budgets import BUDGETS
from boxpush_eval.study.planning.jobs import Collecting, Training
from boxpush_eval.study.planning.loading import load_experiments
from boxpush_eval.study.planning.plan import Choices, plan_training
from boxpush_eval.study.running.scheduling import WORKER_ENVIRONMENT, run_all
from boxpush_eval.study.storage.store import Store
from boxpush_policy.model_file import read_model

POLICY = "traffic"
ROBOTS = 10
STEADY_FLEETS = ROBOTS, 40


class Demo(NamedTuple):
    clearing: list[Run]
    steady: list[Run]
    model: Path
    video: Path
    answered: float  # the share of camera frames that got a command


def demo(out: Path, samples: int, seed: int, epochs: int | None, seconds: float | None) -> Demo:
    _announce(f"[1/3] A scripted operator teaches the traffic rules, in {samples} samples.")
    model = _teach(planned_rounds(samples, seed, epochs), out)

    _announce(f"[2/3] {ROBOTS} policy nodes drive {ROBOTS} simulated robots over ROS topics.")
    fleet = Scenario(ROBOTS, seed, model=model, seconds=seconds or CLEARING_S)
    card, video = Scorecard(fleet.simulation(), fleet.seconds), out / "fleet.mp4"
    answered = run_over_ros(card, model, video, out / "policy_nodes.log")
    runs = {0: with_code(card.run(fleet.label, fleet.task, seed, read_model(model).sha256))}
    (out / "steady-state").mkdir()
    files = {False: ResultsFile(out), True: ResultsFile(out / "steady-state")}
    files[False].add(runs)

    _announce("[3/3] The policy in steady state; the operator and random driving for comparison.")
    steady = replace(fleet, steady=True, seconds=seconds or STEADY_S)
    others = [replace(steady, robots=robots) for robots in STEADY_FLEETS]
    others += [replace(fleet, driver=driver) for driver in ("traffic", "random")]
    with LocalWorkers(None) as workers:
        for place, run in as_they_end(others, workers):
            runs[1 + place] = run
            files[run.steady].add({1 + place: run})
    ordered = [run for _, run in sorted(runs.items())]
    clearing = [run for run in ordered if not run.steady]
    plot_progress(clearing, out / "progress.png")
    return Demo(clearing, [run for run in ordered if run.steady], model, video, answered)


def planned_rounds(samples: int, seed: int, epochs: int | None) -> list[Training]:
    """At full size and seed 0, these are the very jobs of `study scaling`."""
    (experiment,) = load_experiments(["scaling"])
    full = sum(experiment.datasets[name].samples for name in experiment.policies[POLICY].data)
    datasets = {
        name: spec.model_copy(
            update={"samples": max(1, round(samples / full * spec.samples)), "per_seed": True}
        )
        for name, spec in experiment.datasets.items()
    }
    length = {"training": {"epochs": epochs, "min_steps": 0}} if epochs else {}
    policies = {
        name: spec.model_copy(update={"recipe": spec.recipe | length})
        for name, spec in experiment.policies.items()
    }
    resized = experiment.model_copy(update={"datasets": datasets, "policies": policies})
    rounds = [plan_training(resized, Choices(BUDGETS["cpu"]), POLICY, seed)]
    while earlier := rounds[0].start_from:
        rounds.insert(0, earlier)
    return rounds


def _teach(rounds: list[Training], out: Path) -> Path:
    """Leaves `bags/` and the last round's `model/` in `out`, and returns the model's file."""
    store = Store(out / "rounds")
    # Only one training runs at a time, so it may take all cores.
    with store.writing(), LocalWorkers(None, WORKER_ENVIRONMENT) as workers:
        for number, training in enumerate(rounds, 1):
            how = "takes over from the policy so far" if number > 1 else "drives one robot"
            _announce(f"Round {number} of {len(rounds)}: the operator {how}.")
            for what, jobs in (("collecting", training.needs), ("training", [training])):
                if failures := run_all(jobs, store, workers, what):
                    raise UserError(failures[0])
    (out / "bags").mkdir()
    for dataset in (job for job in rounds[-1].needs if isinstance(job, Collecting)):
        dataset.bag(store.out).rename(out / "bags" / dataset.name)
    rounds[-1].model(store.out).parent.rename(out / "model")
    shutil.rmtree(store.out)  # So that nobody takes a half-taught model to a robot.
    return out / "model" / "policy.tflite"


def _announce(text: str) -> None:
    print(f"\n{text}", file=sys.stderr, flush=True)
