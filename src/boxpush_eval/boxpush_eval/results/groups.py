"""Runs that belong together, and what is measured of them."""

import statistics
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from boxpush_eval.results import Measure, Run
from boxpush_eval.results.statistics import Estimate, estimate

_OF_RUN: dict[Measure, Callable[[Run], float | None]] = {
    "throughput": lambda run: run.boxes_per_minute,
    "delivered": lambda run: run.delivered,
    "seconds": lambda run: run.seconds,
    "travel": lambda run: run.travel_m,
    "lost": lambda run: run.robots_lost,
}


@dataclass(frozen=True)
class Replicate:
    """One independent observation: a run, or in a study all the runs of one trained policy."""

    runs: Sequence[Run]
    entropy: Sequence[float] = ()  # of a trained policy's routing, after each epoch

    def value(self, measure: Measure) -> float | None:
        if measure == "entropy_fall":
            return self.entropy[0] - self.entropy[-1] if self.entropy else None
        known = [value for value in map(_OF_RUN[measure], self.runs) if value is not None]
        return statistics.fmean(known) if known else None


@dataclass(frozen=True, eq=False)
class Group:
    """One condition with one fleet size: a row of a table, or a bar of a chart."""

    condition: str
    robots: int
    replicates: Sequence[Replicate]

    @property
    def runs(self) -> list[Run]:
        return [run for replicate in self.replicates for run in replicate.runs]

    @property
    def robots_lost(self) -> int:
        return sum(run.robots_lost for run in self.runs)

    def values(self, measure: Measure) -> list[float]:
        found = (replicate.value(measure) for replicate in self.replicates)
        return [value for value in found if value is not None]

    def estimate(self, measure: Measure) -> Estimate | None:
        return estimate(values) if (values := self.values(measure)) else None


def grouped(runs: Iterable[Run]) -> list[Group]:
    """By condition and fleet size, in the order of their first appearance."""
    found: dict[tuple[str, int], list[Replicate]] = {}
    for run in runs:
        found.setdefault((run.condition, run.robots), []).append(Replicate([run]))
    return [Group(*key, replicates) for key, replicates in found.items()]


def fleet_sizes(groups: Iterable[Group]) -> list[int]:
    return sorted({group.robots for group in groups})
