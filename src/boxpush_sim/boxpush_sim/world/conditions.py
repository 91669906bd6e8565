"""What differs from run to run by seed, and how to go beyond that range on purpose."""

import math
from typing import NamedTuple

import numpy as np

from boxpush_core.arena import Arena, Colour, Floats
from boxpush_core.errors import UserError
from boxpush_sim.world.camera import Light


class Conditions(NamedTuple):
    """Departures from the usual. The defaults are what `collect` records under."""

    brightness: float | None = None  # By seed: 0.75 to 1.15.
    floor_colour: Colour | None = None  # By seed: the arena's, 20% darker to 15% lighter, tinted.
    tilt_offset_deg: float | None = None  # Downwards. By seed and robot: -2.5 to 2.5.
    extra_delay_s: float = 0.0  # On top of the seed's 0.04 to 0.12 s.
    varied: bool = False  # Each seed is another lab altogether.


USUAL = Conditions()
VARIED = Conditions(varied=True)
UNSEEN = {
    "dim": Conditions(brightness=0.6),
    "bright": Conditions(brightness=1.35),
    "green-floor": Conditions(floor_colour=(115, 150, 125)),
    "camera-up": Conditions(tilt_offset_deg=-5.0),
    "camera-down": Conditions(tilt_offset_deg=5.0),
    "delay": Conditions(extra_delay_s=0.1),
}
CONDITIONS = {"usual": USUAL, "varied": VARIED} | UNSEEN


def named(name: str) -> Conditions:
    if name not in CONDITIONS:
        raise UserError(f"no conditions '{name}': use {', '.join(CONDITIONS)}.")
    return CONDITIONS[name]


class Paint(NamedTuple):
    tint: Floats  # The light's colour, by which every surface's is multiplied.
    floor_colour: Floats
    box_gains: Floats  # Boxes x RGB.

    @classmethod
    def plain(cls, arena: Arena) -> "Paint":
        return cls(np.ones(3), np.array(arena.floor_colour, float), np.ones((arena.box_count, 3)))


class Variation(NamedTuple):
    """One run's draw."""

    light: Light
    paint: Paint
    tilt_offsets_deg: Floats  # Per robot.
    wheel_gains: Floats  # Robots x (left, right).
    delay_s: float


def vary(arena: Arena, robots: int, conditions: Conditions, rng: np.random.Generator) -> Variation:
    # Everything is drawn whatever the conditions, so that a seed keeps its layout under each.
    brightness = rng.uniform(0.75, 1.15)
    floor_colour = arena.floor_colour * rng.uniform(0.94, 1.06, 3) * rng.uniform(0.8, 1.15)
    tilt_offsets_deg = rng.uniform(-2.5, 2.5, robots)
    if conditions.brightness is not None:
        brightness = conditions.brightness
    if conditions.floor_colour is not None:
        floor_colour = np.array(conditions.floor_colour, float)
    if conditions.tilt_offset_deg is not None:
        tilt_offsets_deg[:] = conditions.tilt_offset_deg
    azimuth, sideways = rng.uniform(-math.pi, math.pi), rng.uniform(0.1, 0.25)
    sun = sideways * math.cos(azimuth), sideways * math.sin(azimuth), 0.25
    tint = brightness * rng.uniform(0.94, 1.06, 3)
    room = tint * rng.uniform(70, 200) * rng.uniform(0.92, 1.08, 3)
    box_gains = rng.uniform(0.93, 1.07, 3) * rng.uniform(0.96, 1.04, (arena.box_count, 1))
    return Variation(
        light=Light(0.75, sun, (room[0], room[1], room[2])),
        paint=Paint(tint, floor_colour, box_gains),
        tilt_offsets_deg=tilt_offsets_deg,
        wheel_gains=rng.uniform(0.98, 1.02, (robots, 2)),
        delay_s=rng.uniform(0.04, 0.12) + conditions.extra_delay_s,
    )
