"""Finds and checks the results that a report compares."""

import itertools
import json
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import pydantic

from boxpush_core.errors import UserError
from boxpush_eval.results import FILE_NAME, FORMAT_VERSION, Run

MAX_FILE_BYTES = 200_000_000
_ROUNDING_S = 0.1
_RANGES = {"seconds": (0.001, 1e9)} | dict.fromkeys(
    ["robots", "boxes", "robots_lost", "travel_m", "stuck_s", "limit_s"], (0, 1e9)
)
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
    except json.JSONDecodeError as error:
        raise UserError(f"{path}, line {error.lineno} is not JSON: {wanted}.") from None
    except (ValueError, KeyError, TypeError, RecursionError):
        raise UserError(f"{path} holds no results: {wanted}.") from None
    for number, run in enumerate(runs):
        if fault := _fault(run):
            raise UserError(f"{path}: runs.{number}.{fault}: correct or remove that run.")
    return runs


def _fault(run: Run) -> str | None:
    """A number that no run can have. JSON lets NaN through, and a hand edit anything."""
    for key, (least, most) in _RANGES.items():
        value = getattr(run, key)
        if value is not None and not least <= value <= most:
            return f"{key} is {value}, but must be from {least:g} to {most:g}"
    times_s = 0, *run.delivery_times_s, run.seconds + _ROUNDING_S
    if not all(earlier <= later for earlier, later in itertools.pairwise(times_s)):
        return f"delivery_times_s must be numbers that rise from 0 to the end at {run.seconds:g} s"
    return None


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
    task = _task_namer(named + unnamed)
    named, unnamed = ([replace(run, task=task(run)) for run in runs] for runs in (named, unnamed))
    # A run that comes twice, as a copy or a repeated seed, is still one observation.
    distinct = {_outcome(run): run for run in named + _told_apart(unnamed)}
    return _one_score_a_film(list(distinct.values()))


def read_unnamed(path: Path) -> list[Run]:
    """Each run under this path once, with its task and condition as they were saved."""
    return _one_score_a_film(list(dict.fromkeys(_runs_under(path))))


def _outcome(run: Run) -> Run:
    return replace(run, arena_sha256=None, code_sha256=None)


def _task_namer(runs: list[Run]) -> Callable[[Run], str]:
    """Gives each arena a name of its own, since the files of two arenas may share one."""
    recorded: dict[tuple[str, int], set[str]] = defaultdict(set)
    for run in runs:
        recorded[run.task, run.boxes] |= {run.arena_sha256} if run.arena_sha256 else set()

    def arena(run: Run) -> str:
        # Older results hold no hash. They stand beside the one arena that they may be of.
        hashes = {run.arena_sha256} if run.arena_sha256 else recorded[run.task, run.boxes]
        which = min(hashes)[:8] if len(hashes) == 1 else "not recorded"
        return f"{run.boxes} boxes, arena {which}"

    arenas: dict[str, set[str]] = defaultdict(set)
    for run in runs:
        arenas[run.task].add(arena(run))
    return lambda run: f"{run.task} ({arena(run)})" if len(arenas[run.task]) > 1 else run.task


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
        if len({replace(_outcome(run), source=None) for run in best}) > 1:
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


def _traits(run: Run) -> tuple[str | None, ...]:
    """All else that decides a result, in words. None where a trait does not apply."""
    simulated = run.seed is not None
    return (
        (run.model_sha256 or "no model")[:8],
        "simulated" if simulated else "real",
        f"{run.limit_s:g} s" if run.limit_s else None,
        f"code {run.code_sha256[:8]}" if run.code_sha256 else "older code" if simulated else None,
        "" if run.arena_sha256 else "arena not recorded",
    )


def _told_apart(runs: list[Run]) -> list[Run]:
    """Where the runs of one condition differ in a trait, it is added to their condition."""
    alike: dict[tuple[str, bool, str], set[tuple[str | None, ...]]] = defaultdict(set)
    for run in runs:
        alike[run.task, run.steady, run.condition].add(_traits(run))
    differing = {
        key: [len(set(values) - {None}) > 1 for values in zip(*found, strict=True)]
        for key, found in alike.items()
    }

    def condition(run: Run) -> str:
        traits = itertools.compress(_traits(run), differing[run.task, run.steady, run.condition])
        notes = ", ".join(filter(None, traits))
        return f"{run.condition} ({notes})" if notes else run.condition

    return [replace(run, condition=condition(run)) for run in runs]
