"""`boxpush demo`: from nothing to a simulated fleet that clears the arena."""

import argparse
import os
from pathlib import Path

from boxpush_core.cli import Outcome
from boxpush_core.cli.arguments import between, seed
from boxpush_core.files.outputs import claimed_folder, refuse_taken
from boxpush_eval import CLEARING_S, STEADY_S


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--out", type=Path, help="a new or empty folder (default runs/demo-N)")
    add("--seed", type=seed, default=0, help="of demonstrations, training and arena (default 0)")
    add("--samples", type=between(100, 600_000), default=20_000, help="to collect (default 20000)")
    add("--epochs", type=between(1, 1000), help="of each round (default: the recipe's)")
    add(
        "--seconds",
        type=between(1.0, 3600.0),
        help=f"each run's time limit (default {CLEARING_S:g}; {STEADY_S:g} in steady state)",
    )


def run(options: argparse.Namespace) -> Outcome:
    # We draw without OpenGL, and OSMesa, if the shell asks for it, crashes TensorFlow.
    os.environ["MUJOCO_GL"] = "disable"
    refuse_taken(options.out)

    from boxpush_eval import results
    from boxpush_eval.results.tables import summary_table
    from boxpush_eval.study.demo import demo

    with claimed_folder(options.out, "demo") as out:
        done = demo(out, options.samples, options.seed, options.epochs, options.seconds)
    text = (
        f"\nClearing the arena. Its last box decides the rate.\n{summary_table(done.clearing)}\n"
        f"The policy nodes answered {done.answered:.1%} of their frames.\n\n"
        f"Video: {done.video}\nModel: {done.model}\n\n"
        "In steady state, where delivered boxes come back. The README's figure is of this kind.\n"
        f"{summary_table(done.steady)}"
    )
    document = {"model": str(done.model), "video": str(done.video), "answered": done.answered}
    steady = {"steady_runs": [run.as_document() for run in done.steady]}
    return Outcome(text, results.as_document(done.clearing) | steady | document)
