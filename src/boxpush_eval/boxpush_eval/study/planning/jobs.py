"""The three kinds of job. Each is known by a hash of all that decides its result, not by name."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from boxpush_core.arena import Arena
from boxpush_eval.results.identity import arena_layout, code_sha256, json_sha256
from boxpush_eval.simulated.scenario import Scenario
from boxpush_sim.demonstrations.collection import collect
from boxpush_training.data.dataset_file import Entry
from boxpush_training.recipe import Recipe


class Code(NamedTuple):
    """A hash of the code behind each kind of job. Older rows record none: theirs are empty."""

    dataset: str = ""
    model: str = ""
    run: str = ""

    @classmethod
    def installed(cls) -> "Code":
        # Training goes by its name, since TensorFlow takes seconds to import.
        modules = collect.__module__, "boxpush_training.pipeline", Scenario.__module__
        return cls(*(code_sha256(module)[:12] for module in modules))


@dataclass(frozen=True, eq=False)
class Job:
    noun: ClassVar[str]
    name: str
    code: Code = field(kw_only=True)

    @property
    def settings(self) -> dict[str, Any]:
        """They leave out their defaults, so that a later release still finds this job's rows."""
        raise NotImplementedError

    @property
    def description(self) -> dict[str, Any]:
        code = getattr(self.code, self.noun)
        return self.settings | ({"code": code} if code else {})

    @property
    def needs(self) -> tuple["Job", ...]:
        return ()

    @cached_property
    def id(self) -> str:
        return f"{self.noun}-{json_sha256(self.description)[:12]}"

    def folder(self, out: Path) -> Path:
        return out / f"{self.noun}s" / self.id


@dataclass(frozen=True, eq=False)
class Collecting(Job):
    noun = "dataset"
    samples: int
    arena: Arena
    keywords: dict[str, Any]  # of `collect`
    policies: dict[str, "Training"]  # those of its keywords that take a model

    @property
    def kind(self) -> str:
        return str(self.keywords["kind"])

    @property
    def settings(self) -> dict[str, Any]:
        policies = {keyword: job.id for keyword, job in self.policies.items()}
        sizes = {"samples": self.samples, "arena": arena_layout(self.arena)}
        return self.keywords | policies | sizes

    @property
    def needs(self) -> tuple[Job, ...]:
        return tuple(self.policies.values())

    def bag(self, out: Path) -> Path:
        return self.folder(out) / self.kind

    def bags(self, out: Path) -> tuple[Entry, ...]:
        return (Entry(path=str(self.bag(out))),)


@dataclass(frozen=True, eq=False)
class Recorded:
    """A lab's own bags, in the place of a scripted dataset."""

    id: str
    kind: str
    samples: int
    entries: tuple[Entry, ...]

    def bags(self, out: Path) -> tuple[Entry, ...]:
        return self.entries


@dataclass(frozen=True, eq=False)
class Training(Job):
    noun = "model"
    seed: int
    recipe: Recipe
    data: tuple[tuple[Collecting | Recorded, int], ...]  # with how many samples to take
    start_from: "Training | None"
    checked: bool  # whether an export that strays from Keras is refused

    @property
    def samples(self) -> int:
        return sum(count for _, count in self.data)

    @property
    def settings(self) -> dict[str, Any]:
        return {
            "seed": self.seed,
            "recipe": self.recipe.model_dump(mode="json", exclude_defaults=True, exclude={"base"}),
            "data": [[dataset.id, count] for dataset, count in self.data],
            "start_from": self.start_from and self.start_from.id,
        }

    @property
    def needs(self) -> tuple[Job, ...]:
        parts = [self.start_from, *(dataset for dataset, _ in self.data)]
        return tuple(part for part in parts if isinstance(part, Job))

    def model(self, out: Path) -> Path:
        return self.folder(out) / "run" / "policy.tflite"


@dataclass(frozen=True, eq=False)
class Running(Job):
    noun = "run"
    training: Training | None  # None for a scripted driver
    scenario: Scenario

    @property
    def settings(self) -> dict[str, Any]:
        keys = "robots", "seed", "driver", "steady", "seconds", "conditions"
        settings = {key: getattr(self.scenario, key) for key in keys}
        settings["finger_m"] = self.scenario.description.pusher.finger_m
        settings |= {"lab": self.scenario.lab} if self.scenario.lab else {}
        model = self.training and self.training.id
        return settings | {"model": model, "arena": arena_layout(self.scenario.arena)}

    @property
    def needs(self) -> tuple[Job, ...]:
        return (self.training,) if self.training else ()
