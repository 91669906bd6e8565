"""What the runs say of each policy. The unit of replication is the trained policy, not the run."""

import math
import statistics
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from scipy import stats

from boxpush_eval.report.statistics import Difference, Estimate, estimate, margin, welch
from boxpush_eval.results import Run
from boxpush_eval.study.experiment import Measure
from boxpush_eval.study.jobs import Running
from boxpush_eval.study.plan import Cell
from boxpush_eval.study.rows import ModelRow
from boxpush_eval.study.store import Store

OF_RUN: dict[str, Callable[[Run], float | None]] = {
    "throughput": lambda run: run.boxes_per_minute,
    "delivered": lambda run: run.delivered,
    "travel": lambda run: run.travel_m,
    "lost": lambda run: run.robots_lost,
}


class Replicate(NamedTuple):
    """One trained policy and its runs, or one run of a scripted driver."""

    model: ModelRow | None
    runs: list[Run]

    def value(self, measure: Measure) -> float | None:
        if measure == "entropy_fall":
            return self.model.entropy[0] - self.model.entropy[-1] if self.model else None
        known = [value for value in map(OF_RUN[measure], self.runs) if value is not None]
        return statistics.fmean(known) if known else None


class Group(NamedTuple):
    cell: Cell
    replicates: list[Replicate]

    @property
    def runs(self) -> list[Run]:
        return [run for replicate in self.replicates for run in replicate.runs]

    @property
    def setting(self) -> tuple[object, ...]:
        return self.cell.experiment, self.cell.evaluation, self.cell.robots

    def values(self, measure: Measure) -> list[float]:
        found = (replicate.value(measure) for replicate in self.replicates)
        return [value for value in found if value is not None]


class _Spread(NamedTuple):
    variance: float
    freedom: int


def simulated_runs(store: Store, jobs: list[Running]) -> list[Run]:
    return [row.as_run(job.name) for job in jobs if (row := store.run_row(job))]


RunsOf = Callable[[list[Running]], list[Run]]


def _groups(cells: Iterable[Cell], store: Store, runs_of: RunsOf) -> Iterator[Group]:
    for cell in cells:
        replicates = []
        for jobs in cell.replicates:
            training, runs = jobs[0].training, runs_of(jobs)
            if training is None:
                replicates += [Replicate(None, [run]) for run in runs]
            elif runs:
                replicates.append(Replicate(store.model_row(training), runs))
        if replicates:
            yield Group(cell, replicates)


class Findings:
    """Of `cells`. The `related` ones only tell how much trainings differ."""

    def __init__(
        self, cells: Iterable[Cell], related: Iterable[Cell], store: Store, runs_of: RunsOf
    ) -> None:
        self.groups = {group.cell[:4]: group for group in _groups(cells, store, runs_of)}
        # By setting, and then by job, so that a policy with two names counts once.
        self._trained: dict[object, dict[str, Group]] = defaultdict(dict)
        for group in _groups(related, store, runs_of):
            if first := group.cell.replicates[0][0].training:
                self._trained[group.setting].setdefault(first.id, group)

    def _spread(self, group: Group, measure: Measure) -> _Spread | None:
        """Among trainings of one policy; for one trained once, pooled over those that were not."""
        samples = [group.values(measure)]
        if len(samples[0]) < 2 and group.replicates[0].model:
            samples = [each.values(measure) for each in self._trained[group.setting].values()]
        samples = [values for values in samples if len(values) > 1]
        freedom = sum(len(values) - 1 for values in samples)
        squares = sum(statistics.variance(values) * (len(values) - 1) for values in samples)
        return _Spread(squares / freedom, freedom) if freedom else None

    def estimate(self, group: Group, measure: Measure) -> Estimate | None:
        values, spread = group.values(measure), self._spread(group, measure)
        if len(values) == 1 and spread:
            return Estimate(values[0], margin(math.sqrt(spread.variance), spread.freedom))
        return estimate(values) if values else None

    def difference(
        self, first: Group, second: Group, measure: Measure, times: float = 1.0
    ) -> Difference:
        """The first less `times` the second. Both must have the measure."""
        sides = first.values(measure), [times * value for value in second.values(measure)]
        plain = welch(*sides)
        one, other = self._spread(first, measure), self._spread(second, measure)
        if min(map(len, sides)) > 1 or not (one and other):
            return plain
        parts = one.variance / len(sides[0]), times**2 * other.variance / len(sides[1])
        if not (error := math.sqrt(sum(parts))):
            return plain
        freedom = error**4 / (parts[0] ** 2 / one.freedom + parts[1] ** 2 / other.freedom)
        # Satterthwaite takes the two spreads for independent, but they may share their trainings.
        freedom = min(freedom, max(one.freedom, other.freedom))
        p = float(2 * stats.t.sf(abs(plain.estimate.mean) / error, freedom))
        return Difference(Estimate(plain.estimate.mean, margin(error, freedom)), p)
