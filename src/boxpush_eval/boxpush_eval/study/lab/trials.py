"""The real trials that a study needs, and those that have been run."""

import itertools
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from boxpush_core.cli.tables import for_shell
from boxpush_eval.results import FILE_NAME, INCOMPLETE, Run
from boxpush_eval.results.identity import arena_sha256
from boxpush_eval.results.reading import read_unnamed
from boxpush_eval.results.tables import Rows
from boxpush_eval.study.planning.experiment import Experiment
from boxpush_eval.study.planning.jobs import Running, Training
from boxpush_eval.study.planning.plan import Cell
from boxpush_eval.study.storage.store import Store

_TIMING = 0.05  # A trial stops a little before or after its time.


def as_clearing(experiment: Experiment) -> Experiment:
    """With the paper's trial for each steady run, in which someone would have to return boxes."""
    clearing = {"steady": False, "seconds": None}
    evaluations = {
        name: spec.model_copy(update=clearing if spec.steady else {})
        for name, spec in experiment.evaluations.items()
    }
    return experiment.model_copy(update={"evaluations": evaluations})


class LabTrials:
    """A trial counts for the model that drove it, whatever its folder or condition is called."""

    def __init__(self, store: Store) -> None:
        self._store, self.folder = store, store.out / "trials"
        self._all = read_unnamed(self.folder) if any(self.folder.rglob(FILE_NAME)) else []
        self._codes = store.codes if self._all else []
        self._whole: dict[object, list[Run]] = defaultdict(list)
        for run in self._all:
            if run.seed is None and INCOMPLETE not in run.condition:
                self._whole[run.model_sha256, run.task, run.steady, run.robots].append(run)

    def runs_of(self, jobs: list[Running]) -> list[Run]:
        training, wanted = jobs[0].training, jobs[0].scenario
        if not (model := training and self._store.model_row(training)):
            return []
        alike = self._whole[
            model.model_sha256, Path(wanted.task).stem, wanted.steady, wanted.robots
        ]
        shortest_s, longest_s = (1 - _TIMING) * wanted.seconds, (1 + _TIMING) * wanted.seconds
        arenas = arena_sha256(wanted.arena), None  # Older results do not say.
        return [
            run
            for run in alike
            if run.arena_sha256 in arenas and run.boxes == wanted.arena.box_count
            if run.seconds <= longest_s and (run.cleared or run.seconds >= shortest_s)
        ]

    def reuse(self, training: Training) -> Training:
        """Hours with real robots cannot be done again: once they begin, trained models stay."""
        twins = (replace(training, code=code) for code in self._codes)
        return next(filter(self._store.has, twins), training)

    def uncounted(self, cells: Iterable[Cell]) -> list[Run]:
        counted = {run for cell in cells for jobs in cell.replicates for run in self.runs_of(jobs)}
        return [run for run in self._all if run not in counted]

    def left(self, cells: Iterable[Cell]) -> Rows:
        """A row for each trial still to run. Those of one model stand together."""
        by_model: dict[str, dict[object, list[Running]]] = defaultdict(dict)
        for jobs in (jobs for cell in cells for jobs in cell.replicates):
            training, run = jobs[0].training, jobs[0].scenario
            if training and self._store.has(training):
                settings, key = (
                    by_model[training.id],
                    (run.task, run.steady, run.seconds, run.robots),
                )
                settings[key] = max(settings.get(key, jobs), jobs, key=len)
        rows: Rows = []
        for settings in by_model.values():
            numbers = itertools.count(1)
            for jobs in settings.values():
                for job in jobs[len(self.runs_of(jobs)) :]:
                    assert job.training
                    folders = (self.folder / f"{job.training.id}-{number}" for number in numbers)
                    out = next(folder for folder in folders if not folder.exists())
                    rows.append(
                        _trial(job, job.training.seed, job.training.model(self._store.out), out)
                    )
        return rows


def _trial(job: Running, seed: int, model: Path, out: Path) -> dict[str, object]:
    run = job.scenario
    options = ["--model", str(model), "--condition", f"{job.name}-seed{seed}", "--task", run.task]
    options += ["--seconds", f"{run.seconds:g}", *["--steady"] * run.steady, "--out", str(out)]
    words = " ".join(map(for_shell, options))
    return {
        "policy": job.name,
        "training_seed": seed,
        "robots": run.robots,
        "model": str(model),
        "command": f"boxpush trial $ROBOTS_{run.robots} $CAMERA {words}",
    }
