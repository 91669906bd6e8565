"""Groups of runs as a table for the terminal, and rows as CSV for a spreadsheet."""

import csv
import statistics
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from boxpush_core.cli.tables import table
from boxpush_core.files.outputs import atomic
from boxpush_eval.results import Measure, Run
from boxpush_eval.results.groups import Group, grouped
from boxpush_eval.results.statistics import CONFIDENCE, Estimate

Rows = list[dict[str, Any]]

_COLUMNS: dict[str, Measure] = {
    "delivered": "delivered",
    "seconds": "seconds",
    "boxes/min": "throughput",
    "m/robot": "travel",
}


def shown(estimate: Estimate | None, form: str = ".1f") -> str:
    return "-" if estimate is None else format(estimate, form)


def summary_table(runs: Sequence[Run]) -> str:
    """Means over each group's runs, with their confidence intervals. Lost robots are a total."""
    rows = [
        [
            group.condition,
            group.robots,
            len(group.runs),
            *(shown(group.estimate(measure)) for measure in _COLUMNS.values()),
            group.robots_lost,
        ]
        for group in grouped(runs)
    ]
    return table(["driver", "robots", "runs", *_COLUMNS, "lost"], rows)


def interval_note(runs: Sequence[Run]) -> str:
    """The line that explains the ± of `summary_table`, if it has any."""
    repeated = len(grouped(runs)) < len(runs)
    return f"± is a {CONFIDENCE:.0%} confidence interval over the runs.\n" if repeated else ""


def group_row(group: Group) -> dict[str, Any]:
    """Each margin is half a confidence interval."""
    runs = group.runs
    rate, rate_margin = group.estimate("throughput") or (None, None)
    travel_m, travel_margin_m = group.estimate("travel") or (None, None)
    return {
        "robots": group.robots,
        "runs": len(runs),
        "boxes_per_minute": rate,
        "boxes_per_minute_margin": rate_margin,
        "delivered": statistics.fmean(run.delivered for run in runs),
        "travel_m": travel_m,
        "travel_m_margin": travel_margin_m,
        "robots_lost": group.robots_lost,
        "cleared_runs": sum(run.cleared for run in runs),
    }


def write_csv(path: Path, rows: Rows) -> None:
    # With a byte order mark, or Excel misreads accents. A path that is not UTF-8 keeps its bytes.
    with (
        atomic(path) as partial,
        partial.open("w", newline="", encoding="utf-8-sig", errors="surrogateescape") as file,
    ):
        writer = csv.writer(file)
        writer.writerow(rows[0])
        writer.writerows([as_text(cell) for cell in row.values()] for row in rows)


def as_text(cell: object) -> object:
    """Keeps a spreadsheet from running the user's text as a formula."""
    risky = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if risky else cell
