"""An experiment's figure: the panels that its file names, or else bars for each evaluation."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from matplotlib import colormaps, rc_context
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from boxpush_eval.study.experiment import Experiment, PanelSpec
from boxpush_eval.study.findings import Findings, Group
from boxpush_eval.summary import draw_progress

_AXES = {
    "throughput": "boxes a minute",
    "delivered": "boxes delivered",
    "travel": "distance per robot (m)",
    "lost": "robots lost in a run",
    "entropy_fall": "fall of the routing entropy (nats)",
}


class _Panel(NamedTuple):
    spec: PanelSpec
    groups: list[Group]
    title: str


def draw(experiment: Experiment, findings: Findings) -> Figure | None:
    """None if there is nothing to show yet."""
    panels = [panel for panel in _panels(experiment, findings) if panel.groups]
    if not panels:
        return None
    shown = {group.cell.policy for panel in panels for group in panel.groups}
    policies = [policy for policy in experiment.compare if policy in shown]
    palette = [f"C{index}" for index in range(10)]
    if len(policies) > len(palette):
        palette = list(colormaps["turbo"](np.linspace(0, 1, len(policies))))
    colours = dict(zip(policies, palette, strict=False))
    columns = 2 if len(panels) == 4 else min(len(panels), 3)
    rows = -(-len(panels) // columns)
    with rc_context({"text.parse_math": False}):  # Labels are the user's text.
        size_in = 3.6 + 3 * columns, 0.5 + 3.1 * rows + 0.06 * len(policies)
        figure = Figure(figsize=size_in, layout="constrained")
        for number, panel in enumerate(panels, 1):
            axes = figure.add_subplot(rows, columns, number)
            _KINDS[panel.spec.kind](axes, panel, colours, findings)
            axes.set_title(panel.title, fontsize="medium")
            axes.spines[["top", "right"]].set_visible(False)
        patches = [Patch(color=colour) for colour in colours.values()]
        labels = [experiment.label(policy) for policy in policies]
        legend_columns = min(len(policies), columns + 1)
        figure.legend(
            patches, labels, loc="outside upper center", ncols=legend_columns, frameon=False
        )
    return figure


def _panels(experiment: Experiment, findings: Findings) -> Iterator[_Panel]:
    for spec in experiment.panels or [PanelSpec(evaluation=key) for key in experiment.evaluations]:
        wanted = experiment.name, experiment.evaluation(spec.evaluation)
        groups = [
            group
            for policy in spec.policies or experiment.compare
            for (name, each, evaluation, robots), group in findings.groups.items()
            if (name, evaluation) == wanted and each == policy
            if robots in (spec.robots or [robots]) and group.values(spec.measure)
        ]
        if spec.kind == "progress":
            for robots in _sizes(groups):
                alike = [group for group in groups if group.cell.robots == robots]
                fleet = f"{robots} robot{'s' * (robots > 1)}"
                yield _Panel(spec, alike, f"{spec.title or 'Progress'}, {fleet}")
        else:
            yield _Panel(spec, groups, spec.title)


def _sizes(groups: list[Group]) -> list[int]:
    return sorted({group.cell.robots for group in groups})


def _label_axes(axes: Any, panel: _Panel) -> None:
    rule = "steady state" if panel.groups[0].runs[0].steady else "clearing"
    axes.set(xlabel="robots", ylabel=f"{_AXES[panel.spec.measure]}, {rule}")
    if min(min(group.values(panel.spec.measure)) for group in panel.groups) >= 0:
        axes.set_ylim(bottom=0)


def _bars(axes: Any, panel: _Panel, colours: dict[str, Any], findings: Findings) -> None:
    """Means with their confidence intervals, and each trained policy as a dot."""
    sizes, measure = _sizes(panel.groups), panel.spec.measure
    policies = list(dict.fromkeys(group.cell.policy for group in panel.groups))
    width = 0.8 / len(policies)
    for group in panel.groups:
        cell, values = group.cell, group.values(measure)
        x = sizes.index(cell.robots) - 0.4 + width * (policies.index(cell.policy) + 0.5)
        if value := findings.estimate(group, measure):
            style = {"color": colours[cell.policy], "error_kw": {"linewidth": 1}}
            axes.bar(x, value.mean, 0.9 * width, yerr=value.margin, **style)
        beside = x + width * np.linspace(0.14, 0.34, len(values))
        axes.scatter(beside, values, s=12, color="black", alpha=0.7, linewidths=0, zorder=3)
        marked = (
            cell.experiment,
            panel.spec.marks.get(cell.policy, ""),
            cell.evaluation,
            cell.robots,
        )
        if (other := findings.groups.get(marked)) and other.values(measure):
            height = np.mean(other.values(measure))
            axes.plot(x - 0.22 * width, height, "D", color="white", markeredgecolor="black")
    axes.set_xticks(range(len(sizes)), map(str, sizes))
    _label_axes(axes, panel)


def _fleet(axes: Any, panel: _Panel, colours: dict[str, Any], findings: Findings) -> None:
    """The measure against the fleet's size."""
    policies = list(dict.fromkeys(group.cell.policy for group in panel.groups))
    sizes = _sizes(panel.groups)
    for number, policy in enumerate(policies):
        own = {g.cell.robots: g for g in panel.groups if g.cell.policy == policy}
        values = [findings.estimate(own[robots], panel.spec.measure) for robots in sorted(own)]
        means, margins = np.array(values, float).T
        # A little apart, or the intervals would hide each other.
        x = np.array(sorted(own)) + 0.008 * sizes[-1] * (number - (len(policies) - 1) / 2)
        axes.errorbar(x, means, margins, color=colours[policy], marker="o", elinewidth=1)
    axes.set_xticks(sizes)
    axes.grid(True, alpha=0.3)
    _label_axes(axes, panel)


def _progress(axes: Any, panel: _Panel, colours: dict[str, Any], findings: Findings) -> None:
    until_s = max(run.seconds for group in panel.groups for run in group.runs)
    for group in panel.groups:
        draw_progress(axes, group.runs, until_s, color=colours[group.cell.policy])
    if len(panel.groups) > 3:  # So many ranges would be one blur.
        for band in list(axes.collections):
            band.remove()
    axes.set_ylim(bottom=0)


def _entropy(axes: Any, panel: _Panel, colours: dict[str, Any], findings: Findings) -> None:
    """A line for each trained policy."""
    for policy, group in {group.cell.policy: group for group in panel.groups}.items():
        for model in (replicate.model for replicate in group.replicates if replicate.model):
            epochs = range(1, len(model.entropy) + 1)
            axes.plot(epochs, model.entropy, color=colours[policy], marker=".", linewidth=1)
    axes.set(xlabel="epoch", ylabel="held-out routing entropy (nats)", ylim=(0, None))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))


_KINDS = {"bars": _bars, "fleet": _fleet, "progress": _progress, "entropy": _entropy}
