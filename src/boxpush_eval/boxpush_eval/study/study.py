"""A study from its experiments to its report: what `boxpush study` calls."""

import functools
import itertools
import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from boxpush_core.cli import Outcome
from boxpush_core.cli.tables import printable, table
from boxpush_eval.results.tables import Rows, write_csv
from boxpush_eval.study.analysis.findings import Findings, find, simulated_runs
from boxpush_eval.study.analysis.reporting import report
from boxpush_eval.study.lab.bags import LabBags
from boxpush_eval.study.lab.trials import LabTrials
from boxpush_eval.study.planning.experiment import Experiment
from boxpush_eval.study.planning.jobs import Job
from boxpush_eval.study.planning.plan import Choices, Plan, plan
from boxpush_eval.study.running.scheduling import run_all, workers_for
from boxpush_eval.study.storage.store import Store

_NOUNS = "dataset", "model", "run"
_CODE_CHANGED = "boxpush's code has changed since these results were made"


class Study:
    def __init__(self, experiments: Sequence[Experiment], choices: Choices, store: Store) -> None:
        self.lab = choices.recordings if isinstance(choices.recordings, LabBags) else None
        self.trials = LabTrials(store) if self.lab else None
        if self.trials:
            choices = replace(choices, reuse=self.trials.reuse)
        self.experiments, self.choices, self.store = experiments, choices, store
        self.plan = plan(experiments, choices)

    def check(self) -> None:
        """Whatever the simulator refuses, is refused before any work."""
        if not self.lab:
            for each in {replace(job.scenario, seed=0, driver="model") for job in self.plan.runs}:
                each.simulation()

    def as_last_run(self) -> "Study":
        """With the latest code that has results here, in the place of the installed code."""
        for code in self.store.codes:
            then = Study(self.experiments, replace(self.choices, code=code), self.store)
            if any(map(self.store.has, then._wanted(then.plan))):
                return self if then._job_ids() == self._job_ids() else then
        return self

    def _job_ids(self) -> set[str]:
        return {job.id for job in self._wanted(self.plan)}

    def _wanted(self, planned: Plan) -> Sequence[Job]:
        if not self.lab:
            return planned.runs
        peers = [job for each in planned.shortfalls for job in each.policies.values()]
        return [job for job in [*peers, *(run.training for run in planned.runs)] if job]

    def overview(self) -> Outcome:
        """Each experiment as if it ran alone, and all together."""

        def sizes(name: str, planned: Plan) -> dict[str, Any]:
            jobs = self.store.left(self._wanted(planned))
            counts = Counter(job.noun for job in jobs)
            by_noun = {f"{noun}s": counts[noun] for noun in _NOUNS}
            return {"name": name, **by_noun}

        rows = []
        for each in self.experiments:
            cells = [cell for cell in self.plan.cells if cell.experiment == each.name]
            about = {"section": each.section, "about": each.about, "policies": list(each.compare)}
            rows.append(sizes(each.name, Plan(cells, [])) | about)
        total = sizes("together", self.plan)
        keys = ["name", *(f"{noun}s" for noun in _NOUNS)]
        lines = [[row[key] for key in keys] for row in [*rows, total]]
        abouts = [
            printable(f"{r['name']}{f' ({s})' if (s := r['section']) else ''}: {r['about']}")
            + f"\n  {', '.join(r['policies'])}"
            for r in rows
        ]
        text = "\n".join([*abouts, "", table(keys, lines)])
        return Outcome(text, {"experiments": rows, "together": total})

    def dry_run(self) -> Outcome:
        jobs = self.store.left(self._wanted(self.plan))
        rows = [
            {"job": job.id, "kind": job.noun, "name": job.name, "description": job.description}
            for job in jobs
        ]
        batches = Counter(f"{job.noun} {job.name}" for job in jobs)
        texts = [table(["to make", "jobs"], batches.items())] if jobs else []
        text, document = self._to_record()
        texts += [self._redoing(), f"{len(jobs)} jobs are left.", text]
        return _outcome(texts, {"jobs": rows} | document)

    def _redoing(self) -> str:
        if self.as_last_run() is self:
            return ""
        return f"{_CODE_CHANGED}, so the jobs that it affects are done again. Their rows are kept."

    def run(self, scheduler: str | None = None, workers: int | None = None) -> Outcome:
        wanted, failures = self._wanted(self.plan), []
        with self.store.writing():
            if self.store.left(wanted):
                if notice := self._redoing():
                    print(notice, file=sys.stderr)
                with workers_for(scheduler, workers) as chosen:
                    failures = run_all(wanted, self.store, chosen)
            text, document, _ = self._report()
        texts = [text, *failures]
        if failures:
            texts.append("The same command tries those again, and all that waits for them.")
        return _outcome(texts, document | {"failures": failures}, exit_code=int(bool(failures)))

    def report(self) -> Outcome:
        """Does no job. It never mixes the results of two versions of the code."""
        last = self.as_last_run()
        text, document, _ = last._report()
        notice = f"{_CODE_CHANGED}. Leave out --report to make them again." * (last is not self)
        return _outcome([text, notice], document | {"code_changed": last is not self})

    def _report(self) -> Outcome:
        """Of all that has results, also of the policies that `only` leaves out."""
        store, trials, everyone = self.store, self.trials, replace(self.choices, only=())
        cells = plan(self.experiments, everyone).cells
        # An experiment's own, and those that it uses: so no verdict depends on what else is named.
        widened = [e.model_copy(update={"compare": tuple(e.policies)}) for e in self.experiments]
        runs_of = trials.runs_of if trials else functools.partial(simulated_runs, store)
        findings = find(cells, plan(widened, everyone).cells, store, runs_of)
        folder = store.out / ("lab-report" if trials else "report")
        text, document = report(self.experiments, findings, folder)
        document |= {"runs": _run_documents(findings), "out": str(store.out)}
        if not trials:
            return _outcome([text or f"{store.out} holds no runs of this study."], document)
        left, uncounted = trials.left(self.plan.cells), trials.uncounted(cells)
        to_record, orders = self._to_record()
        texts = [text, self._kept(), to_record, _list_trials(left, store.out / "trials.csv")]
        texts += [
            printable(f"Not counted: {run.source or run.condition}")
            + ": it is incomplete, or its model, task, fleet or length is not one of this study's."
            for run in uncounted
        ]
        return _outcome(texts, document | orders | {"trials": left, "uncounted": len(uncounted)})

    def _kept(self) -> str:
        older = (
            job for job in self._wanted(self.plan) if job.code.model != self.choices.code.model
        )
        if names := ", ".join(sorted({job.name for job in older})):
            return f"Trained by earlier code, and kept since real trials have begun: {names}."
        return ""

    def _to_record(self) -> tuple[str, dict[str, Any]]:
        if not self.lab:
            return "", {}
        orders = [self.lab.order(each, self.store.out) for each in self.plan.shortfalls]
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
        | {"experiment": experiment, "condition": policy, "evaluation": evaluation}
        | {"training_seed": seed}
        for (experiment, policy, evaluation, _), group in findings.items()
        for replicate, seed in itertools.zip_longest(group.replicates, group.training_seeds)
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
