"""`boxpush report`: a comparison of runs."""

import argparse
from pathlib import Path

from boxpush_core.cli import Outcome
from boxpush_core.files.outputs import claimed_folder, refuse_taken


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "results",
        nargs="+",
        metavar="[CONDITION=]PATH",
        help="folders of evaluate, score or trial, folders of those, or results.json files",
    )
    parser.add_argument("--out", type=Path, help="a new or empty folder (default runs/report-N)")


def run(options: argparse.Namespace) -> Outcome:
    from boxpush_eval.results.reading import read_runs

    runs = read_runs(options.results)
    refuse_taken(options.out)

    from boxpush_core.cli.tables import printable
    from boxpush_eval.results.report.comparison import compare
    from boxpush_eval.results.report.page import tables, write_report
    from boxpush_eval.results.tables import interval_note, summary_table

    comparisons = compare(runs)
    with claimed_folder(options.out, "report") as out:
        page = write_report(comparisons, out)
    texts = [
        f"{printable(each.title)}\n{summary_table([r for g in each.groups for r in g.runs])}"
        for each in comparisons
    ]
    return Outcome(
        "\n\n".join([*texts, f"{interval_note(runs)}Report: {page}"]),
        tables(comparisons) | {"page": str(page)},
    )
