"""What a worker does with a job."""

import functools
import json
import math
import threading
import time
import uuid
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from boxpush_core.description import Description, pimouse
from boxpush_core.errors import UserError
from boxpush_core.files.outputs import atomic
from boxpush_eval.simulated.runner import stderr_to
from boxpush_eval.study.planning.jobs import Code, Collecting, Job, Running, Training
from boxpush_eval.study.storage.rows import Row, RunRow
from boxpush_eval.study.storage.store import RECORD, UNFINISHED, recorded_row
from boxpush_policy.model_file import read_model
from boxpush_sim.demonstrations.collection import collect
from boxpush_training.data.dataset_file import DatasetFile
from boxpush_training.fit import checkpoint, provenance

# Keras and the standard streams belong to the process, however many threads its worker has.
_ONE_AT_A_TIME = threading.Lock()


def perform(job: Job, out: Path) -> Row | None:
    """Doing a job twice, as after a worker's death, does no harm."""
    if not (out / UNFINISHED).is_dir():
        raise UserError(f"the worker does not see {out}: give an --out that all machines share.")
    if getattr(Code.installed(), job.noun) != getattr(job.code, job.noun):
        raise UserError(
            "the worker's code is not the study's: install the same boxpush on all machines, "
            "and do not change it while a study runs."
        )
    with _ONE_AT_A_TIME:
        if isinstance(job, Running):
            return _run(job, out)
        if not (job.folder(out) / RECORD).exists():
            _make(job, out)
    return recorded_row(job.folder(out))


@functools.cache
def _commit() -> str:
    return provenance.code_version().get("commit", "")


def _stamp(job: Job, began_s: float) -> dict[str, Any]:
    cpu_s = round(time.process_time() - began_s, 1)
    code = {"code": _commit(), "code_hashes": job.code}
    return {"job": job.id, "policy": job.name, "cpu_s": cpu_s} | code


def _make(job: Job, out: Path) -> None:
    """The folder appears whole, or not at all."""
    began_s, folder, row = time.process_time(), out / UNFINISHED / uuid.uuid4().hex, None
    folder.mkdir()
    with (folder / "log.txt").open("w", 1, "utf-8", "backslashreplace") as log, stderr_to(log):
        if isinstance(job, Collecting):
            models: dict[str, Any] = {key: each.model(out) for key, each in job.policies.items()}
            bag, keywords = folder / job.kind, dict(job.keywords)
            printed = pimouse(keywords.pop("finger_m"))
            keywords["description"] = Description.model_validate(
                keywords.get("description", printed)
            )
            collect(samples=job.samples, out=bag, arena=job.arena, **keywords, **models)
        elif isinstance(job, Training):
            row = _train(job, out, folder) | _stamp(job, began_s)
    record = _stamp(job, began_s) | {"description": job.description, "row": row}
    with atomic(folder / RECORD) as partial:
        partial.write_text(json.dumps(record, indent=1), encoding="utf-8")
    job.folder(out).parent.mkdir(exist_ok=True)
    if not (job.folder(out) / RECORD).exists():  # A worker that was given up may have finished.
        folder.rename(job.folder(out))


def _train(job: Training, out: Path, folder: Path) -> dict[str, Any]:
    from boxpush_training.pipeline import DEFAULT_TOLERANCE, train  # TensorFlow takes seconds.

    datasets = []
    for each, count in job.data:
        # In a varied lab a few frames are too dark or bright to be samples: all is what is left.
        whole = isinstance(each, Collecting) and count == each.samples
        datasets.append(DatasetFile(bags=each.bags(out), mix={} if whole else {each.kind: count}))
    trained = train(
        datasets,
        folder / "run",
        recipe=job.recipe,
        seed=job.seed,
        start_from=job.start_from.model(out).parent if job.start_from else None,
        tolerance=DEFAULT_TOLERANCE if job.checked else math.inf,
    )
    epochs = [epoch["validation"] for epoch in checkpoint.read(folder / "run").state.epochs]
    scores = {"cloning_loss": "cloning", "entropy": "entropy", "batch_entropy": "batch_entropy"}
    errors = "linear_error_m_s", "angular_error_rad_s", "int8_difference"
    return {
        "training_seed": job.seed,
        "encoder": job.recipe.network.encoder,
        "samples": job.samples,
        "model_sha256": read_model(trained.model).sha256,
        **{key: round(getattr(trained, key), 5) for key in errors},
        **{key: [round(epoch[name], 5) for epoch in epochs] for key, name in scores.items()},
    }


def _run(job: Running, out: Path) -> RunRow:
    began_s = time.process_time()
    scenario = job.scenario
    run = (replace(scenario, model=job.training.model(out)) if job.training else scenario).run()
    rounded = {
        "seconds": round(run.seconds, 2),
        "boxes_per_minute": round(run.boxes_per_minute, 2),
        "travel_m": round(run.travel_m or 0.0, 2),
        "delivery_times_s": [round(time_s, 2) for time_s in run.delivery_times_s],
        "model_sha256": run.model_sha256 or "",
        "training_seed": job.training.seed if job.training else 0,
    }
    return RunRow.model_validate(asdict(run) | rounded | _stamp(job, began_s))
