"""trial.json: what was tried, and what went wrong. It is there whether or not scoring works."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from boxpush_core.files.outputs import atomic

FORMAT_VERSION = 1
FILE_NAME = "trial.json"
BAG_NAME = "overhead"
TIME_UP = "time up"


@dataclass(frozen=True)
class Dropout:
    robot: str
    at_s: float
    reason: str


@dataclass
class Record:
    condition: str
    robots: list[str]
    model_sha256: str
    planned_s: float
    began: str  # ISO 8601
    seconds: float = 0.0
    ending: str = "unknown: the trial was killed, or is still running"
    not_started: dict[str, str] = field(default_factory=dict)  # Each robot's answer, or the lack.
    dropped_out: list[Dropout] = field(default_factory=list)
    stop_unconfirmed: dict[str, str] = field(default_factory=dict)
    scoring_problem: str = ""
    score_command: str = ""  # Scores the bag again.

    def spoils(self, run_s: float) -> bool:
        """Whether a run that took so long had anything less than the whole fleet."""
        return any(dropout.at_s < run_s for dropout in self.dropped_out)

    def as_document(self) -> dict[str, Any]:
        return {"format_version": FORMAT_VERSION} | asdict(self)

    def save(self, folder: Path) -> None:
        with atomic(folder / FILE_NAME) as path:
            path.write_text(json.dumps(self.as_document(), indent=1), encoding="utf-8")
