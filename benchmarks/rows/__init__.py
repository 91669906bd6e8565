"""The rows of benchmarks/speed.py, and what they share.

Each contestant runs in a process of its own and imports its libraries there, so that its peak
memory is its own.
"""

import dataclasses
import sys
from pathlib import Path
from typing import Any, NamedTuple

ROOT = Path(__file__).parents[2]
sys.path.append(str(ROOT / "tests/support"))

SEED = 2718  # Of every scene. Tune with another.
INPUT = (96, 72)
VGA = (640, 480)
TEN_VGA = (2048, 1500)  # Exactly ten times the pixels.


class Cost(NamedTuple):
    seconds: float
    cpu_s: float | None = None
    peak_mb: float | None = None


@dataclasses.dataclass
class Row:
    work: str
    ours: Cost
    peer: str
    theirs: Cost
    target: float  # For theirs / ours. A time limit is a peer with a target of 1.
    growth: float | None = None  # Of our time, at ten times the size.
    at_least: bool = False  # The peer was stopped before it was done.
    cell: tuple[str, str] | None = None  # Its line and column, if it belongs in a grid instead.

    @property
    def ratio(self) -> float:
        return self.theirs.seconds / self.ours.seconds

    def document(self) -> dict[str, Any]:
        costs = {"ours": self.ours._asdict(), "theirs": self.theirs._asdict()}
        return dataclasses.asdict(self) | costs

    @classmethod
    def from_document(cls, document: dict[str, Any]) -> "Row":
        return cls(**document | {side: Cost(**document[side]) for side in ("ours", "theirs")})


def named(size: tuple[int, int]) -> str:
    return f"{size[0]}×{size[1]}"
