"""One run of a fleet, its throughput, and the file that holds many."""

import contextlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from boxpush_core.outputs import atomic, new_folder

FORMAT_VERSION = 1
FILE_NAME = "results.json"


@dataclass(frozen=True)
class Run:
    condition: str  # what drove, or whatever else tells groups of runs apart
    task: str
    steady: bool
    robots: int
    seed: int | None
    boxes: int
    seconds: float  # until the last box was delivered, or else the time limit
    delivery_times_s: tuple[float, ...]
    robots_lost: int
    travel_m: float | None  # the mean over the robots; None if a camera saw no robot's marker
    model_sha256: str | None = None
    stuck_s: float | None = None  # the mean over the robots, as a camera saw it
    source: str | None = None  # the video, bag or table that was scored
    corrected: bool = False  # whether a person gave the counts
    recording: str | None = None  # the same in every score of one filmed run
    limit_s: float | None = None  # the time limit of a simulated run

    @property
    def delivered(self) -> int:
        return len(self.delivery_times_s)

    @property
    def cleared(self) -> bool:
        return not self.steady and self.delivered >= self.boxes

    @property
    def boxes_per_minute(self) -> float:
        return 60 * self.delivered / self.seconds

    def as_document(self) -> dict[str, Any]:
        derived = {"delivered": self.delivered, "boxes_per_minute": self.boxes_per_minute}
        return derived | asdict(self)


def as_document(runs: Sequence[Run]) -> dict[str, Any]:
    return {"format_version": FORMAT_VERSION, "runs": [run.as_document() for run in runs]}


def save(runs: Sequence[Run], folder: Path) -> None:
    with atomic(folder / FILE_NAME) as path:
        path.write_text(json.dumps(as_document(runs), indent=1), encoding="utf-8")


@contextlib.contextmanager
def out_folder(chosen: Path | None, verb: str) -> Iterator[Path]:
    """A new folder for results. A refusal leaves no empty one behind, unless the user made it."""
    existed = chosen is not None and chosen.exists()
    out = new_folder(chosen, verb)
    try:
        yield out
    finally:
        if not existed and not any(out.iterdir()):
            out.rmdir()


def grouped(runs: Sequence[Run]) -> dict[tuple[str, int], list[Run]]:
    """Runs by condition and fleet size, in the order of their first appearance."""
    groups: dict[tuple[str, int], list[Run]] = {}
    for run in runs:
        groups.setdefault((run.condition, run.robots), []).append(run)
    return groups
