"""Finds and checks the results that a report compares."""

import json
import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import pydantic

from boxpush_core.errors import UserError
from boxpush_eval.results import FILE_NAME, FORMAT_VERSION, Run

MAX_FILE_BYTES = 200_000_000
_RUNS = pydantic.TypeAdapter(list[Run])


def load(path: Path) -> list[Run]:
    if path.stat().st_size > MAX_FILE_BYTES:
        raise UserError(f"{path} is too large for results (over {MAX_FILE_BYTES} bytes).")
    wanted = f"give a {FILE_NAME} of evaluate, score or trial"
    try:
        document = json.loads(path.read_bytes())
        if document["format_version"] > FORMAT_VERSION:
            raise UserError(f"{path} was written by a newer boxpush: upgrade this one.")
        runs = _RUNS.validate_python(document["runs"])
    except pydantic.ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, ("runs", *first["loc"])))
        raise UserError(f"{path}: {where}: {first['msg']}: {wanted}.") from None
    except (ValueError, KeyError, TypeError, RecursionError):
        raise UserError(f"{path} holds no results: {wanted}.") from None
    for number, run in enumerate(runs):
        if not 0 < run.seconds < math.inf:
            raise UserError(f"{path}: runs.{number} lasts {run.seconds} s: correct or remove it.")
    return runs


def read_runs(arguments: Sequence[str]) -> list[Run]:
    """Each argument is [CONDITION=]PATH: a results file, or a folder that holds some."""
    named: list[Run] = []
    unnamed: list[Run] = []
    for argument in arguments:
        condition, _, location = argument.partition("=")
        if not location or Path(argument).exists():
            unnamed += _runs_under(Path(argument))
        else:
            named += _renamed(_runs_under(Path(location)), condition)
    # A run that comes twice, as a copy or a repeated seed, is still one observation.
    return _one_score_a_film(list(dict.fromkeys(named + _told_apart(unnamed))))


def _renamed(runs: list[Run], name: str) -> list[Run]:
    """One folder may hold a model's runs beside random driving's, which no name may pool."""
    if len({run.condition for run in runs}) == 1:
        return [replace(run, condition=name) for run in runs]
    return [replace(run, condition=f"{name}: {run.condition}") for run in runs]


def _one_score_a_film(runs: list[Run]) -> list[Run]:
    """A film that was scored again is still one run, and a person's count beats the camera's."""
    scores: dict[object, list[Run]] = {}
    for run in runs:
        scores.setdefault((run.condition, run.recording) if run.recording else run, []).append(run)
    kept = []
    for found in scores.values():
        best = [run for run in found if run.corrected] or found
        if len({replace(run, source=None) for run in best}) > 1:
            raise UserError(
                f"{best[0].source} was scored more than once as '{best[0].condition}', with "
                "different results: give only the folder of the score that you trust."
            )
        kept.append(best[0])
    return kept


def _runs_under(path: Path) -> list[Run]:
    path = path.expanduser()
    files = sorted(path.rglob(FILE_NAME)) if path.is_dir() else [path]
    runs = [run for file in files for run in load(file)]
    if not runs:
        raise UserError(f"{path} holds no runs: give the folder of an evaluate, score or trial.")
    return runs


def _told_apart(runs: list[Run]) -> list[Run]:
    """Keeps one condition from pooling two models or time limits, or simulated with real runs."""
    alike: dict[tuple[str, bool, str], set[tuple[str | None, bool, float | None]]] = {}
    for run in runs:
        traits = run.model_sha256, run.seed is None, run.limit_s
        alike.setdefault((run.task, run.steady, run.condition), set()).add(traits)

    def condition(run: Run) -> str:
        found = alike[run.task, run.steady, run.condition]
        models, origins, limits_s = map(set, zip(*found, strict=True))
        notes = [(run.model_sha256 or "no model")[:8]] if len(models) > 1 else []
        notes += ["simulated" if run.seed is not None else "real"] if len(origins) > 1 else []
        notes += [f"{run.limit_s:g} s"] if run.limit_s and len(limits_s - {None}) > 1 else []
        return f"{run.condition} ({', '.join(notes)})" if notes else run.condition

    return [replace(run, condition=condition(run)) for run in runs]
