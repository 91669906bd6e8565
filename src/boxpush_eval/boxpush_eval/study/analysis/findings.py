"""What the runs say of each policy. The unit of replication is the trained policy, not the run."""

import statistics
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from boxpush_eval.results import Measure, Run
from boxpush_eval.results.groups import Group, Replicate
from boxpush_eval.results.statistics import (
    Difference,
    Estimate,
    Spread,
    estimate,
    pooled,
    welch,
    with_known_spreads,
)
from boxpush_eval.study.planning.jobs import Running
from boxpush_eval.study.planning.plan import Cell
from boxpush_eval.study.storage.store import Store

RunsOf = Callable[[list[Running]], list[Run]]
Key = tuple[str, str, str, int]  # experiment, policy, evaluation, robots


@dataclass(frozen=True, eq=False)
class PolicyGroup(Group):
    """A cell's runs. A policy that was trained once takes its spread from its `peers`."""

    cell: Cell
    training_seeds: list[int]  # of the replicates; empty for a scripted driver
    peers: dict[str, Group]  # the trained policies in the same setting

    def spread(self, measure: Measure) -> Spread | None:
        own = pooled([self.values(measure)])
        if own or not self.training_seeds:
            return own
        return pooled([peer.values(measure) for peer in self.peers.values()])

    def estimate(self, measure: Measure) -> Estimate | None:
        values = self.values(measure)
        return estimate(values, self.spread(measure)) if values else None

    def minus(self, other: "PolicyGroup", measure: Measure, times: float = 1.0) -> Difference:
        """This less `times` the other. Both must have the measure."""
        first, second = self.values(measure), [times * value for value in other.values(measure)]
        ours, theirs = self.spread(measure), other.spread(measure)
        if min(len(first), len(second)) > 1 or not (ours and theirs):
            return welch(first, second)
        return with_known_spreads(
            statistics.fmean(first) - statistics.fmean(second),
            Spread(ours.variance / len(first), ours.freedom),
            Spread(times**2 * theirs.variance / len(second), theirs.freedom),
        )


Findings = dict[Key, PolicyGroup]


def simulated_runs(store: Store, jobs: list[Running]) -> list[Run]:
    return [row.as_run(job.name) for job in jobs if (row := store.run_row(job))]


def find(cells: Iterable[Cell], related: Iterable[Cell], store: Store, runs_of: RunsOf) -> Findings:
    """Those of `cells` that have runs. The `related` ones only tell how much trainings differ."""
    peers: dict[object, dict[str, Group]] = defaultdict(dict)

    def group_of(cell: Cell) -> PolicyGroup:
        replicates, seeds = [], []
        for jobs in cell.replicates:
            training, runs = jobs[0].training, runs_of(jobs)
            if training is None:
                replicates += [Replicate([run]) for run in runs]
            elif runs and (model := store.model_row(training)):
                replicates.append(Replicate(runs, model.entropy))
                seeds.append(training.seed)
        alike = peers[cell.experiment, cell.evaluation, cell.robots]
        return PolicyGroup(cell.policy, cell.robots, replicates, cell, seeds, alike)

    for group in map(group_of, related):
        if first := group.cell.replicates[0][0].training:
            group.peers.setdefault(first.id, group)  # By job: a policy with two names counts once.
    return {group.cell[:4]: group for group in map(group_of, cells) if group.replicates}
