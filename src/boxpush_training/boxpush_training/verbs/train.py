"""boxpush train"""

import argparse
from pathlib import Path

from boxpush_core.cli import Outcome, arguments
from boxpush_core.errors import UserError
from boxpush_core.files.outputs import refuse_taken
from boxpush_policy.shipped import run_folder

# What a run keeps from its start.
_FIXED = (
    *("recipe", "epochs", "seed", "world_loss", "out", "start_from", "imagenet_weights"),
    *("namespace", "camera_topic", "command_topic"),
)


def _path(text: str) -> Path:
    return Path(text).expanduser()


def add_arguments(parser: argparse.ArgumentParser) -> None:
    arguments.add_bag_arguments(parser, required=False)
    add = parser.add_argument
    add(
        "--recipe",
        metavar="NAME|FILE",
        help="mobilenet (default), paper, compact, traffic or a file",
    )
    add("--epochs", type=arguments.between(1, 10_000), help="instead of the recipe's")
    add("--seed", type=arguments.seed, help="the same seed gives the same model (default: 0)")
    add("--world-loss", choices=["on", "off"], help="off removes the future-latent loss")
    add("--out", type=_path, metavar="DIR", help="an empty folder (default: runs/train-N)")
    add("--from", dest="start_from", type=_path, metavar="DIR", help="fine-tune a run, or base")
    add("--resume", type=_path, metavar="DIR", help="go on with a run that was stopped")
    add("--imagenet-weights", type=_path, metavar="FILE", help="instead of downloading them")
    add(
        "--tolerance",
        type=arguments.between(0.0, 2.0),
        help="how far int8 may be from Keras on average, as a share of the limits (default: 0.05)",
    )


def run(options: argparse.Namespace) -> Outcome:
    given = {name: getattr(options, name) for name in (*_FIXED, "tolerance")}
    given = {name: value for name, value in given.items() if value is not None}
    if options.resume and given.keys() & _FIXED:
        raise UserError("--resume keeps the run's settings: give only --bags or --tolerance too.")
    if not (options.resume or options.bags):
        raise UserError("--bags is required (see 'boxpush train --help')")
    if options.world_loss:
        given["world_loss"] = options.world_loss == "on"

    from boxpush_training.data.dataset_file import check_bags
    from boxpush_training.fit.checkpoint import read_state
    from boxpush_training.recipe import load_recipe

    # Mistakes in these are told before TensorFlow's slow import.
    if options.recipe:
        given["recipe"] = load_recipe(options.recipe)
    check_bags(options.bags or ())
    refuse_taken(options.out)
    if earlier := options.resume or (options.start_from and run_folder(options.start_from)):
        read_state(earlier)

    from boxpush_training import pipeline

    if options.resume:
        trained = pipeline.resume(options.resume, options.bags, **given)
    else:
        trained = pipeline.train(options.bags, **given)
    text = (
        f"On {trained.validation_samples} held-out samples, commands are off by "
        f"{trained.linear_error_m_s:.3f} m/s and {trained.angular_error_rad_s:.3f} rad/s.\n"
        f"int8 differs from Keras by {trained.int8_difference:.1%} of the limits.\n"
        f"Model:  {trained.model}\nReport: {trained.report}"
    )
    document = {
        name: str(value) if isinstance(value, Path) else value
        for name, value in trained._asdict().items()
    }
    return Outcome(text, document)
