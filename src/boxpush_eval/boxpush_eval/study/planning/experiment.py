"""An experiment's YAML file."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from boxpush_core.description import pimouse
from boxpush_core.errors import UserError
from boxpush_core.files.settings import Settings
from boxpush_core.labels.marks import KINDS, VIEWS
from boxpush_eval.results import Measure
from boxpush_eval.study import MAX_SEEDS
from boxpush_eval.study.planning.budgets import BUDGETS
from boxpush_sim import MAX_ROBOTS
from boxpush_sim.demonstrations.protocols import RULES, SCRIPTED_DRIVERS, find_protocol
from boxpush_sim.world.conditions import CONDITIONS


def _one_of(*known: str) -> AfterValidator:
    def check(word: str) -> str:
        if word not in known:
            raise ValueError(f"'{word}' is unknown: use one of {', '.join(known)}")
        return word

    return AfterValidator(check)


def _name(value: Any) -> str:
    """Names go into paths, commands and spreadsheets. YAML takes some for numbers."""
    if not re.fullmatch(r"\w[\w.-]{0,59}", str(value)) or value is None:
        raise ValueError(f"{value!r:.70} is no name: use up to 60 letters, digits and hyphens")
    return str(value)


def _one_reading(value: Any) -> Any:
    if isinstance(value, str) and re.fullmatch(r"[1-9]\d?\.\d{3}", value):
        readings = f"{float(value):g} or {value.replace('.', '')}"
        raise ValueError(f"'{value}' can be read in two ways: write {readings}")
    return value


def _distinct(values: tuple[Any, ...]) -> tuple[Any, ...]:
    return tuple(dict.fromkeys(values))


_OneOrMore = BeforeValidator(lambda value: value if isinstance(value, list | tuple) else [value])
Name = Annotated[str, BeforeValidator(_name)]
Names = Annotated[tuple[Name, ...], _OneOrMore, AfterValidator(_distinct)]
Robots = Annotated[int, Field(ge=1, le=MAX_ROBOTS)]
Fleets = Annotated[tuple[Robots, ...], Field(min_length=1), _OneOrMore, AfterValidator(_distinct)]
Samples = Annotated[int, Field(ge=1, le=2_000_000)]
Side = Annotated[int, Field(ge=1, le=1280)]
Seed = Annotated[int, Field(ge=0, lt=2**30)]
Seeds = Annotated[int, Field(ge=1, le=MAX_SEEDS)]
Seconds = Annotated[float, Field(ge=0.2, le=36_000), BeforeValidator(_one_reading)]
Runs = Annotated[int, Field(ge=1, le=1000)]


class DatasetSpec(Settings):
    per_seed: bool | None = None  # by default, if it names a policy
    task: str | None = None
    model: Name | None = None
    pupil: Name | None = None
    samples: Samples
    # From here on, keywords of `collect`. One that is None is left out, also of a job's identity.
    kind: Annotated[str, _one_of(*KINDS)]
    seed: Seed = 0
    robots: Robots | None = None
    view: Annotated[str, _one_of(*VIEWS)] = "onboard"
    rules: Annotated[str, _one_of(*RULES)] | None = None
    conditions: Annotated[str, _one_of(*CONDITIONS)] | None = None
    every_robot: bool | None = None
    frame_size: tuple[Side, Side] | None = None
    finger_m: float = pimouse().pusher.finger_m

    @property
    def policies(self) -> dict[str, str]:
        return self.model_dump(include={"model", "pupil"}, exclude_none=True)

    @property
    def keywords(self) -> dict[str, Any]:
        resolved_by_plan = {"per_seed", "task", "model", "pupil", "samples"}
        return self.model_dump(exclude=resolved_by_plan, exclude_none=True)

    @model_validator(mode="after")
    def _can_be_collected(self) -> Self:
        if self.every_robot and self.model:
            raise ValueError("with 'every_robot' the pupil drives all robots: name it as 'pupil'")
        if not self.every_robot and (self.kind == "dynamic") != (self.model is not None):
            raise ValueError("give 'model', the policy of the other robots, for kind dynamic only")
        if self.kind in ("static", "dynamic") and self.robots == 1:
            raise ValueError(f"{self.kind} demonstrations need other robots: give 2 or more")
        try:
            find_protocol(self.rules or "plain", self.view)
        except UserError as error:
            raise ValueError(str(error).rstrip(".")) from None
        return self


def _whole_datasets(value: Any) -> Any:
    names = [value] if isinstance(value, str) else value
    return {str(name): "all" for name in names} if isinstance(names, list) else value


Data = Annotated[dict[Name, Samples | Literal["all"]], BeforeValidator(_whole_datasets)]


class PolicySpec(Settings):
    label: str | None = None
    like: Name | None = None  # whose way of training this one changes
    data: Data = Field(default_factory=dict)
    base: str | None = None
    recipe: dict[str, dict[str, Any]] = Field(default_factory=dict)
    scale: dict[str, dict[str, float]] = Field(default_factory=dict)
    start_from: Name | None = None
    driver: Annotated[str, _one_of(*SCRIPTED_DRIVERS)] | None = None
    seeds: Seeds | None = None
    runs: Runs | None = None
    robots: Fleets | None = None
    evaluations: Names | None = None
    budgets: Annotated[tuple[Annotated[str, _one_of(*BUDGETS)], ...], _OneOrMore] = tuple(BUDGETS)

    @model_validator(mode="after")
    def _trained_or_scripted(self) -> Self:
        trained = self.like or self.data or self.base or self.recipe or self.scale
        if self.driver and (trained or self.start_from):
            raise ValueError("a scripted 'driver' is not trained: remove the keys about training")
        if not (self.driver or self.data or self.like):
            raise ValueError(
                "give it 'data' to train on, a policy that it is 'like', or a 'driver'"
            )
        return self


class EvaluationSpec(Settings):
    task: str | None = None
    steady: bool = False
    seconds: Seconds | None = None
    robots: Fleets | None = None
    runs: Runs = 5
    first_seed: Seed = 2000
    conditions: str = "usual"
    lab: str | None = None
    finger_m: float = pimouse().pusher.finger_m


class PanelSpec(Settings):
    kind: Literal["bars", "fleet", "progress", "entropy"] = "bars"
    title: str = ""
    evaluation: Name | None = None  # by default the first
    measure: Measure = "throughput"
    policies: Names | None = None
    robots: Fleets | None = None
    marks: dict[Name, Name] = Field(default_factory=dict)  # policy -> the one marked on its bar


class ClaimSpec(Settings):
    text: str
    first: Name
    relation: Literal["above", "not-above", "like"] = "above"
    second: Name
    robots: Robots
    second_robots: Robots | None = None
    times: float = Field(default=1.0, gt=0)  # the second's factor
    evaluation: Name | None = None
    measure: Measure = "throughput"


class ExperimentFile(Settings):
    version: Literal[1] = 1
    about: str = ""
    section: Annotated[str, BeforeValidator(str)] = ""
    uses: Annotated[tuple[str, ...], _OneOrMore] = ()
    task: str | None = None
    seeds: Seeds = 1
    datasets: dict[Name, DatasetSpec] = Field(default_factory=dict)
    policies: dict[Name, PolicySpec] = Field(default_factory=dict)
    compare: Names | None = None  # by default, the policies above
    evaluations: dict[Name, EvaluationSpec] = Field(min_length=1)
    panels: tuple[PanelSpec, ...] = ()
    claims: tuple[ClaimSpec, ...] = ()


class Experiment(ExperimentFile):
    """A file with what it `uses` taken in, and with every task named."""

    name: str
    path: Path
    compare: Names

    def label(self, policy: str) -> str:
        return self.policies[policy].label or policy

    def evaluation(self, name: str | None) -> str:
        return name or next(iter(self.evaluations))
