"""Runs sorted into groups that can be compared, and the tests between those."""

import itertools
import statistics
from collections.abc import Sequence
from typing import NamedTuple

from boxpush_core.errors import UserError
from boxpush_eval.report.statistics import CONFIDENCE, Estimate, estimate, holm, welch
from boxpush_eval.results import Run, grouped

MAX_GROUPS = 200


class Group(NamedTuple):
    condition: str
    robots: int
    runs: list[Run]

    @property
    def rates(self) -> list[float]:
        return [run.boxes_per_minute for run in self.runs]

    @property
    def throughput(self) -> Estimate:
        return estimate(self.rates)

    @property
    def travel_m(self) -> Estimate | None:
        known = [run.travel_m for run in self.runs if run.travel_m is not None]
        return estimate(known) if known else None

    @property
    def delivered(self) -> float:
        return statistics.fmean(run.delivered for run in self.runs)

    @property
    def robots_lost(self) -> int:
        return sum(run.robots_lost for run in self.runs)


class Pair(NamedTuple):
    first: Group
    second: Group
    difference: Estimate  # of throughput
    p: float | None
    p_holm: float | None

    @property
    def verdict(self) -> str:
        if self.p_holm is None:
            return "too few runs, or no spread"
        if self.p_holm >= 1 - CONFIDENCE:
            return "inside the noise"
        return "first is faster" if self.difference.mean > 0 else "second is faster"


class Comparison(NamedTuple):
    """The runs of one task under one rule. Rates of different ones say nothing of each other."""

    task: str
    steady: bool
    groups: list[Group]
    pairs: list[Pair]

    @property
    def title(self) -> str:
        return f"{self.task}, {'steady state' if self.steady else 'clearing the arena'}"


def compare(runs: Sequence[Run]) -> list[Comparison]:
    settings: dict[tuple[str, bool], list[Run]] = {}
    for run in runs:
        settings.setdefault((run.task, run.steady), []).append(run)
    by_setting = {setting: grouped(alike) for setting, alike in settings.items()}
    count = sum(map(len, by_setting.values()))
    if count > MAX_GROUPS:
        raise UserError(f"{count} groups of runs are too many for a page: give up to {MAX_GROUPS}.")
    comparisons = []
    for setting, found in by_setting.items():
        groups = sorted((Group(*key, each) for key, each in found.items()), key=lambda g: g.robots)
        comparisons.append(Comparison(*setting, groups, _pairs(groups)))
    return comparisons


def _pairs(groups: Sequence[Group]) -> list[Pair]:
    """Tests each two groups that differ in one thing only: the condition, or the fleet's size."""
    couples = [
        (first, second)
        for first, second in itertools.combinations(groups, 2)
        if first.robots == second.robots or first.condition == second.condition
    ]
    tests = [welch(first.rates, second.rates) for first, second in couples]
    adjusted = holm([test.p for test in tests])
    return [Pair(*c, *test, p) for c, test, p in zip(couples, tests, adjusted, strict=True)]
