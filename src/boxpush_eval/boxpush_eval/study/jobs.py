"""The three kinds of job. Each is known by a hash of all that decides its result, not by name."""

import hashlib
import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar

from boxpush_core.arena import Arena
from boxpush_eval import evaluation
from boxpush_training.dataset_file import Entry
from boxpush_training.recipe import Recipe


@dataclass(frozen=True, eq=False)
class Job:
    noun: ClassVar[str]
    name: str

    @property
    def description(self) -> dict[str, Any]:
        """Settings leave out their defaults, so that a release's new key changes no identity."""
        raise NotImplementedError

    @property
    def needs(self) -> tuple["Job", ...]:
        return ()

    @cached_property
    def id(self) -> str:
        text = json.dumps(self.description, sort_keys=True)
        return f"{self.noun}-{hashlib.sha256(text.encode()).hexdigest()[:12]}"

    def folder(self, out: Path) -> Path:
        return out / f"{self.noun}s" / self.id


def _layout(arena: Arena) -> dict[str, Any]:
    return arena.model_dump(mode="json", exclude_defaults=True, exclude={"defaults"})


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
    def description(self) -> dict[str, Any]:
        policies = {keyword: job.id for keyword, job in self.policies.items()}
        return self.keywords | policies | {"samples": self.samples, "arena": _layout(self.arena)}

    @property
    def needs(self) -> tuple[Job, ...]:
        return tuple(self.policies.values())

    def bags(self, out: Path) -> tuple[Entry, ...]:
        return (Entry(path=str(self.folder(out) / self.kind)),)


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
    def description(self) -> dict[str, Any]:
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
    run: evaluation.Job
    arena: Arena

    @property
    def description(self) -> dict[str, Any]:
        keys = "robots", "seed", "driver", "steady", "seconds", "conditions", "finger_m"
        settings = {key: getattr(self.run, key) for key in keys}
        model = self.training and self.training.id
        return settings | {"model": model, "arena": _layout(self.arena)}

    @property
    def needs(self) -> tuple[Job, ...]:
        return (self.training,) if self.training else ()
