"""A comparison's figures."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from boxpush_eval.report.comparison import Comparison, Group
from boxpush_eval.report.statistics import Estimate
from boxpush_eval.summary import draw_progress

_PANELS_IN_A_ROW = 3


def figures(comparison: Comparison) -> dict[str, Figure]:
    """By a name that also serves for the file."""
    drawn = {
        "throughput": _bars(
            comparison, "boxes a minute", lambda g: g.throughput, lambda r: r.boxes_per_minute
        ),
        "progress": _progress(comparison),
    }
    if any(group.travel_m for group in comparison.groups):
        drawn["travel"] = _bars(
            comparison, "distance per robot (m)", lambda g: g.travel_m, lambda r: r.travel_m
        )
    return drawn


def _colours(comparison: Comparison) -> dict[str, Any]:
    conditions = list(dict.fromkeys(group.condition for group in comparison.groups))
    if len(conditions) <= 10:
        return {condition: f"C{index}" for index, condition in enumerate(conditions)}
    return dict(
        zip(conditions, colormaps["turbo"](np.linspace(0, 1, len(conditions))), strict=True)
    )


def _new_figure(comparison: Comparison, height_in: float) -> Figure:
    colours = _colours(comparison)
    figure = Figure(figsize=(9.5, height_in + 0.08 * len(colours)), layout="constrained")
    patches = [Patch(color=colour) for colour in colours.values()]
    legend = figure.legend(patches, colours, loc="outside upper center", ncols=3, frameon=False)
    for text in legend.get_texts():
        text.set_parse_math(False)  # A condition is the user's text, dollar signs and all.
    return figure


def _bars(
    comparison: Comparison,
    label: str,
    of_group: Callable[[Group], Estimate | None],
    of_run: Callable[[Any], float | None],
) -> Figure:
    """Means with their confidence intervals, and each run as a dot."""
    colours = _colours(comparison)
    sizes = sorted({group.robots for group in comparison.groups})
    figure = _new_figure(comparison, 3.6)
    axes = figure.subplots()
    width = 0.8 / len(colours)
    for group in comparison.groups:
        if (value := of_group(group)) is None:
            continue
        x = sizes.index(group.robots) - 0.4 + width * (list(colours).index(group.condition) + 0.5)
        axes.bar(x, value.mean, 0.9 * width, color=colours[group.condition], yerr=value.margin)
        dots = [dot for dot in map(of_run, group.runs) if dot is not None]
        beside = x + width * np.linspace(0.1, 0.35, len(dots))
        axes.scatter(beside, dots, s=9, color="black", alpha=0.5, linewidths=0, zorder=3)
    axes.set_xticks(range(len(sizes)), map(str, sizes))
    axes.set(xlabel="robots", ylabel=label, ylim=(0, None))
    axes.spines[["top", "right"]].set_visible(False)
    return figure


def _progress(comparison: Comparison) -> Figure:
    """A panel for each fleet size."""
    colours = _colours(comparison)
    sizes = sorted({group.robots for group in comparison.groups})
    columns = min(len(sizes), _PANELS_IN_A_ROW)
    rows = -(-len(sizes) // columns)
    figure = _new_figure(comparison, 0.5 + 3 * rows)
    panels = figure.subplots(rows, columns, sharex=True, sharey=True, squeeze=False).ravel()
    until_s = max(run.seconds for group in comparison.groups for run in group.runs)
    for group in comparison.groups:
        panel = panels[sizes.index(group.robots)]
        draw_progress(panel, group.runs, until_s, color=colours[group.condition])
        panel.set_title(f"{group.robots} robot{'s' * (group.robots > 1)}")
    for unused in panels[len(sizes) :]:
        unused.remove()
    panels[0].set_ylim(bottom=0)
    return figure
