"""Runs as a table, and as curves of progress over time."""

import statistics
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from boxpush_core.tables import table
from boxpush_eval.results import Run, grouped


def _spread(values: Sequence[float]) -> str:
    deviation = f" ± {statistics.stdev(values):.1f}" if len(values) > 1 else ""
    return f"{statistics.fmean(values):.1f}{deviation}"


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
            _spread([run.travel_m for run in group]),
            sum(run.robots_lost for run in group),
        ]
        for (condition, robots), group in grouped(runs).items()
    ]
    return table(header, rows)


def plot_progress(runs: Sequence[Run], path: Path) -> None:
    """Each group's mean count over time, inside the range of its runs."""
    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    times_s = np.linspace(0, max(run.seconds for run in runs), 600)
    for (condition, robots), group in grouped(runs).items():
        counts = np.array([np.searchsorted(r.delivery_times_s, times_s, "right") for r in group])
        label = f"{condition}, {robots} robot{'s' * (robots > 1)}"
        (line,) = axes.plot(times_s, counts.mean(axis=0), label=label)
        band = counts.min(axis=0), counts.max(axis=0)
        axes.fill_between(times_s, *band, color=line.get_color(), alpha=0.15, linewidth=0)
    axes.set(xlabel="time (s)", ylabel="boxes delivered", xlim=(0, times_s[-1]), ylim=(0, None))
    axes.grid(alpha=0.3)
    axes.legend()
    figure.savefig(path, dpi=120)
