"""`boxpush study`: the paper's experiments, or your own."""

import argparse
import tempfile
from pathlib import Path

from boxpush_core.cli import Outcome
from boxpush_core.cli.arguments import between
from boxpush_core.errors import UserError
from boxpush_eval.study import EXPERIMENTS, LEDGER, MAX_SEEDS, PAPER
from boxpush_eval.study.planning.budgets import BUDGETS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("names", nargs="*", metavar="NAME", help="experiments or YAML files (default: the paper's)")
    add("--out", type=Path, metavar="DIR", help="the study's folder: a new one, or one to go on in")
    add("--budget", choices=BUDGETS, default="cpu", help="the study's size (default cpu)")
    add("--only", nargs="+", action="extend", default=[], metavar="POLICY", help="only these")
    add("--seeds", type=between(1, MAX_SEEDS), metavar="N", help="trainings of each policy")
    add("--bags", type=Path, metavar="DIR", help="your own bags, to train on for real trials")
    add("--steady", action="store_true", help="with --bags: keep the trials in steady state")
    where = parser.add_mutually_exclusive_group().add_argument
    where("--scheduler", metavar="ADDRESS", help="of a Dask cluster whose workers see --out")
    where("--workers", type=between(1, 1024), metavar="N", help="processes (default: one a core)")
    instead = parser.add_mutually_exclusive_group().add_argument
    instead("--list", action="store_true", help="show the experiments and their size")
    instead("--dry-run", action="store_true", help="show the jobs that are left")
    instead("--report", action="store_true", help="only draw the results so far")


def run(options: argparse.Namespace) -> Outcome:
    if options.out is None and not (options.list or options.dry_run):
        raise UserError("give --out, the folder for the study's results.")
    if options.report and not any(
        (options.out.expanduser() / name).is_file() for name in (LEDGER, "runs.csv")
    ):
        raise UserError(f"{options.out} holds no study: give the --out of one that has begun.")
    if options.steady and not options.bags:
        raise UserError("--steady is for --bags: in simulation, an experiment's file decides.")

    from boxpush_eval.study.planning.loading import load_experiments

    others = sorted({path.stem for path in EXPERIMENTS.glob("*.yaml")} - set(PAPER))
    experiments = load_experiments(options.names or [*PAPER, *(others if options.list else [])])

    from boxpush_eval.study.lab.bags import LabBags
    from boxpush_eval.study.lab.trials import as_clearing
    from boxpush_eval.study.planning.plan import Choices
    from boxpush_eval.study.storage.store import Store
    from boxpush_eval.study.study import Study

    lab = LabBags(options.bags) if options.bags else None
    if lab and not options.steady:
        experiments = [as_clearing(experiment) for experiment in experiments]
    choices = Choices(BUDGETS[options.budget], options.only, options.seeds, lab)
    with tempfile.TemporaryDirectory() as empty:
        study = Study(experiments, choices, Store(options.out or Path(empty)))
        if not options.report:
            study.check()
        if options.list or options.dry_run:
            return study.overview() if options.list else study.dry_run()
    return study.report() if options.report else study.run(options.scheduler, options.workers)
