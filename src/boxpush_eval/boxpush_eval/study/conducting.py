"""A study from its experiments to its report: what `boxpush study` calls."""

import functools
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from boxpush_core.cli import Outcome
from boxpush_core.tables import printable, table
from boxpush_eval.report.files import Rows, write_csv
from boxpush_eval.study import cost
from boxpush_eval.study.cluster import connect
from boxpush_eval.study.experiment import Experiment
from boxpush_eval.study.findings import Findings, simulated_runs
from boxpush_eval.study.jobs import Job
from boxpush_eval.study.lab_bags import LabBags
from boxpush_eval.study.lab_trials import LabTrials
from boxpush_eval.study.plan import Choices, Plan, plan
from boxpush_eval.study.reporting import report
from boxpush_eval.study.runner import run_all
from boxpush_eval.study.store import Store

_NOUNS = "dataset", "model", "run"


class Study:
    def __init__(self, experiments: Sequence[Experiment], choices: Choices, store: Store) -> None:
        self.experiments, self.choices, self.store = experiments, choices, store
        self.plan = plan(experiments, choices)
        # An experiment's own, and those that it uses: so no verdict depends on what else is named.
        widened = [e.model_copy(update={"compare": tuple(e.policies)}) for e in experiments]
        self._related = plan(widened, replace(choices, only=())).cells
        self.lab = choices.recordings if isinstance(choices.recordings, LabBags) else None
        if not self.lab:  # Whatever the simulator refuses, is refused before any work.
            for run in {replace(job.run, seed=0, driver="model") for job in self.plan.runs}:
                run.simulation()

    def _wanted(self, planned: Plan) -> Sequence[Job]:
        if not self.lab:
            return planned.runs
        peers = [job for lack in planned.lacks for job in lack.policies.values()]
        return [job for job in [*peers, *(run.training for run in planned.runs)] if job]

    def overview(self) -> Outcome:
        """Each experiment as if it ran alone, and all together."""

        def sizes(name: str, planned: Plan) -> dict[str, Any]:
            jobs = self.store.left(self._wanted(planned))
            counts = Counter(job.noun for job in jobs)
            by_noun = {f"{noun}s": counts[noun] for noun in _NOUNS}
            return {"name": name, **by_noun, "cpu_s": round(sum(map(cost.seconds, jobs)))}

        rows = []
        for each in self.experiments:
            cells = [cell for cell in self.plan.cells if cell.experiment == each.name]
            about = {"section": each.section, "about": each.about, "policies": list(each.compare)}
            rows.append(sizes(each.name, Plan(cells, [])) | about)
        total = sizes("together", self.plan)
        keys = ["name", *(f"{noun}s" for noun in _NOUNS)]
        lines = [[*(row[k] for k in keys), cost.in_words(row["cpu_s"])] for row in [*rows, total]]
        abouts = [
            printable(f"{r['name']}{f' ({s})' if (s := r['section']) else ''}: {r['about']}")
            + f"\n  {', '.join(r['policies'])}"
            for r in rows
        ]
        text = "\n".join([*abouts, "", table([*keys, "CPU time"], lines)])
        return Outcome(text, {"experiments": rows, "together": total})

    def dry_run(self) -> Outcome:
        jobs = self.store.left(self._wanted(self.plan))
        rows = [
            {"job": job.id, "kind": job.noun, "name": job.name, "cpu_s": cost.seconds(job)}
            | {"description": job.description}
            for job in jobs
        ]
        batches: dict[str, list[float]] = {}
        for job in jobs:
            batches.setdefault(f"{job.noun} {job.name}", []).append(cost.seconds(job))
        lines = [[name, len(each), cost.in_words(sum(each))] for name, each in batches.items()]
        total_s = sum(map(sum, batches.values()))
        texts = [table(["to make", "jobs", "CPU time"], lines)] if jobs else []
        texts.append(f"{len(jobs)} jobs are left: about {cost.in_words(total_s)} on one core.")
        text, document = self._to_record()
        return _outcome([*texts, text], {"jobs": rows, "cpu_s": total_s} | document)

    def conduct(self, scheduler: str | None = None, workers: int | None = None) -> Outcome:
        wanted, failures = self._wanted(self.plan), []
        with self.store.writing():
            if left := self.store.left(wanted):
                with connect(scheduler, workers, len(left)) as client:
                    failures = run_all(wanted, self.store, client)
            text, document, _ = self.report()
        texts = [text, *failures]
        if failures:
            texts.append("The same command tries those again, and all that waits for them.")
        return _outcome(texts, document | {"failures": failures}, exit_code=int(bool(failures)))

    def report(self) -> Outcome:
        """Of all that has results, also of the policies that `only` leaves out."""
        store = self.store
        cells = plan(self.experiments, replace(self.choices, only=())).cells
        if not self.lab:
            findings = Findings(
                cells, self._related, store, functools.partial(simulated_runs, store)
            )
            text, document = report(self.experiments, findings, store.out / "report")
            document |= {"runs": _run_documents(findings), "out": str(store.out)}
            return _outcome([text or f"{store.out} holds no runs of this study."], document)
        trials = LabTrials(store)
        findings = Findings(cells, self._related, store, trials.runs_of)
        text, document = report(self.experiments, findings, store.out / "lab-report")
        left, uncounted = trials.left(self.plan.cells), trials.uncounted(cells)
        to_record, orders = self._to_record()
        texts = [text, to_record, _list_trials(left, store.out / "trials.csv")]
        texts += [
            printable(f"Not counted: {run.source or run.condition}")
            + ": it is incomplete, or its model, task, fleet or length is not one of this study's."
            for run in uncounted
        ]
        document |= {"runs": _run_documents(findings), "out": str(store.out), "trials": left}
        return _outcome(texts, document | orders | {"uncounted": len(uncounted)})

    def _to_record(self) -> tuple[str, dict[str, Any]]:
        if not self.lab:
            return "", {}
        orders = [self.lab.order(lack, self.store.out) for lack in self.plan.lacks]
        keys = ["kind", "view", "robots", "samples", "recorded"]
        lines = [table(["to record", *keys], [[o[k] for k in ["folder", *keys]] for o in orders])]
        for order in orders:
            for role, policy in order["policies"].items():
                who = "the other robots run" if role == "model" else "the pupil is"
                model = order["models"][role] or "once its own datasets are recorded"
                lines.append(printable(f"In {order['dataset']}, {who} {policy}: {model}"))
        return "\n".join(lines) if orders else "", {"to_record": orders}


def _outcome(texts: list[str], document: dict[str, Any], exit_code: int = 0) -> Outcome:
    return Outcome("\n\n".join(filter(None, texts)), document, exit_code)


def _run_documents(findings: Findings) -> Rows:
    return [
        run.as_document()
        | {"experiment": cell.experiment, "condition": cell.policy, "evaluation": cell.evaluation}
        | {"training_seed": replicate.model.training_seed if replicate.model else None}
        for cell, replicates in findings.groups.values()
        for replicate in replicates
        for run in replicate.runs
    ]


def _list_trials(left: Rows, path: Path) -> str:
    if not left:
        path.unlink(missing_ok=True)
        return ""
    write_csv(path, left)
    counts = Counter((row["policy"], row["robots"]) for row in left)
    lines = [[*key, count] for key, count in counts.items()]
    return f"{table(['to try', 'robots', 'trials'], lines)}\nTheir commands are in {path}."
