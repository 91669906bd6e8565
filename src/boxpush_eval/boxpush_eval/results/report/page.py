"""Writes a report: one page, with its tables as CSV and its figures as PDF beside it."""

from collections.abc import Sequence
from pathlib import Path

from boxpush_eval.results.charts import save_figure
from boxpush_eval.results.report.comparison import Comparison
from boxpush_eval.results.report.figures import figures
from boxpush_eval.results.tables import Rows, group_row, write_csv
from boxpush_training.pages.html_page import write_page


def tables(comparisons: Sequence[Comparison]) -> dict[str, Rows]:
    found: dict[str, Rows] = {"runs": [], "groups": [], "tests": []}
    for comparison in comparisons:
        setting = {"task": comparison.task, "steady": comparison.steady}
        for group in comparison.groups:
            for run in group.runs:
                found["runs"].append(run.as_document())
                del found["runs"][-1]["delivery_times_s"]
            found["groups"].append(setting | {"condition": group.condition} | group_row(group))
        found["tests"] += [
            setting
            | {
                "first": pair.first.condition,
                "first_robots": pair.first.robots,
                "second": pair.second.condition,
                "second_robots": pair.second.robots,
                "difference": pair.difference.mean,
                "difference_margin": pair.difference.margin,
                "p": pair.p,
                "p_holm": pair.p_holm,
                "verdict": pair.verdict,
            }
            for pair in comparison.pairs
        ]
    return found


def write_report(comparisons: Sequence[Comparison], folder: Path) -> Path:
    for name, rows in tables(comparisons).items():
        if rows:
            write_csv(folder / f"{name}.csv", rows)
    sections = [(comparison, figures(comparison)) for comparison in comparisons]
    for number, (_, drawn) in enumerate(sections, 1):
        for name, figure in drawn.items():
            save_figure(figure, folder / f"{name}-{number}.pdf")
    page = folder / "report.html"
    write_page(page, Path(__file__).with_name("report.html"), "Fleet runs", sections=sections)
    return page
