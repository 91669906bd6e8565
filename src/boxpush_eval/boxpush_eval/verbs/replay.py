"""`boxpush replay`: a policy's commands beside the operator's."""

import argparse
from pathlib import Path

from boxpush_core.arguments import add_bag_arguments
from boxpush_core.cli import Outcome
from boxpush_core.errors import UserError
from boxpush_core.outputs import new_file
from boxpush_core.tables import table
from boxpush_eval import SHIPPED_MODEL


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--model", type=Path, default=SHIPPED_MODEL, help="a policy.tflite (default: the demo's)")
    add_bag_arguments(parser)
    add(
        "--plot", type=Path, metavar="FILE", help="draw both commands into a new .png, .pdf or .svg"
    )


def run(options: argparse.Namespace) -> Outcome:
    from boxpush_policy.model_file import read_model
    from boxpush_training.dataset_file import check_bags

    if options.plot and options.plot.suffix.lower() not in (".png", ".pdf", ".svg"):
        raise UserError(f"cannot draw into {options.plot}: end its name in .png, .pdf or .svg.")
    plot = options.plot and new_file(options.plot)
    read_model(options.model)
    check_bags(options.bags)

    from boxpush_eval.replay import QUANTITIES, plot_replay, replay
    from boxpush_policy.policy import Policy
    from boxpush_training.dataset import load_dataset

    policy = Policy.load(options.model)
    dataset = load_dataset(
        options.bags,
        namespace=options.namespace,
        camera_topic=options.camera_topic,
        command_topic=options.command_topic,
        rate_hz=policy.info.rate_hz,
        width=policy.info.width,
        height=policy.info.height,
    )
    result = replay(policy, dataset)
    if plot:
        plot_replay(result, plot)
    errors = {"this policy": result.mean_error, "the best fixed command": result.constant_error}
    text = table(
        [f"mean absolute error, {len(result.episode)} samples", *QUANTITIES],
        ([name, *(f"{value:.4f}" for value in error)] for name, error in errors.items()),
    )
    document = {name: column.tolist() for name, column in result._asdict().items()}
    return Outcome(text, document | {"mean_absolute_error": result.mean_error.tolist()})
