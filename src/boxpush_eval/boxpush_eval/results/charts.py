"""Groups of runs as bars, and as curves of progress over time."""

import io
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from boxpush_core.cli.tables import printable
from boxpush_core.files.outputs import atomic
from boxpush_eval.results import Measure, Run
from boxpush_eval.results.groups import Group, fleet_sizes, grouped

AXIS_LABELS: dict[Measure, str] = {
    "throughput": "boxes a minute",
    "delivered": "boxes delivered",
    "seconds": "length of a run (s)",
    "travel": "distance per robot (m)",
    "lost": "robots lost in a run",
    "entropy_fall": "fall of the routing entropy (nats)",
}
Colours = Mapping[str, Any]  # by condition


def palette(conditions: Iterable[str]) -> Colours:
    names = list(dict.fromkeys(conditions))
    if len(names) <= 10:
        return {name: f"C{index}" for index, name in enumerate(names)}
    return dict(zip(names, colormaps["turbo"](np.linspace(0, 1, len(names))), strict=True))


def fleet_label(robots: int) -> str:
    return f"{robots} robot{'s' * (robots > 1)}"


def add_legend(figure: Figure, colours: Colours, labels: Iterable[str], columns: int) -> None:
    patches = [Patch(color=colour) for colour in colours.values()]
    texts = list(map(printable, labels))
    for fewer in range(columns, 0, -1):
        legend = figure.legend(
            patches, texts, loc="outside upper center", ncols=fewer, frameon=False
        )
        for text in legend.get_texts():
            text.set_parse_math(False)  # A label is the user's text, dollar signs and all.
        if fewer == 1 or legend.get_window_extent().width <= figure.bbox.width:
            return
        legend.remove()


def draw_bars(
    axes: Any,
    groups: Sequence[Group],
    measure: Measure,
    colours: Colours,
    marks: Mapping[Group, float] | None = None,
) -> None:
    """Means with their confidence intervals, each observation as a dot, and marks as diamonds."""
    sizes = fleet_sizes(groups)
    conditions = list(dict.fromkeys(group.condition for group in groups))
    width = 0.8 / len(conditions)
    for group in groups:
        if (value := group.estimate(measure)) is None:
            continue
        x = sizes.index(group.robots) - 0.4 + width * (conditions.index(group.condition) + 0.5)
        style = {"color": colours[group.condition], "error_kw": {"linewidth": 1}}
        axes.bar(x, value.mean, 0.9 * width, yerr=value.margin, **style)
        dots = group.values(measure)
        beside = x + width * np.linspace(0.14, 0.34, len(dots))
        axes.scatter(beside, dots, s=12, color="black", alpha=0.7, linewidths=0, zorder=3)
        if marks and group in marks:
            axes.plot(x - 0.22 * width, marks[group], "D", color="white", markeredgecolor="black")
    axes.set_xticks(range(len(sizes)), map(str, sizes))
    axes.set(xlabel="robots", ylabel=AXIS_LABELS[measure])
    axes.spines[["top", "right"]].set_visible(False)


def draw_progress(axes: Any, runs: Sequence[Run], until_s: float, **style: Any) -> None:
    """The runs' mean count over time, inside their range."""
    # After a time limit nobody knows the count; after a cleared arena it stays.
    until_s = min([until_s, *(run.seconds for run in runs if not run.cleared)])
    times_s = np.linspace(0, until_s, 600)
    counts = np.array([np.searchsorted(run.delivery_times_s, times_s, "right") for run in runs])
    (line,) = axes.plot(times_s, counts.mean(axis=0), **style)
    band = counts.min(axis=0), counts.max(axis=0)
    axes.fill_between(times_s, *band, color=line.get_color(), alpha=0.15, linewidth=0)
    axes.set(xlabel="time (s)", ylabel="boxes delivered")
    axes.margins(x=0)
    axes.grid(True, alpha=0.3)


def plot_progress(runs: Sequence[Run], path: Path) -> None:
    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    for group in grouped(runs):
        label = f"{printable(group.condition)}, {fleet_label(group.robots)}"
        draw_progress(axes, group.runs, max(run.seconds for run in runs), label=label)
    axes.set_ylim(bottom=0)
    for text in axes.legend().get_texts():
        text.set_parse_math(False)
    save_figure(figure, path, dpi=120)


def save_figure(figure: Figure, path: Path, **options: Any) -> None:
    # By way of memory: on a full disk, Matplotlib's PDF writer fails again while it cleans up.
    drawing = io.BytesIO()
    figure.savefig(drawing, format=path.suffix.removeprefix("."), **options)
    with atomic(path) as partial:
        partial.write_bytes(drawing.getvalue())
