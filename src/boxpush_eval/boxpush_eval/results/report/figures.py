"""A comparison's figures."""

from matplotlib.figure import Figure

from boxpush_eval.results import Measure, charts
from boxpush_eval.results.groups import Group, fleet_sizes
from boxpush_eval.results.report.comparison import Comparison

_PANELS_IN_A_ROW = 3


def figures(comparison: Comparison) -> dict[str, Figure]:
    """By a name that also serves for the file."""
    groups = comparison.groups
    colours = charts.palette(group.condition for group in groups)
    drawn = {
        "throughput": _bars(groups, "throughput", colours),
        "progress": _progress(groups, colours),
    }
    if any(group.values("travel") for group in groups):
        drawn["travel"] = _bars(groups, "travel", colours)
    return drawn


def _new_figure(colours: charts.Colours, height_in: float) -> Figure:
    figure = Figure(figsize=(9.5, height_in + 0.08 * len(colours)), layout="constrained")
    charts.add_legend(figure, colours, colours, columns=3)
    return figure


def _bars(groups: list[Group], measure: Measure, colours: charts.Colours) -> Figure:
    figure = _new_figure(colours, 3.6)
    axes = figure.subplots()
    charts.draw_bars(axes, groups, measure, colours)
    axes.set_ylim(bottom=0)
    return figure


def _progress(groups: list[Group], colours: charts.Colours) -> Figure:
    """A panel for each fleet size."""
    sizes = fleet_sizes(groups)
    columns = min(len(sizes), _PANELS_IN_A_ROW)
    rows = -(-len(sizes) // columns)
    figure = _new_figure(colours, 0.5 + 3 * rows)
    panels = figure.subplots(rows, columns, sharex=True, sharey=True, squeeze=False).ravel()
    until_s = max(run.seconds for group in groups for run in group.runs)
    for group in groups:
        panel = panels[sizes.index(group.robots)]
        charts.draw_progress(panel, group.runs, until_s, color=colours[group.condition])
        panel.set_title(charts.fleet_label(group.robots))
    for unused in panels[len(sizes) :]:
        unused.remove()
    panels[0].set_ylim(bottom=0)
    return figure
