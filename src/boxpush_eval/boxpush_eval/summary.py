"""Runs as a table, and as curves of progress over time."""

import statistics
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from boxpush_core.tables import table
from boxpush_eval.results import Run, grouped


def _spread(values: Sequence[float]) -> str:
    deviation = f" ± {statistics.stdev(values):.1f}" if len(values) > 1 else ""
    return f"{statistics.fmean(values):.1f}{deviation}" if values else "-"


def summary_table(runs: Sequence[Run]) -> str:
    """Means over each group's runs, with their standard deviation; lost robots are a total."""
    header = ["driver", "robots", "runs", "delivered", "seconds", "boxes/min", "m/robot", "lost"]
    rows = [
        [
            condition,
            robots,
            len(group),
            _spread([run.delivered for run in group]),
            _spread([run.seconds for run in group]),
            _spread([run.boxes_per_minute for run in group]),
            _spread([run.travel_m for run in group if run.travel_m is not None]),
            sum(run.robots_lost for run in group),
        ]
        for (condition, robots), group in grouped(runs).items()
    ]
    return table(header, rows)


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
    for (condition, robots), group in grouped(runs).items():
        label = f"{condition}, {robots} robot{'s' * (robots > 1)}"
        draw_progress(axes, group, max(run.seconds for run in runs), label=label)
    axes.set_ylim(bottom=0)
    for text in axes.legend().get_texts():
        text.set_parse_math(False)
    figure.savefig(path, dpi=120)
