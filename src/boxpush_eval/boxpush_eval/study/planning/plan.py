"""Turns experiments into jobs."""

import functools
import json
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from boxpush_core.arena import load_arena
from boxpush_core.description import Description, pimouse
from boxpush_core.errors import UserError
from boxpush_core.files.settings import nearest
from boxpush_eval import STEADY_S
from boxpush_eval.simulated.scenario import Scenario
from boxpush_eval.study.planning.budgets import Budget
from boxpush_eval.study.planning.experiment import (
    DatasetSpec,
    EvaluationSpec,
    Experiment,
    PolicySpec,
)
from boxpush_eval.study.planning.jobs import Code, Collecting, Recorded, Running, Training
from boxpush_training.recipe import Recipe, load_recipe

MAX_RUNS = 200_000
SEED_STRIDE = 1000  # between the seeds of a dataset's copies, one for each training seed


class Cell(NamedTuple):
    """One policy in one setting: a bar of a figure."""

    experiment: str
    policy: str
    evaluation: str
    robots: int
    replicates: list[list[Running]]  # for each training seed, its runs


class Shortfall(NamedTuple):
    """A dataset that a lab has yet to record, or to finish."""

    name: str
    spec: DatasetSpec
    samples: int
    recorded: int
    robots: int
    policies: dict[str, Training | None]  # that recording needs; None until their own data is there


class Plan(NamedTuple):
    cells: list[Cell]
    shortfalls: list[Shortfall]

    @property
    def runs(self) -> list[Running]:
        return [job for cell in self.cells for runs in cell.replicates for job in runs]


class _Unrecorded(Exception):
    pass


@dataclass(frozen=True)
class Choices:
    budget: Budget
    only: Sequence[str] = ()
    seeds: int | None = None
    # A lab's own dataset of this name, in the place of a scripted one: given kind and samples.
    recordings: Callable[[str, str, int], Recorded] | None = None
    code: Code = field(default_factory=Code.installed)
    robot: Description | None = None  # that collects, if not the printed one
    # Given a training, the one to use: itself, or its twin from earlier code.
    reuse: Callable[[Training], Training] = lambda training: training


def plan(experiments: Sequence[Experiment], choices: Choices) -> Plan:
    known = [name for experiment in experiments for name in experiment.compare]
    for name in choices.only:
        if name not in known:
            raise UserError(
                f"no policy '{name}' is compared: did you mean '{nearest(name, known)}'?"
            )
    cells, runs = [], 0
    shortfalls: dict[str, Shortfall] = {}
    for experiment in experiments:
        for cell in _Planner(experiment, choices, shortfalls).cells():
            runs += sum(map(len, cell.replicates))
            if runs > MAX_RUNS:
                raise UserError(f"the study has over {MAX_RUNS} runs: use fewer seeds or runs.")
            cells.append(cell)
    return Plan(cells, list(shortfalls.values()))


def plan_training(experiment: Experiment, choices: Choices, policy: str, seed: int) -> Training:
    """One policy's training, and through it all that it needs."""
    return _Planner(experiment, choices, {}).training(policy, seed)


class _Planner:
    def __init__(
        self, experiment: Experiment, choices: Choices, shortfalls: dict[str, Shortfall]
    ) -> None:
        self._shortfalls = shortfalls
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
                trainings = [self._if_recorded(name, seed) for seed in range(seeds)]
            if choices.recordings and trainings[0] is None:  # No script drives real robots.
                continue
            for key, spec in experiment.evaluations.items():
                if key not in (policy.evaluations or [key]):
                    continue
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
        scenario = functools.partial(
            Scenario,
            driver=policy.driver or "model",
            task=str(spec.task),
            loaded=arena,
            steady=spec.steady,
            seconds=float(self.budget.seconds(seconds)),
            conditions=spec.conditions,
            lab=spec.lab,
            description=pimouse(spec.finger_m),
        )
        seeds = range(spec.first_seed, spec.first_seed + self.budget.runs(policy.runs or spec.runs))
        code = self.choices.code
        return [Running(name, training, scenario(robots, seed), code=code) for seed in seeds]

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

    def _if_recorded(self, name: str, seed: int) -> Training | None:
        try:
            return self.training(name, seed)
        except _Unrecorded:
            return None

    def training(self, name: str, seed: int) -> Training:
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
        counts: dict[str, int] = {}
        for key, count in next(each.data for each in line if each.data).items():
            held = self.experiment.datasets[key].samples
            counts[key] = held if count == "all" else count
            if counts[key] > held:
                raise self._refusal(name, f"it takes {count} samples of '{key}', which has {held}")
        datasets = self._recorded(counts) or self._scripted(name, counts, seed)
        start = self.training(parent, seed) if parent else None
        if start and (start.recipe.input, start.recipe.network) != (recipe.input, recipe.network):
            raise self._refusal(name, f"its input or network is not that of '{parent}': match them")
        data = tuple(zip(datasets, map(self.budget.samples, counts.values()), strict=True))
        checked, code = not self.budget.token, self.choices.code
        return self.choices.reuse(Training(name, seed, recipe, data, start, checked, code=code))

    def _scripted(self, policy: str, names: Iterable[str], seed: int) -> Sequence[Collecting]:
        jobs = [self._dataset(name, seed) for name in names]
        if len({json.dumps(job.description | {"samples": 0}) for job in jobs}) < len(jobs):
            raise self._refusal(policy, "two of its datasets would be the same: give one a 'seed'")
        return jobs

    def _recorded(self, names: Collection[str]) -> Sequence[Collecting | Recorded]:
        if not (recordings := self.choices.recordings):
            return []
        found = []
        for name in names:
            spec = self.experiment.datasets[name]
            samples = self.budget.samples(spec.samples)
            if (dataset := recordings(name, spec.kind, samples)).samples >= samples:
                found.append(dataset)
            else:
                policies = {key: self._if_recorded(each, 0) for key, each in spec.policies.items()}
                self._shortfalls[name] = Shortfall(
                    name, spec, samples, dataset.samples, self._robots(spec), policies
                )
        if len(found) < len(names):
            raise _Unrecorded
        return found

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
        if recipe.network.encoder not in ("compact", "mobilenet") or recipe.loss.extra:
            raise self._refusal(name, "use the encoder compact or mobilenet, and no extra loss")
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

    def _robots(self, spec: DatasetSpec) -> int:
        usual = self._arena(spec.task).defaults.demonstration_robots
        return 1 if spec.kind == "single" else spec.robots or usual

    def _dataset(self, name: str, training_seed: int) -> Collecting:
        spec = self.experiment.datasets[name]
        per_seed = bool(spec.policies) if spec.per_seed is None else spec.per_seed
        seed, arena = training_seed if per_seed else 0, self._arena(spec.task)
        keywords = spec.keywords | {
            "seed": spec.seed + SEED_STRIDE * seed,
            "robots": self._robots(spec),
        }
        if self.choices.robot:
            keywords["description"] = self.choices.robot.model_dump(mode="json")
        policies = {key: self.training(policy, seed) for key, policy in spec.policies.items()}
        samples = self.budget.samples(spec.samples)
        return Collecting(name, samples, arena, keywords, policies, code=self.choices.code)
