"""The report's charts."""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from boxpush_core.command import Limits
from boxpush_training.data.windows import Floats, Indices
from boxpush_training.fit.trainer import Predictions, Scores

AXES = ("linear (m/s)", "angular (rad/s)")
WIDTH_IN = 10
TIMELINE_SAMPLES = 300


def curves(epochs: Sequence[dict[str, Scores]], titles: dict[str, str]) -> Figure:
    """One chart for each score in `titles`."""
    columns = min(len(titles), 4)
    rows = math.ceil(len(titles) / columns)
    figure = Figure((WIDTH_IN, 2.6 * rows), layout="constrained")
    numbers = np.arange(1, len(epochs) + 1)
    for place, (name, title) in enumerate(titles.items(), 1):
        chart = figure.add_subplot(rows, columns, place, title=title, xlabel="epoch")
        for part in "training", "validation":
            chart.plot(numbers, [epoch[part][name] for epoch in epochs], ".-", label=part)
        chart.xaxis.set_major_locator(MaxNLocator(5, integer=True, min_n_ticks=1))
    figure.axes[0].legend()
    return figure


def timeline(predictions: Predictions, segment: Indices, limits: Limits) -> Figure:
    """The first held-out samples: both commands, and each expert's weight beneath them."""
    shown = Predictions._make(column[:TIMELINE_SAMPLES] for column in predictions)
    figure = Figure((WIDTH_IN, 5), layout="constrained")
    *commands, experts = figure.subplots(3, sharex=True)
    for axis, chart in enumerate(commands):
        chart.plot(shown.demonstrated[:, axis] * limits[axis], "0.6", label="demonstrated")
        chart.plot(shown.command[:, axis] * limits[axis], "C3", linewidth=1, label="predicted")
        chart.set_ylabel(AXES[axis])
    names = [f"expert {number + 1}" for number in range(shown.expert_weights.shape[1])]
    experts.stackplot(np.arange(len(shown.newest)), *shown.expert_weights.T, labels=names)
    experts.set(ylabel="weight", xlabel="held-out sample", ylim=(0, 1))
    for chart in figure.axes:
        chart.margins(x=0)
        for edge in np.flatnonzero(np.diff(segment[shown.newest])):
            chart.axvline(edge + 0.5, color="k", linewidth=0.6, linestyle=":")
    figure.legend(
        handles=[*commands[0].lines[:2], *experts.collections], loc="outside upper center", ncols=6
    )
    return figure


def against(x: Floats, y: Floats, limits: Limits, names: tuple[str, str]) -> Figure:
    """Two sets of commands for the same frames; a point on the diagonal is a perfect match."""
    figure = Figure((0.8 * WIDTH_IN, 3.8), layout="constrained")
    every = math.ceil(len(x) / 5000)
    for axis, chart in enumerate(figure.subplots(1, 2)):
        limit = limits[axis]
        chart.plot([-limit, limit], [-limit, limit], "0.8", linewidth=1)
        points = x[::every, axis] * limit, y[::every, axis] * limit
        chart.plot(*points, ".", markersize=4, alpha=0.25 if len(x) > 200 else 0.8)
        chart.set(title=AXES[axis], xlabel=names[0], ylabel=names[1], aspect="equal")
    return figure
