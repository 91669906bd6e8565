"""The options of every verb that runs the simulator."""

import argparse

from boxpush_core.arguments import between
from boxpush_sim.robot import FINGER_M, MAX_FINGER_M


def add_arena_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--task", default="collection", help="collection (default), colour, or an arena's YAML file"
    )
    parser.add_argument(
        "--finger-m",
        type=between(0.0, MAX_FINGER_M),
        default=FINGER_M,
        help=f"length of the pusher's fingers (default {FINGER_M})",
    )
