"""`boxpush pretrain`: makes `base` again, or such a model for your own arena and robot."""

import argparse
from pathlib import Path

from boxpush_core.cli import Outcome
from boxpush_core.cli.arguments import between, seed
from boxpush_sim.arguments import add_arena_arguments


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--out", type=Path, required=True, metavar="DIR", help="a new folder, or one to go on in")
    add_arena_arguments(parser)
    add("--seed", type=seed, default=0, help="of the training (default 0)")
    add("--smoke", action="store_true", help="only try every step, with hardly any data")
    where = parser.add_mutually_exclusive_group().add_argument
    where("--scheduler", metavar="ADDRESS", help="of a Dask cluster whose workers see --out")
    where("--workers", type=between(1, 1024), metavar="N", help="processes (default: one a core)")


def run(options: argparse.Namespace) -> Outcome:
    from boxpush_core.arena import load_arena
    from boxpush_core.description import load_description

    load_arena(options.task)
    robot = load_description(options.description, options.finger_m)

    from boxpush_eval.study.pretraining import planned, pretrain

    training = planned(options.task, robot, options.seed, options.smoke)
    model = pretrain(training, options.out, options.scheduler, options.workers)
    return Outcome(
        f"Model: {model}\nFine-tune it with: boxpush train --from {model.parent} --bags ...",
        {"model": str(model), "run": str(model.parent), "samples": training.samples},
    )
