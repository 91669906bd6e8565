"""What a scripted operator knows: the things around its robot, in that robot's frame."""

from typing import NamedTuple

from boxpush_core.arena import Flags, Floats


class View(NamedTuple):
    """Positions are (forwards, left) from the robot."""

    boxes_m: Floats
    box_goals: Flags  # Boxes x towers: which accept which.
    depths_m: Floats  # How far each box is inside a goal that accepts it; negative if outside.
    robots_m: Floats  # The other robots.
    towers_m: Floats
    pose: Floats  # In the arena; only to find how far the walls and holes in view are.
