"""Where a picture is taken from, and in what light. The drawing itself is src/render.cpp."""

from typing import NamedTuple

from boxpush_core.arena import Floats
from boxpush_core.description import CameraMount

WIDTH, HEIGHT = 96, 72

Triple = tuple[float, float, float]


class Pinhole(NamedTuple):
    eye_m: Triple
    yaw: float
    tilt: float  # Radians, downwards.
    tan_x: float  # Tangents of half the field of view.
    tan_y: float
    near_m: float
    roll: float = 0.0  # Radians, about the line of sight.


class Light(NamedTuple):
    ambient: float
    sun: Triple  # Points at the light; its length is the light's strength.
    background: Triple  # RGB of the room beyond the walls.


def onboard(mount: CameraMount, pose: Floats, tilt: float) -> Pinhole:
    x, y, yaw = pose.tolist()
    return Pinhole((x, y, mount.height_m), yaw, tilt, *mount.tangents, near_m=0.04)
