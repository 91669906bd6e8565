"""Turns experiments into jobs."""

import functools
import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from boxpush_core.arena import load_arena
from boxpush_core.errors import UserError
from boxpush_core.settings import nearest
from boxpush_eval import STEADY_S, evaluation
from boxpush_eval.study.budgets import Budget
from boxpush_eval.study.experiment import EvaluationSpec, Experiment, PolicySpec
from boxpush_eval.study.jobs import Collecting, Recorded, Running, Training
from boxpush_training.recipe import Recipe, load_recipe

MAX_RUNS = 200_000
_SEED_STRIDE = 1000  # between the seeds of a dataset's copies, one for each training seed


class Cell(NamedTuple):
    """One policy in one setting: a bar of a figure."""

    experiment: str
    policy: str
    evaluation: str
    robots: int
    replicates: list[list[Running]]  # for each training seed, its runs


class Unrecorded(Exception):
    """A lab does not have this dataset yet."""


# Given a dataset as the simulator would make it, the lab's own.
Recordings = Callable[[Collecting], Recorded]


@dataclass(frozen=True)
class Choices:
    budget: Budget
    only: Sequence[str] = ()
    seeds: int | None = None
    recordings: Recordings | None = None


def plan(experiments: Sequence[Experiment], choices: Choices) -> list[Cell]:
    known = [name for experiment in experiments for name in experiment.compare]
    for name in choices.only:
        if name not in known:
            raise UserError(
                f"no policy '{name}' is compared: did you mean '{nearest(name, known)}'?"
            )
    cells, runs = [], 0
    for experiment in experiments:
        for cell in _Planner(experiment, choices).cells():
            runs += sum(map(len, cell.replicates))
            if runs > MAX_RUNS:
                raise UserError(f"the study has over {MAX_RUNS} runs: use fewer seeds or runs.")
            cells.append(cell)
    return cells


