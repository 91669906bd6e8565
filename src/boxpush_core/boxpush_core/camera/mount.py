"""Which way up a camera is. A robot file, a bag and a model each say so, or say nothing.

The frames of a camera that is said to be upside down are turned before a network or a person
sees them. Launch files import this, so it needs no locked package.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from boxpush_core.images import Pixels

MOUNT_TOPIC = "camera/upside_down"  # std_msgs/Bool, kept for late listeners

UpsideDown = bool | None


def upright(pixels: "Pixels", upside_down: UpsideDown) -> "Pixels":
    """Training and robots both turn after scaling, so that they get the same bytes."""
    return pixels[::-1, ::-1].copy() if upside_down else pixels


def may_differ(one: UpsideDown, other: UpsideDown) -> bool:
    """Where one camera is upside down, another of which nothing is said may well be too."""
    return {one, other} == {True, None}
