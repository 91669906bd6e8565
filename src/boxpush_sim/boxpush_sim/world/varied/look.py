"""A lab's surfaces, light and camera sensor. The fields are in the order of src/photo.hpp."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from boxpush_core.arena import Arena
from boxpush_sim.world.camera import Triple
from boxpush_sim.world.varied.dice import Dice

Pair = tuple[float, float]
_LUMA = np.array([0.299, 0.587, 0.114])


class Surfaces(NamedTuple):
    floor: Triple
    pattern: Triple  # The floor's second colour.
    stain: Triple
    yaw: float  # Of the tiles or planks.
    tiles_per_m: Pair
    tile_mix: float  # How much of the second colour a tile may have,
    checker: float  # and how much more every other tile has.
    joint_m: float
    joint_shade: float  # -1 is black.
    grain: float
    grain_per_m: Pair
    stain_from: float  # Stains cover half the floor at 0, and none at 1.2.
    stains_per_m: float
    mirror: float  # The share of what stands on the floor that it reflects.
    shine: float  # The lamp's reflection, in grey levels.
    wear: float  # The grain of all that is not floor.
    room: Triple  # Far beyond the walls,
    clutter: float  # where this share is covered by things,
    clutter_tint: float  # which are grey at 0.
    clutter_per_m: float


class Lighting(NamedTuple):
    ambient: float
    sun: Triple  # Points at the light; its length is the light's strength.
    lamp: Triple  # Points at what a glossy floor reflects.
    shadow: float  # The share of the light that a shadow takes.
    slant: Pair  # Where the shadow of a point 1 m high falls.
    uneven: Triple  # How far each colour's light varies over the arena.
    uneven_per_m: float
    patch: Triple  # The light that a window adds. Below zero, it is the shadow of something.
    patch_centre_m: Pair
    patch_half_size_m: Pair
    patch_yaw: float
    patch_edge_m: float
    patch_bars_per_m: float


class Sensor(NamedTuple):
    mixing: tuple[float, ...]  # Exposure, white balance and saturation, as a 3 x 3 matrix.
    flare: float  # Grey levels added everywhere.
    curve: float  # Above zero, it lifts the middle tones.
    vignette: float
    distortion: float  # How much larger the picture's middle is than a pinhole's.
    blur: float  # Its variance in pixels. Below zero, it sharpens.
    exposure_s: float
    readout_s: float
    noise: float  # Its deviation, in grey levels.


def packed(
    surfaces: Surfaces, lighting: Lighting, sensor: Sensor, dice: Dice
) -> NDArray[np.float32]:
    offset_m = dice.uniform(-20, 20), dice.uniform(-20, 20)  # Where the patterns begin.
    fields = (*surfaces, *lighting, *sensor, offset_m)
    numbers = [n for field in fields for n in (field if isinstance(field, tuple) else (field,))]
    return np.array(numbers, np.float32)


def draw_surfaces(arena: Arena, dice: Dice) -> Surfaces:
    kind = dice.choices(("named", "grey", "wood", "muted", "any"), (25, 22, 20, 23, 10))[0]
    floor = {
        "named": dice.like(arena.floor_colour),
        "grey": dice.grey(50, 240),
        "wood": dice.wood(),
        "muted": dice.colour(saturation=(0.1, 0.5), value=(60, 230)),
        "any": dice.colour((50, 360), (0.3, 0.85), (60, 220)),
    }[kind]
    tiles, grains = dice.ratio(1, 8), dice.ratio(6, 90)
    planks = kind == "wood" or dice.chance(0.1)
    return Surfaces(
        floor=floor,
        pattern=dice.anything() if dice.chance(0.25) else dice.like(floor, 1.8),
        stain=dice.like(floor, 1.8) if dice.chance(0.6) else dice.grey(40, 230),
        yaw=dice.sometimes(0.4, 0, math.pi) + dice.choice((0, math.pi / 2)),
        tiles_per_m=(dice.ratio(0.5, 2), dice.ratio(5, 14)) if planks else (tiles, tiles),
        tile_mix=dice.sometimes(0.5, 0, 0.6),
        checker=0.0 if planks else dice.sometimes(0.25, 0.1, 0.7),
        joint_m=dice.sometimes(0.5, 0.002, 0.014),
        joint_shade=dice.uniform(-0.8, 0.35),
        grain=dice.sometimes(0.8, 0.1, 0.6) ** 2,
        grain_per_m=(grains / 8 if planks else grains, grains),
        stain_from=dice.uniform(0.25, 1.5),
        stains_per_m=dice.ratio(1.2, 9),
        mirror=dice.sometimes(0.35, 0.05, 0.4),
        shine=dice.sometimes(0.4, 15, 150),
        wear=dice.sometimes(0.7, 0.1, 0.42) ** 2,
        room=dice.anything(),
        clutter=dice.sometimes(0.75, 0.1, 1),
        clutter_tint=dice.random(),
        clutter_per_m=dice.ratio(0.4, 3),
    )


def draw_lighting(arena: Arena, dice: Dice) -> Lighting:
    azimuth, slant = dice.uniform(-math.pi, math.pi), dice.ratio(0.1, 1.8)
    east, north = math.cos(azimuth), math.sin(azimuth)
    ambient = dice.uniform(0.42, 0.9)
    sideways = min(slant, 1.3) * dice.uniform(0.3, 1) * (1.15 - ambient)
    lamp_azimuth, lamp_height = dice.uniform(-math.pi, math.pi), dice.uniform(0.15, 0.9)
    lamp_reach = math.cos(lamp_height)
    uneven, warmth = dice.sometimes(0.8, 0.05, 0.55), dice.about(0.25)
    patch = dice.uniform(0.25, 1.6) if dice.chance(0.7) else dice.uniform(-0.4, -0.15)
    patch *= dice.chance(0.45)
    width_m, length_m = arena.size_m
    return Lighting(
        ambient=ambient,
        sun=(sideways * east, sideways * north, dice.uniform(0.95, 1.1) - ambient),
        lamp=(
            lamp_reach * math.cos(lamp_azimuth),
            lamp_reach * math.sin(lamp_azimuth),
            math.sin(lamp_height),
        ),
        shadow=dice.sometimes(0.8, 0.08, 0.62),
        slant=(-slant * east, -slant * north),
        uneven=(uneven + warmth / 2, uneven, uneven - warmth / 2),
        uneven_per_m=dice.ratio(0.35, 1.6),
        patch=(patch * (1.05 + warmth), patch, patch * (0.9 - warmth)),
        patch_centre_m=(dice.about(width_m / 1.5), dice.about(length_m / 1.5)),
        patch_half_size_m=(dice.uniform(0.3, 2.5), dice.uniform(0.2, 1.2)),
        patch_yaw=dice.uniform(0, math.pi),
        patch_edge_m=dice.ratio(0.01, 0.4),
        patch_bars_per_m=dice.sometimes(0.6, 0.6, 3),
    )


def draw_sensor(dice: Dice) -> Sensor:
    exposure = 2 ** (dice.about(1.15) - 0.12)
    warmth, green = dice.about(0.33), dice.about(0.14)
    gains = exposure * np.exp([warmth, green, -warmth])
    saturation = 0.92 + dice.about(0.5)
    mixing = gains[:, None] * (saturation * np.eye(3) + (1 - saturation) * _LUMA)
    return Sensor(
        mixing=tuple(mixing.ravel().tolist()),
        flare=dice.about(22) + 3,
        curve=dice.about(0.6) + 0.1,
        vignette=dice.sometimes(0.6, 0, 0.7),
        distortion=dice.sometimes(0.55, 0.0, 0.35),
        blur=dice.sometimes(0.5, -0.15, 0.4),
        exposure_s=dice.sometimes(0.7, 0.003, 0.035),
        readout_s=dice.uniform(0, 0.03),
        noise=dice.sometimes(0.75, 0.5, 2.5) ** 2,
    )