class _Planner:
    def __init__(self, experiment: Experiment, choices: Choices) -> None:
        self.experiment, self.choices, self.budget = experiment, choices, choices.budget
        self._arena = functools.cache(load_arena)
        self._base = functools.cache(load_recipe)
        self._trainings: dict[tuple[str, int], Training] = {}
        self._open: list[str] = []

    def cells(self) -> Iterator[Cell]:
        experiment, choices = self.experiment, self.choices
        for name in experiment.compare:
            policy = experiment.policies[name]
            if self.budget.name not in policy.budgets or name not in (choices.only or [name]):
                continue
            seeds = choices.seeds or self.budget.seeds(policy.seeds or 1)
            trainings: list[Training | None] = [None]
            if not policy.driver:
                try:
                    trainings = [self._training(name, seed) for seed in range(seeds)]
                except Unrecorded:
                    continue
            for key in policy.evaluations or experiment.evaluations:
                spec = experiment.evaluations[key]
                for robots in (
                    policy.robots or spec.robots or self._arena(spec.task).defaults.robots
                ):
                    runs = [self._runs(name, training, spec, robots) for training in trainings]
                    yield Cell(experiment.name, name, key, robots, runs)

    def _runs(
        self, name: str, training: Training | None, spec: EvaluationSpec, robots: int
    ) -> list[Running]:
        policy, arena = self.experiment.policies[name], self._arena(spec.task)
        seconds = spec.seconds or (STEADY_S if spec.steady else arena.defaults.seconds)
        job = functools.partial(
            evaluation.Job,
            driver=policy.driver or "model",
            task=str(spec.task),
            steady=spec.steady,
            seconds=float(self.budget.seconds(seconds)),
            conditions=spec.conditions,
            finger_m=spec.finger_m,
        )
        seeds = range(spec.first_seed, spec.first_seed + self.budget.runs(policy.runs or spec.runs))
        return [Running(name, training, job(robots, seed), arena) for seed in seeds]

    def _refusal(self, name: str, text: str) -> UserError:
        return UserError(f"{self.experiment.path}: policies.{name}: {text}.")

    def _inherited(self, name: str) -> list[PolicySpec]:
        """The policy, the one that it is like, and so on."""
        names = [name]
        while like := self.experiment.policies[names[-1]].like:
            if like in names:
                raise self._refusal(name, "'like' leads in a circle: remove one")
            names.append(like)
        return [self.experiment.policies[each] for each in names]

    def _training(self, name: str, seed: int) -> Training:
        if (name, seed) not in self._trainings:
            if name in self._open:
                raise self._refusal(name, "it needs itself, to start from or to collect its data")
            self._open.append(name)
            try:
                self._trainings[name, seed] = self._new_training(name, seed)
            finally:
                self._open.pop()
        return self._trainings[name, seed]

    def _new_training(self, name: str, seed: int) -> Training:
        line = self._inherited(name)
        recipe = self._recipe(name, line)
        parent = next((each.start_from for each in line if each.start_from), None)
        start = self._training(parent, seed) if parent else None
        if start and (start.recipe.input, start.recipe.network) != (recipe.input, recipe.network):
            raise self._refusal(name, f"its input or network is not that of '{parent}': match them")
        counts: dict[str, int] = {}
        for key, count in next(each.data for each in line if each.data).items():
            held = self.experiment.datasets[key].samples
            counts[key] = held if count == "all" else count
            if counts[key] > held:
                raise self._refusal(name, f"it takes {count} samples of '{key}', which has {held}")
        scripted = [self._dataset(key, seed) for key in counts]
        if len({json.dumps(each.description | {"samples": 0}) for each in scripted}) < len(counts):
            raise self._refusal(name, "two of its datasets would be the same: give one a 'seed'")
        datasets = self._recorded(scripted)
        data = tuple(zip(datasets, map(self.budget.samples, counts.values()), strict=True))
        return Training(name, seed, recipe, data, start, checked=not self.budget.token)

    def _recorded(self, scripted: list[Collecting]) -> Sequence[Collecting | Recorded]:
        recordings = self.choices.recordings
        return [recordings(each) for each in scripted] if recordings else scripted

    def _recipe(self, name: str, line: list[PolicySpec]) -> Recipe:
        budget, source = self.budget, f"{self.experiment.path}: policies.{name}"
        recipe = self._base(budget.recipe).changed(budget.changes)
        if base := next((each.base for each in line if each.base), None):
            named = self._base(base)
            if not budget.token or named.network.encoder == "compact":  # Others need a download.
                recipe = named
        for policy in reversed(line):
            recipe = recipe.changed(policy.recipe, source)
            recipe = recipe.changed(self._scaled(name, recipe, policy), source)
        return recipe.changed(budget.changes) if budget.token else recipe

    def _scaled(self, name: str, recipe: Recipe, policy: PolicySpec) -> dict[str, Any]:
        changes: dict[str, Any] = {}
        for section, factors in policy.scale.items():
            for key, factor in factors.items():
                value = getattr(getattr(recipe, section, None), key, None)
                if not isinstance(value, int | float) or isinstance(value, bool):
                    raise self._refusal(name, f"scale: a recipe has no number {section}.{key}")
                scaled = value * factor
                whole = isinstance(value, int)
                changes.setdefault(section, {})[key] = max(1, round(scaled)) if whole else scaled
        return changes

    def _dataset(self, name: str, training_seed: int) -> Collecting:
        spec = self.experiment.datasets[name]
        named = {key: policy for key in ("model", "pupil") if (policy := getattr(spec, key))}
        per_seed = bool(named) if spec.per_seed is None else spec.per_seed
        seed, arena = training_seed if per_seed else 0, self._arena(spec.task)
        robots = 1 if spec.kind == "single" else spec.robots or arena.defaults.demonstration_robots
        keywords = spec.keywords | {"seed": spec.seed + _SEED_STRIDE * seed, "robots": robots}
        policies = {key: self._training(policy, seed) for key, policy in named.items()}
        return Collecting(name, self.budget.samples(spec.samples), arena, keywords, policies)
