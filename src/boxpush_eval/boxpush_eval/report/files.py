"""Writes a report: one page, with its tables as CSV and its figures as PDF beside it."""

import csv
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from boxpush_core.html_page import write_page
from boxpush_eval.report.comparison import Comparison
from boxpush_eval.report.figures import figures

Rows = list[dict[str, Any]]


def tables(comparisons: Sequence[Comparison]) -> dict[str, Rows]:
    found: dict[str, Rows] = {"runs": [], "groups": [], "tests": []}
    for comparison in comparisons:
        setting = {"task": comparison.task, "steady": comparison.steady}
        for group in comparison.groups:
            for run in group.runs:
                found["runs"].append(run.as_document())
                del found["runs"][-1]["delivery_times_s"]
            travel_m, travel_margin_m = group.travel_m or (None, None)
            found["groups"].append(
                setting
                | {
                    "condition": group.condition,
                    "robots": group.robots,
                    "runs": len(group.runs),
                    "boxes_per_minute": group.throughput.mean,
                    "boxes_per_minute_margin": group.throughput.margin,
                    "delivered": group.delivered,
                    "travel_m": travel_m,
                    "travel_m_margin": travel_margin_m,
                    "robots_lost": group.robots_lost,
                }
            )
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
            figure.savefig(folder / f"{name}-{number}.pdf")
    page = folder / "report.html"
    write_page(page, Path(__file__).with_name("report.html"), "Fleet runs", sections=sections)
    return page


def write_csv(path: Path, rows: Rows) -> None:
    # With a byte order mark, or Excel misreads accents.
    with path.open("w", newline="", encoding="utf-8-sig", errors="replace") as file:
        writer = csv.writer(file)
        writer.writerow(rows[0])
        writer.writerows([as_text(cell) for cell in row.values()] for row in rows)


def as_text(cell: object) -> object:
    """Keeps a spreadsheet from running the user's text as a formula."""
    risky = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if risky else cell
