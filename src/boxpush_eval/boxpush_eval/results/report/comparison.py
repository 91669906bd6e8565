"""Runs sorted into groups that can be compared, and the tests between those."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

from boxpush_core.errors import UserError
from boxpush_eval.results import Run
from boxpush_eval.results.groups import Group, grouped
from boxpush_eval.results.statistics import CONFIDENCE, Estimate, holm, welch

MAX_GROUPS = 200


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
    for setting, groups in by_setting.items():
        groups.sort(key=lambda group: group.robots)
        comparisons.append(Comparison(*setting, groups, _pairs(groups)))
    return comparisons


def _pairs(groups: Sequence[Group]) -> list[Pair]:
    """Tests each two groups that differ in one thing only: the condition, or the fleet's size."""
    couples = [
        (first, second)
        for first, second in itertools.combinations(groups, 2)
        if first.robots == second.robots or first.condition == second.condition
    ]
    tests = [welch(*(group.values("throughput") for group in couple)) for couple in couples]
    adjusted = holm([test.p for test in tests])
    return [Pair(*c, *test, p) for c, test, p in zip(couples, tests, adjusted, strict=True)]
