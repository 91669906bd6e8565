"""The options of every verb that runs the simulator."""

import argparse

from boxpush_core.cli.arguments import between


def add_arena_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--task", default="collection", help="collection (default), colour, or an arena's YAML file"
    )
    parser.add_argument(
        "--description",
        default="pimouse",
        metavar="FILE",
        help="the robot's shape and camera, as YAML (default: pimouse, as printed)",
    )
    parser.add_argument(
        "--finger-m",
        type=between(0.0, 0.06),
        help="length of the pusher's fingers (default: the description's, 0.05)",
    )


def add_conditions_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--conditions",
        default="usual",
        metavar="NAME",
        help="usual (default), or varied: another floor, light, room and camera in each episode",
    )
