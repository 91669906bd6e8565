"""A study's results as tables, figures and text."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from boxpush_core.tables import printable, table
from boxpush_eval.report.files import Rows, write_csv
from boxpush_eval.study.experiment import Experiment
from boxpush_eval.study.figures import draw
from boxpush_eval.study.findings import Findings, Group
from boxpush_eval.study.verdicts import judge


def report(
    experiments: Sequence[Experiment], findings: Findings, folder: Path
) -> tuple[str, dict[str, Any]]:
    """Writes each experiment's files anew, and returns what they say."""
    texts: list[str] = []
    document: dict[str, Any] = {"groups": [], "claims": [], "figures": []}
    for experiment in experiments:
        own = [each for key, each in findings.groups.items() if key[0] == experiment.name]
        for ending in ("-groups.csv", "-claims.csv", ".png", ".pdf"):  # It may have been edited.
            (folder / f"{experiment.name}{ending}").unlink(missing_ok=True)
        if not own:
            continue
        folder.mkdir(exist_ok=True)
        tables = {
            "groups": [_group_row(group, findings) for group in own],
            "claims": [judge(claim, experiment, findings) for claim in experiment.claims],
        }
        for name, rows in tables.items():
            document[name] += rows
            if rows:
                write_csv(folder / f"{experiment.name}-{name}.csv", rows)
        if figure := draw(experiment, findings):
            document["figures"].append(str(folder / f"{experiment.name}.png"))
            figure.savefig(document["figures"][-1], dpi=100)
            figure.savefig(folder / f"{experiment.name}.pdf")
        texts.append(f"{printable(experiment.name)}\n{_groups_table(tables['groups'])}")
        if tables["claims"]:
            texts.append(_claims_table(tables["claims"]))
    if texts:
        texts.append(f"± is a 95% interval over trained policies. Figures are in {folder}.")
    return "\n\n".join(texts), document


def _group_row(group: Group, findings: Findings) -> dict[str, Any]:
    cell, runs = group.cell, group.runs
    mean, margin = findings.estimate(group, "throughput") or (None, None)
    travel = findings.estimate(group, "travel")
    return {
        "experiment": cell.experiment,
        "policy": cell.policy,
        "evaluation": cell.evaluation,
        "steady": runs[0].steady,
        "robots": cell.robots,
        "trainings": sum(replicate.model is not None for replicate in group.replicates),
        "runs": len(runs),
        "boxes_per_minute": mean,
        "boxes_per_minute_margin": margin,
        "delivered": sum(run.delivered for run in runs) / len(runs),
        "cleared_runs": sum(run.cleared for run in runs),
        "travel_m": travel and travel.mean,
        "robots_lost": sum(run.robots_lost for run in runs),
    }


def _with_margin(mean: float | None, margin: float | None, form: str) -> str:
    if mean is None:
        return "-"
    return format(mean, form) + ("" if margin is None else f" ± {margin:{form.lstrip('+')}}")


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
