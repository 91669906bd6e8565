"""Scoring a run from a camera above the arena. This file needs no heavy import."""

import re

from boxpush_core.errors import UserError

RATE_HZ = 5.0  # Frames that are looked at.

# ArUco's DICT_4X4_50. A marker is its black square; a card adds the white border.
ROBOT_IDS = range(46)
ARENA_IDS = (46, 47, 48, 49)  # Clockwise from the top left.
ARENA_MARKER_M, ARENA_CARD_M = 0.144, 0.180
PAPERS_MM = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}


def marker_id(namespace: str) -> int:
    """The marker that a robot carries is the number that ends its namespace: /mouse07 has 7."""
    number = re.search(r"[0-9]+$", namespace.rstrip("/"))
    if not number or int(number[0]) not in ROBOT_IDS:
        raise UserError(
            f"no marker goes with the namespace '{namespace}': end it in the number of the "
            f"robot's marker, from {ROBOT_IDS[0]} to {ROBOT_IDS[-1]}."
        )
    return int(number[0])
