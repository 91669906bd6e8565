"""A robot's shape as a data file. The simulator, the scorer and the printed parts keep to it."""

import functools
import math
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, PositiveFloat

from boxpush_core.arena import Colour, Length
from boxpush_core.command import Limits
from boxpush_core.files.settings import Settings, load_settings, parse_settings, shipped_or_file

# Longer fingers would outgrow the room that a layout leaves round a robot.
MAX_FINGER_M = 0.06

Angle = Annotated[float, Field(gt=0, le=160)]


class Pusher(Settings):
    width_m: Length
    plate_x_m: Length
    finger_m: float = Field(ge=0, le=MAX_FINGER_M)
    finger_gap_m: Length
    z_m: tuple[float, float]  # Bottom and top.
    colour: Colour

    @property
    def fingers(self) -> list[tuple[float, float, float, float]]:
        """Each finger's centre (x, y), length and width."""
        width_m = (self.width_m - self.finger_gap_m) / 2
        x, y = self.plate_x_m + self.finger_m / 2, (self.finger_gap_m + width_m) / 2
        return [(x, side * y, self.finger_m, width_m) for side in (-1, 1) if self.finger_m]


class CameraMount(Settings):
    height_m: Length
    tilt_deg: float = Field(ge=-30, le=80)  # Downwards.
    field_of_view_deg: tuple[Angle, Angle]

    @property
    def tangents(self) -> tuple[float, float]:
        """Of half the field of view, across and up."""
        across, up = (math.tan(math.radians(angle / 2)) for angle in self.field_of_view_deg)
        return across, up


class MarkerCard(Settings):
    size_m: Length
    card_m: Length
    height_m: Length
    behind_axle_m: float


class Block(Settings):
    centre_m: tuple[float, float]
    size_m: tuple[PositiveFloat, PositiveFloat]
    z_m: tuple[float, float]
    colour: Colour


class Description(Settings):
    version: Literal[1] = 1
    mass_kg: PositiveFloat
    tread_m: Length
    radius_m: Length
    top_speeds: Limits
    pusher: Pusher
    camera: CameraMount
    marker: MarkerCard
    blocks: tuple[Block, ...]


def load_description(name: str, finger_m: float | None = None) -> Description:
    """A shipped description by its name, or the user's YAML file; perhaps with other fingers."""
    folder = Path(__file__).parent / "descriptions"
    robot = load_settings(Description, shipped_or_file(name, folder, "robot description"))
    if finger_m is None:
        return robot
    values = robot.pusher.model_dump() | {"finger_m": finger_m}
    return robot.model_copy(update={"pusher": parse_settings(Pusher, values, "the pusher")})


@functools.cache
def pimouse(finger_m: float | None = None) -> Description:
    """As printed, or with fingers of another length."""
    return load_description("pimouse", finger_m)
