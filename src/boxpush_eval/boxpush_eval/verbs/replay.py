"""`boxpush replay`: a policy's commands beside the operator's."""

import argparse
import contextlib
from pathlib import Path

from boxpush_core.camera.mount import may_differ
from boxpush_core.cli import Outcome
from boxpush_core.cli.arguments import add_bag_arguments
from boxpush_core.cli.tables import table
from boxpush_core.errors import UserError
from boxpush_core.files.outputs import claimed_file
from boxpush_policy.shipped import BASE


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--model", type=Path, default=BASE, help="a policy.tflite (default: base)")
    add_bag_arguments(parser)
    add(
        "--plot", type=Path, metavar="FILE", help="draw both commands into a new .png, .pdf or .svg"
    )


def run(options: argparse.Namespace) -> Outcome:
    from boxpush_policy.model_file import read_model
    from boxpush_training.data.dataset_file import check_bags

    if options.plot and options.plot.suffix.lower() not in (".png", ".pdf", ".svg"):
        raise UserError(f"cannot draw into {options.plot}: end its name in .png, .pdf or .svg.")
    read_model(options.model)
    check_bags(options.bags)
    with claimed_file(options.plot) if options.plot else contextlib.nullcontext():
        return _replay(options)


def _replay(options: argparse.Namespace) -> Outcome:
    from boxpush_eval.replay import QUANTITIES, plot_replay, replay
    from boxpush_policy.policy import Policy
    from boxpush_training.data.dataset import load_dataset

    policy = Policy.load(options.model, upside_down=False)  # A dataset turns its frames itself.
    dataset = load_dataset(
        options.bags,
        namespace=options.namespace,
        camera_topic=options.camera_topic,
        command_topic=options.command_topic,
        rate_hz=policy.info.rate_hz,
        width=policy.info.width,
        height=policy.info.height,
        yuv_range=policy.info.yuv_range,
    )
    if may_differ(policy.info.upside_down, dataset.upside_down):
        silent = "the model's training bags" if dataset.upside_down else "these bags"
        raise UserError(
            f"one camera was upside down, and {silent} do not say whether theirs was: give them "
            "'upside_down: true' or 'upside_down: false' in a dataset file."
        )
    result = replay(policy, dataset)
    if options.plot:
        plot_replay(result, options.plot)
    held_out, trained = result.only(~result.trained_on), int(result.trained_on.sum())
    document = {name: column.tolist() for name, column in result._asdict().items()}
    if not len(held_out.episode):
        text = f"No result: the model was trained on all {trained} samples. Give it other bags."
        return Outcome(text, document | {"mean_absolute_error": None})
    errors = {"this policy": held_out.mean_error, "the best fixed command": held_out.constant_error}
    text = table(
        [f"mean absolute error, {len(held_out.episode)} held-out samples", *QUANTITIES],
        ([name, *(f"{value:.4f}" for value in error)] for name, error in errors.items()),
    )
    if trained:
        text += f"\nLeft out: {trained} samples that the model was trained on."
    return Outcome(text, document | {"mean_absolute_error": held_out.mean_error.tolist()})
