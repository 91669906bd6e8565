"""Exposure and white balance: the arena's walls are the card that they are settled on."""

import io
import math
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from ruamel.yaml import YAML

from boxpush_core.arena import Colour, Flags, Floats
from boxpush_core.errors import UserError
from boxpush_core.images import Pixels

# A white wall comes out at 200 of 255: as in the simulator, and with room for its bright spots.
_WALL_SHARE, _BRIGHTEST = 200 / 240, 225
# What both shipped sensors can do. libcamera drops every control if one is out of its range.
_GAINS, _COLOUR_GAINS, _SHORTEST_US = (1.2, 10.0), (0.9, 4.5), 100
_MOST_FLICKERS = 2  # A longer exposure smears the picture in a turn.
# Below a tone curve's 2.2, since the colour matrix overdoes each change.
_RESPONSE = 1.8
_TOLERANCE, _MOST_STEPS = 0.015, 15
_READABLE = (120, 245)  # Levels of a picture's bright parts at which edges can be found.


class Controls(NamedTuple):
    exposure_us: int
    gain: float
    colour_gains: tuple[float, float]  # Red, blue.

    @property
    def parameters(self) -> dict[str, Any]:
        """As a robot file gives them to camera_ros."""
        return {
            "ExposureTime": self.exposure_us,
            "AnalogueGainMode": 1,
            "AnalogueGain": self.gain,
            "AwbEnable": False,
            "ColourGains": list(self.colour_gains),
        }

    def scaled(self, factors: Floats, mains_hz: int) -> "Controls":
        """With red, green and blue this many times as bright, as far as a sensor can."""
        # Lamps flicker at twice the mains' rate. Whole flickers light every row alike.
        flicker_us, wanted_us = 1e6 / (2 * mains_hz), self.exposure_us * self.gain * factors[1]
        flickers = min(math.ceil(wanted_us / _GAINS[1] / flicker_us), _MOST_FLICKERS)
        exposure_us = round(max(min(flickers * flicker_us, wanted_us / _GAINS[0]), _SHORTEST_US))
        colour_gains = np.clip(self.colour_gains * factors[::2] / factors[1], *_COLOUR_GAINS)
        gain = float(np.clip(wanted_us / exposure_us, *_GAINS))
        return Controls(exposure_us, round(gain, 2), tuple(colour_gains.round(2).tolist()))

    def may_flicker(self, mains_hz: int) -> bool:
        return self.exposure_us < 0.99e6 / (2 * mains_hz)


Shoot = Callable[[Controls], Pixels]
_FIRST = Controls(10_000, 4.0, (1.9, 1.9))


def wall_shares(pixels: Pixels, walls: Flags, wall_colour: Colour) -> Floats:
    """The walls' red, green and blue, as shares of what they should be."""
    if walls.mean() < 0.01:
        raise UserError("too little of the walls is in view to settle the exposure on.")
    levels = np.median(pixels[walls], axis=0)
    shares = np.maximum(levels, 1) / np.maximum(wall_colour, 1) / _WALL_SHARE
    # Beside walls that stand in the shade, a pale floor must not burn out.
    glare = float(np.percentile(pixels[..., 1], 80)) / _BRIGHTEST
    return np.asarray(shares * max(1, glare / shares[1]))


def make_readable(shoot: Shoot, mains_hz: int) -> tuple[Controls, Pixels]:
    """Controls under which the walls can be looked for, and their picture."""
    controls = _FIRST.scaled(np.ones(3), mains_hz)
    for _ in range(_MOST_STEPS):
        pixels = shoot(controls)
        level = max(float(np.percentile(pixels[..., 1], 85)), 1)
        if _READABLE[0] <= level <= _READABLE[1]:
            return controls, pixels
        factor = 0.4 if level > _READABLE[1] else min((180 / level) ** _RESPONSE, 4)
        before, controls = controls, controls.scaled(np.full(3, factor), mains_hz)
        if controls == before:
            break
    raise UserError(_unsettled(controls))


def settle(
    shoot: Shoot, controls: Controls, walls: Flags, wall_colour: Colour, mains_hz: int
) -> Controls:
    """The controls that were seen to give the walls their colour."""
    for _ in range(_MOST_STEPS):
        shares = wall_shares(shoot(controls), walls, wall_colour)
        if np.abs(shares - 1).max() <= _TOLERANCE:
            return controls
        controls = controls.scaled(np.clip(shares**-_RESPONSE, 0.4, 2.5), mains_hz)
    raise UserError(_unsettled(controls))


def _unsettled(controls: Controls) -> str:
    if controls.gain >= _GAINS[1]:
        return "the picture is too dark at the longest exposure: uncover the lens, or add light."
    if set(controls.colour_gains) & set(_COLOUR_GAINS):
        return "no white balance gives the walls the arena file's wall_colour: correct that."
    return (
        "the picture does not settle as exposure and colour are set: keep the light steady, "
        "check --mains-hz, and see the camera's log."
    )


def rewritten(robot_file: Path, controls: Controls) -> str:
    """The file's text with these controls. Its comments and all else stay."""
    yaml, text = YAML(), io.StringIO()
    yaml.preserve_quotes, yaml.width = True, 4096
    robot = yaml.load(robot_file.read_bytes().replace(b"\r\n", b"\n"))  # Or blank lines get lost.
    parameters = robot["camera"].setdefault("parameters", {})
    for name, value in controls.parameters.items():
        if isinstance(parameters.get(name), list):
            parameters[name][:] = value  # In place, to keep it on one line.
        else:
            parameters[name] = value
    yaml.dump(robot, text)
    return text.getvalue()
