"""What every way of measuring a fleet yields: a `Run`, and the file that holds many.

The modules beside this one group, test, draw and report runs, wherever they come from.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Literal

from boxpush_core.files.outputs import atomic

FORMAT_VERSION = 1
FILE_NAME = "results.json"
INCOMPLETE = " (incomplete)"  # ends the condition of a trial that was spoilt

Measure = Literal["throughput", "delivered", "seconds", "travel", "lost", "entropy_fall"]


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
    arena_sha256: str | None = None  # of the arena's contents, whatever its file is called
    code_sha256: str | None = None  # of the code that simulated the run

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


class ResultsFile:
    """Grows as runs finish, and is whole at every moment, so that a kill loses none of them."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / FILE_NAME
        self._lines: dict[int, str] = {}  # Encoded once, since the file is written many times.

    def add(self, runs: Mapping[int, Run]) -> None:
        """Each run goes to its place in the file, in whatever order they finish."""
        self._lines |= {place: json.dumps(run.as_document()) for place, run in runs.items()}
        lines = ",\n".join(line for _, line in sorted(self._lines.items()))
        text = f'{{"format_version": {FORMAT_VERSION}, "runs": [\n{lines}\n]}}\n'
        with atomic(self._path) as path:
            path.write_text(text, encoding="utf-8")


def save(runs: Sequence[Run], folder: Path) -> None:
    ResultsFile(folder).add(dict(enumerate(runs)))
