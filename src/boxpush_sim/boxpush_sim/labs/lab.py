"""A test lab as its data file describes it."""

import functools
from pathlib import Path
from typing import Literal

from boxpush_core.arena import Colour
from boxpush_core.errors import UserError
from boxpush_core.files.settings import Settings, parse_settings, read_yaml

Gains = tuple[float, float, float]  # Of red, green and blue.
WHITE: Gains = (1.0, 1.0, 1.0)


class Floor(Settings):
    pattern: Literal["speckled", "planks", "tiles", "chequered"]
    colours: tuple[Colour, Colour]  # The pattern lies between the two.
    pitch_m: float = 0.5  # A plank's or a tile's width.
    gloss: float = 0.1
    stains: int = 0
    tapes: tuple[Colour, ...] = ()  # A strip of each.


class Paints(Settings):
    """The props are the arena file's, in shades that are somewhat off."""

    walls: Gains = WHITE
    boxes: Gains = WHITE
    towers: Gains = WHITE
    carpets: Gains = WHITE
    pusher: Colour
    mast: Colour


class Lamp(Settings):
    position_m: tuple[float, float, float]  # For an arena of 3.5 m; a larger one scales it.
    light: Gains  # What reaches the arena's centre, where 1 shows a white card as white.
    window: bool = False  # It is the sun, and lights only the patches behind a window's panes.


class Room(Settings):
    colour: Colour
    people: int
    furniture: int
    lookalikes: int  # Things in the colours of the boxes.
    ambient: Gains
    lamps: tuple[Lamp, ...]


class Optics(Settings):
    """Errors are from the robot's description. Each robot adds its own, up to `scatter_deg`."""

    tilt_error_deg: float = 0.0  # Downwards.
    roll_error_deg: float = 0.0
    height_error_m: float = 0.0
    view_error_deg: float = 0.0
    scatter_deg: float = 1.5
    barrel: float = 0.07  # With this, 102 degrees across are 67 from top to bottom.
    vignette: float = 0.15  # The share of a corner's level that is lost.
    blur_px: float = 0.6
    exposure_s: float = 0.01  # It smears a turning robot's frame.
    saturation: float = 1.0
    noise: float = 2.5  # In grey levels.
    jpeg_quality: int = 90


class Mechanics(Settings):
    wheel_friction: float = 0.7
    box_friction: float = 0.4
    box_kg_per_m3: float = 80.0
    speed: float = 1.0  # As a share of what is commanded.
    motor_lag_s: float = 0.03
    delay_s: float = 0.06


class Lab(Settings):
    seed: int  # Of where its stains, furniture and people are.
    floor: Floor
    paints: Paints
    room: Room
    optics: Optics = Optics()
    mechanics: Mechanics = Mechanics()


@functools.cache
def _labs(group: str) -> dict[str, Lab]:
    path = Path(__file__).with_name(f"{group}.yaml")
    return {name: parse_settings(Lab, values, path) for name, values in read_yaml(path).items()}


def load_lab(name: str) -> Lab:
    labs = _labs("reporting") | _labs("practice")
    if name not in labs:
        raise UserError(f"no lab '{name}': use {', '.join(labs)}.")
    return labs[name]


def lab_names(words: list[str]) -> list[str]:
    """`all` stands for the eight labs for reporting, and `practice` for the other three."""
    groups = {"all": _labs("reporting"), "practice": _labs("practice")}
    names = [name for word in words for name in groups.get(word, [word])]
    for name in names:
        load_lab(name)
    return names
