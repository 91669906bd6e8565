"""A study's results as tables, figures and text."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from boxpush_core.cli.tables import printable, table
from boxpush_eval.results.charts import save_figure
from boxpush_eval.results.statistics import Estimate
from boxpush_eval.results.tables import Rows, group_row, shown, write_csv
from boxpush_eval.study.analysis.figures import draw
from boxpush_eval.study.analysis.findings import Findings, PolicyGroup
from boxpush_eval.study.analysis.verdicts import judge
from boxpush_eval.study.planning.experiment import Experiment


def report(
    experiments: Sequence[Experiment], findings: Findings, folder: Path
) -> tuple[str, dict[str, Any]]:
    """Writes each experiment's files anew, and returns what they say."""
    texts: list[str] = []
    document: dict[str, Any] = {"groups": [], "claims": [], "figures": []}
    for experiment in experiments:
        own = [each for key, each in findings.items() if key[0] == experiment.name]
        for ending in ("-groups.csv", "-claims.csv", ".png", ".pdf"):  # It may have been edited.
            (folder / f"{experiment.name}{ending}").unlink(missing_ok=True)
        if not own:
            continue
        folder.mkdir(exist_ok=True)
        tables = {
            "groups": [_group_row(group) for group in own],
            "claims": [judge(claim, experiment, findings) for claim in experiment.claims],
        }
        for name, rows in tables.items():
            document[name] += rows
            if rows:
                write_csv(folder / f"{experiment.name}-{name}.csv", rows)
        if figure := draw(experiment, findings):
            document["figures"].append(str(folder / f"{experiment.name}.png"))
            save_figure(figure, Path(document["figures"][-1]), dpi=100)
            save_figure(figure, folder / f"{experiment.name}.pdf")
        texts.append(f"{printable(experiment.name)}\n{_groups_table(tables['groups'])}")
        if tables["claims"]:
            texts.append(_claims_table(tables["claims"]))
    if texts:
        texts.append(f"± is a 95% interval over trained policies. Figures are in {folder}.")
    return "\n\n".join(texts), document


def _group_row(group: PolicyGroup) -> dict[str, Any]:
    cell = group.cell
    return {
        "experiment": cell.experiment,
        "policy": cell.policy,
        "evaluation": cell.evaluation,
        "steady": group.runs[0].steady,
        "robots": cell.robots,
        "trainings": len(group.training_seeds),
    } | group_row(group)


def _with_margin(mean: float | None, margin: float | None, form: str) -> str:
    return shown(None if mean is None else Estimate(mean, margin), form)


def _groups_table(rows: Rows) -> str:
    keys = ["policy", "evaluation", "robots", "trainings", "runs"]
    lines = [
        [
            *(row[key] for key in keys),
            _with_margin(row["boxes_per_minute"], row["boxes_per_minute_margin"], ".1f"),
            "-" if row["steady"] else row["cleared_runs"],
            row["robots_lost"],
        ]
        for row in rows
    ]
    return table([*keys, "boxes/min", "cleared", "lost"], lines)


def _claims_table(rows: Rows) -> str:
    lines = [
        [
            row["text"],
            row["robots"],
            _with_margin(row["difference"], row["margin"], "+.2f"),
            ": ".join(filter(None, [row["verdict"], row["why"]])),
        ]
        for row in rows
    ]
    return table(["claim", "robots", "difference", "verdict"], lines)
