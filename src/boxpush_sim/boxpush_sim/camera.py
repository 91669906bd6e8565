"""Where a picture is taken from, and in what light. The drawing itself is src/render.cpp."""

import math
from typing import NamedTuple

from boxpush_core.arena import Floats
from boxpush_sim.robot import CAMERA_HEIGHT_M, FIELD_OF_VIEW_DEG

WIDTH, HEIGHT = 96, 72
TAN_X, TAN_Y = (math.tan(math.radians(degrees / 2)) for degrees in FIELD_OF_VIEW_DEG)

Triple = tuple[float, float, float]


class Camera(NamedTuple):
    eye_m: Triple
    yaw: float
    tilt: float  # Radians, downwards.
    tan_x: float  # Tangents of half the field of view.
    tan_y: float
    near_m: float


class Light(NamedTuple):
    ambient: float
    sun: Triple  # Points at the light; its length is the light's strength.
    background: Triple  # RGB of the room beyond the walls.


def onboard(pose: Floats, tilt: float) -> Camera:
    x, y, yaw = pose.tolist()
    return Camera((x, y, CAMERA_HEIGHT_M), yaw, tilt, TAN_X, TAN_Y, near_m=0.04)
