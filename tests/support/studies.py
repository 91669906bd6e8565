"""Experiments, and made-up rows of their jobs, for tests that need no training."""

import json

from boxpush_eval.study.planning.budgets import BUDGETS
from boxpush_eval.study.planning.loading import load_experiments
from boxpush_eval.study.planning.plan import Choices, plan
from boxpush_eval.study.storage.rows import ModelRow, RunRow


def write_experiment(folder, name="mine", **changes):
    experiment = {
        "datasets": {"alone": {"kind": "single", "samples": 100}},
        "policies": {"plain": {"data": "alone"}},
        "evaluations": {"short": {"steady": True, "seconds": 60, "robots": 2, "runs": 2}},
    }
    path = folder / f"{name}.yaml"
    path.write_text(json.dumps(experiment | changes))
    return str(path)


def planned(*names, budget="cpu", **choices):
    return plan(load_experiments(names), Choices(BUDGETS[budget], **choices))


def model_row(training, sha256=None):
    errors = dict.fromkeys(["linear_error_m_s", "angular_error_rad_s", "int8_difference"], 0.1)
    curves = dict.fromkeys(["cloning_loss", "entropy", "batch_entropy"], (0.6, 0.4))
    return ModelRow(
        job=training.id,
        policy=training.name,
        training_seed=training.seed,
        encoder="compact",
        samples=training.samples,
        model_sha256=sha256 or f"sha-{training.id}",
        cpu_s=1,
        code="",
        code_hashes=training.code,
        **errors,
        **curves,
    )


def run_row(job, delivered=3):
    run = job.scenario
    return RunRow(
        job=job.id,
        policy=job.name,
        training_seed=job.training.seed if job.training else 0,
        task="collection",
        steady=run.steady,
        robots=run.robots,
        seed=run.seed,
        boxes=28,
        limit_s=run.seconds,
        seconds=run.seconds,
        boxes_per_minute=60 * delivered / run.seconds,
        robots_lost=0,
        travel_m=1.5,
        delivery_times_s=[(1 + number) / 4 for number in range(delivered)],
        model_sha256=f"sha-{job.training.id}" if job.training else "",
        cpu_s=1,
        code="",
        code_hashes=job.code,
    )


def fill(store, jobs, delivered=lambda job: 3):
    with store.writing():
        for job in jobs:
            if job.training and not store.model_row(job.training):
                store.add(model_row(job.training))
            store.add(run_row(job, delivered(job)))


def mark_as_made(store, training):
    """Gives a training that has its row a folder too, as if its files were there."""
    folder = training.folder(store.out)
    folder.mkdir(parents=True)
    (folder / "job.json").write_text(json.dumps({"row": store.model_row(training).model_dump()}))
