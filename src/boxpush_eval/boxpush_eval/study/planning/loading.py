"""Reads experiments, and checks every name in them before any work."""

from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import Any

from boxpush_core.arena import DEFAULT_ARENA
from boxpush_core.errors import UserError
from boxpush_core.files.settings import load_settings, nearest, shipped_or_file
from boxpush_eval.study import EXPERIMENTS
from boxpush_eval.study.planning.experiment import Experiment, ExperimentFile


def load_experiments(names: Sequence[str]) -> list[Experiment]:
    """Each is the name of a shipped experiment, or a file."""
    loaded: dict[Path, Experiment] = {}
    found: dict[str, Experiment] = {}
    for name in names:
        experiment = _load(name, loaded, ())
        if found.setdefault(experiment.name, experiment) is not experiment:
            raise UserError(f"two experiments are called '{experiment.name}': rename one file.")
    return list(found.values())


def _beside(name: str, path: Path) -> str:
    """A file that an experiment names counts from the experiment's folder."""
    if Path(name).suffix.lower() not in (".yaml", ".yml"):
        return name
    return str(path.parent / Path(name).expanduser())


def _load(name: str, loaded: dict[Path, Experiment], users: tuple[Path, ...]) -> Experiment:
    path = shipped_or_file(name, EXPERIMENTS, "experiment").resolve()
    if path in users:
        raise UserError(f"{path} uses itself, by way of {users[-1].name}: remove one 'uses'.")
    if path in loaded:
        return loaded[path]
    file = load_settings(ExperimentFile, path)

    def with_task(specs: dict[str, Any]) -> dict[str, Any]:
        tasks = {key: spec.task or file.task or DEFAULT_ARENA for key, spec in specs.items()}
        return {k: specs[k].model_copy(update={"task": _beside(tasks[k], path)}) for k in specs}

    parts: dict[str, dict[str, Any]] = {
        "datasets": with_task(file.datasets),
        "policies": {
            key: spec.model_copy(
                update={
                    "base": spec.base and _beside(spec.base, path),
                    "seeds": spec.seeds or file.seeds,
                }
            )
            for key, spec in file.policies.items()
        },
    }
    for used in (_load(_beside(each, path), loaded, (*users, path)) for each in file.uses):
        for part, specs in parts.items():
            for key, spec in getattr(used, part).items():
                if specs.setdefault(key, spec) != spec:
                    raise UserError(f"{path}: {part}.{key} is also in {used.name}: rename it.")
    own = {"name": path.stem, "path": path, "compare": file.compare or tuple(file.policies)}
    values: dict[str, Any] = dict(file) | parts | own
    values["evaluations"] = with_task(file.evaluations)
    loaded[path] = Experiment.model_construct(**values)
    _check_names(loaded[path], file)
    return loaded[path]


def _check_names(experiment: Experiment, file: ExperimentFile) -> None:
    def check(where: str, what: str, names: Iterable[str | None], known: Collection[str]) -> None:
        for name in names:
            if name is not None and name not in known:
                fix = f"did you mean '{nearest(name, list(known))}'?" if known else "add one."
                raise UserError(f"{experiment.path}: {where}: no {what} '{name}': {fix}")

    if not experiment.compare:
        raise UserError(f"{experiment.path} compares nothing: give it 'policies' or 'compare'.")
    trained = [name for name, policy in experiment.policies.items() if not policy.driver]
    check("compare", "policy", experiment.compare, experiment.policies)
    for name, dataset in file.datasets.items():
        check(f"datasets.{name}", "trained policy", dataset.policies.values(), trained)
    for name, policy in file.policies.items():
        check(f"policies.{name}", "trained policy", (policy.like, policy.start_from), trained)
        check(f"policies.{name}", "dataset", policy.data, experiment.datasets)
    for name in experiment.compare:
        wanted = experiment.policies[name].evaluations or ()
        check(f"policies.{name}", "evaluation", wanted, experiment.evaluations)
    for number, panel in enumerate(file.panels):
        shown = [*(panel.policies or ()), *panel.marks, *panel.marks.values()]
        check(f"panels.{number}", "compared policy", shown, experiment.compare)
        check(f"panels.{number}", "evaluation", [panel.evaluation], experiment.evaluations)
    for number, claim in enumerate(file.claims):
        sides = claim.first, claim.second
        check(f"claims.{number}", "compared policy", sides, experiment.compare)
        check(f"claims.{number}", "evaluation", [claim.evaluation], experiment.evaluations)
