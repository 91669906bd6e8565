"""`boxpush demo`: from nothing to a simulated fleet that clears the arena."""

import argparse
import os
from pathlib import Path

from boxpush_core.arguments import between, seed
from boxpush_core.cli import Outcome
from boxpush_core.outputs import new_folder, refuse_taken
from boxpush_eval import CLEARING_S


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--out", type=Path, help="a new or empty folder (default runs/demo-N)")
    add("--seed", type=seed, default=0, help="of demonstrations, training and arena (default 0)")
    add("--samples", type=between(100, 600_000), default=20_000, help="to collect (default 20000)")
    add("--epochs", type=between(1, 1000), help="of each round (default: the recipe's)")
    add(
        "--seconds",
        type=between(1.0, 3600.0),
        default=CLEARING_S,
        help=f"the fleet's time limit (default {CLEARING_S:g})",
    )


def run(options: argparse.Namespace) -> Outcome:
    # We draw without OpenGL, and OSMesa, if the shell asks for it, crashes TensorFlow.
    os.environ["MUJOCO_GL"] = "disable"
    refuse_taken(options.out)

    from boxpush_eval import results
    from boxpush_eval.demo import demo
    from boxpush_eval.summary import summary_table

    out = new_folder(options.out, "demo")
    done = demo(out, options.samples, options.seed, options.epochs, options.seconds)
    text = (
        f"\n{summary_table(done.runs)}\n\n"
        f"The policy nodes answered {done.answered:.1%} of their frames.\n"
        f"Video: {done.video}\nModel: {done.model}"
    )
    files = {"model": str(done.model), "video": str(done.video), "answered": done.answered}
    return Outcome(text, results.as_document(done.runs) | files)
