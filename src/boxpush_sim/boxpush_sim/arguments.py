"""The options of every verb that runs the simulator."""

import argparse

from boxpush_core.cli.arguments import between


def add_arena_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--task", default="collection", help="collection (default), colour, or an arena's YAML file"
    )
    parser.add_argument(
        "--finger-m",
        type=between(0.0, 0.06),
        help="length of the pusher's fingers (default: as printed, 0.05)",
    )
