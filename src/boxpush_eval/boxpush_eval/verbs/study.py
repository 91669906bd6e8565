"""`boxpush study`: the paper's experiments, or your own."""

import argparse
from pathlib import Path

from boxpush_core.arguments import between
from boxpush_core.cli import Outcome
from boxpush_eval.study import MAX_SEEDS, PAPER
from boxpush_eval.study.budgets import BUDGETS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("names", nargs="*", metavar="NAME", help="experiments or YAML files (default: the paper's)")
    add("--out", type=Path, required=True, help="the study's folder: new, or one to go on in")
    add("--budget", choices=BUDGETS, default="cpu", help="the size (default cpu)")
    add("--only", nargs="+", action="extend", default=[], metavar="POLICY", help="and no others")
    add("--seeds", type=between(1, MAX_SEEDS), metavar="N", help="trainings of each policy")
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--scheduler", metavar="ADDRESS", help="of a Dask cluster that shares --out")
    where.add_argument("--workers", type=between(1, 1024), help="processes (default: one a core)")


def run(options: argparse.Namespace) -> Outcome:
    from boxpush_eval.study.cluster import connect
    from boxpush_eval.study.loading import load_experiments
    from boxpush_eval.study.plan import Choices, plan
    from boxpush_eval.study.runner import run_all
    from boxpush_eval.study.store import Store

    experiments = load_experiments(options.names or PAPER)
    cells = plan(experiments, Choices(BUDGETS[options.budget], options.only, options.seeds))
    wanted = [job for cell in cells for runs in cell.replicates for job in runs]
    store, failures = Store(options.out), []
    with store.writing():
        if left := store.left(wanted):
            with connect(options.scheduler, options.workers, len(left)) as client:
                failures = run_all(wanted, store, client)
    return Outcome(f"Rows are in {store.out}.", {"failures": failures}, int(bool(failures)))
