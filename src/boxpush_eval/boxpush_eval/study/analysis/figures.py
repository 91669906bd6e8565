"""An experiment's figure: the panels that its file names, or else bars for each evaluation."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from matplotlib import rc_context
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from boxpush_eval.results import charts
from boxpush_eval.results.charts import Colours
from boxpush_eval.results.groups import Group, fleet_sizes
from boxpush_eval.study.analysis.findings import Findings, PolicyGroup
from boxpush_eval.study.planning.experiment import Experiment, PanelSpec


class _Panel(NamedTuple):
    spec: PanelSpec
    groups: list[PolicyGroup]
    title: str
    marks: dict[Group, float]  # the heights of the diamonds on the bars


def draw(experiment: Experiment, findings: Findings) -> Figure | None:
    """None if there is nothing to show yet."""
    panels = [panel for panel in _panels(experiment, findings) if panel.groups]
    if not panels:
        return None
    shown = {group.condition for panel in panels for group in panel.groups}
    policies = [policy for policy in experiment.compare if policy in shown]
    colours = charts.palette(policies)
    columns = 2 if len(panels) == 4 else min(len(panels), 3)
    rows = -(-len(panels) // columns)
    with rc_context({"text.parse_math": False}):  # Labels are the user's text.
        size_in = 3.6 + 3 * columns, 0.5 + 3.1 * rows + 0.06 * len(policies)
        figure = Figure(figsize=size_in, layout="constrained")
        for number, panel in enumerate(panels, 1):
            axes = figure.add_subplot(rows, columns, number)
            _KINDS[panel.spec.kind](axes, panel, colours)
            axes.set_title(panel.title, fontsize="medium")
            axes.spines[["top", "right"]].set_visible(False)
        labels = map(experiment.label, policies)
        charts.add_legend(figure, colours, labels, min(len(policies), columns + 1))
    return figure


def _panels(experiment: Experiment, findings: Findings) -> Iterator[_Panel]:
    for spec in experiment.panels or [PanelSpec(evaluation=key) for key in experiment.evaluations]:
        wanted = experiment.name, experiment.evaluation(spec.evaluation)
        groups = [
            group
            for policy in spec.policies or experiment.compare
            for (name, each, evaluation, robots), group in findings.items()
            if (name, evaluation) == wanted and each == policy
            if robots in (spec.robots or [robots]) and group.values(spec.measure)
        ]
        if spec.kind == "progress":
            for robots in fleet_sizes(groups):
                alike = [group for group in groups if group.robots == robots]
                fleet = charts.fleet_label(robots)
                yield _Panel(spec, alike, f"{spec.title or 'Progress'}, {fleet}", {})
        else:
            yield _Panel(spec, groups, spec.title, dict(_marks(spec, groups, findings)))


def _marks(
    spec: PanelSpec, groups: list[PolicyGroup], findings: Findings
) -> Iterator[tuple[Group, float]]:
    for group in groups:
        experiment, policy, evaluation, robots = group.cell[:4]
        other = findings.get((experiment, spec.marks.get(policy, ""), evaluation, robots))
        if other and (value := other.estimate(spec.measure)):
            yield group, value.mean


def _label_axes(axes: Any, panel: _Panel) -> None:
    rule = "steady state" if panel.groups[0].runs[0].steady else "clearing"
    axes.set(xlabel="robots", ylabel=f"{charts.AXIS_LABELS[panel.spec.measure]}, {rule}")
    if min(min(group.values(panel.spec.measure)) for group in panel.groups) >= 0:
        axes.set_ylim(bottom=0)


def _bars(axes: Any, panel: _Panel, colours: Colours) -> None:
    charts.draw_bars(axes, panel.groups, panel.spec.measure, colours, panel.marks)
    _label_axes(axes, panel)


def _fleet(axes: Any, panel: _Panel, colours: Colours) -> None:
    """The measure against the fleet's size."""
    policies = list(dict.fromkeys(group.condition for group in panel.groups))
    sizes = fleet_sizes(panel.groups)
    for number, policy in enumerate(policies):
        own = {g.robots: g for g in panel.groups if g.condition == policy}
        values = [own[robots].estimate(panel.spec.measure) for robots in sorted(own)]
        means, margins = np.array(values, float).T
        # A little apart, or the intervals would hide each other.
        x = np.array(sorted(own)) + 0.008 * sizes[-1] * (number - (len(policies) - 1) / 2)
        axes.errorbar(x, means, margins, color=colours[policy], marker="o", elinewidth=1)
    axes.set_xticks(sizes)
    axes.grid(True, alpha=0.3)
    _label_axes(axes, panel)


def _progress(axes: Any, panel: _Panel, colours: Colours) -> None:
    until_s = max(run.seconds for group in panel.groups for run in group.runs)
    for group in panel.groups:
        charts.draw_progress(axes, group.runs, until_s, color=colours[group.condition])
    if len(panel.groups) > 3:  # So many ranges would be one blur.
        for band in list(axes.collections):
            band.remove()
    axes.set_ylim(bottom=0)


def _entropy(axes: Any, panel: _Panel, colours: Colours) -> None:
    """A line for each trained policy."""
    for policy, group in {group.condition: group for group in panel.groups}.items():
        for entropy in (replicate.entropy for replicate in group.replicates):
            epochs = range(1, len(entropy) + 1)
            axes.plot(epochs, entropy, color=colours[policy], marker=".", linewidth=1)
    axes.set(xlabel="epoch", ylabel="held-out routing entropy (nats)", ylim=(0, None))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))


_KINDS = {"bars": _bars, "fleet": _fleet, "progress": _progress, "entropy": _entropy}
