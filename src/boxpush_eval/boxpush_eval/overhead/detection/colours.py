"""Which pixels have a box's colour, calibrated from one frame."""

import cv2
import numpy as np

from boxpush_core.arena import Arena, BoxKind, Floats
from boxpush_core.errors import UserError
from boxpush_core.images import Pixels
from boxpush_eval.overhead.setup import Pixel

# Hues run from 0 to 255. Shade changes a surface's value, and hardly its hue or saturation.
_SEARCHED_HUES, _ACCEPTED_HUES = 18, 10
_LEAST_SATURATION = 70
_DIMMEST = 0.17  # Of the value of a top in ordinary light.


def to_hsv(rgb: Pixels) -> Pixels:
    return np.asarray(cv2.cvtColor(rgb, cv2.COLOR_RGB2HSV_FULL))


def _hue_offsets(hues: Floats, hue: float) -> Floats:
    return (hues - hue + 128) % 256 - 128


class Shade:
    """The colours that one kind of box takes on across the arena."""

    def __init__(
        self, hsv: Floats, hues: float, saturation: float = 0.65, value: float = 0.33
    ) -> None:
        self.hsv, self._spread = hsv, hues
        low, high = (round(hsv[0] + side * hues) % 256 for side in (-1, 1))
        self._hues = [(low, high)] if low <= high else [(low, 255), (0, high)]
        self._least = saturation * hsv[1], value * hsv[2]

    def dimmed(self) -> "Shade":
        """With the sides that face away from the lamps, in the arena's darkest corner."""
        return Shade(self.hsv, self._spread, value=_DIMMEST)

    def widened(self) -> "Shade":
        """With the whole of anything that has a box's colour in places."""
        return Shade(self.hsv, 1.4 * self._spread, 0.45, _DIMMEST)

    def mask(self, hsv: Pixels) -> Pixels:
        masks = [
            cv2.inRange(hsv, np.array([low, *self._least]), np.array([high, 255.0, 255.0]))
            for low, high in self._hues
        ]
        return np.asarray(masks[0] if len(masks) == 1 else cv2.bitwise_or(masks[0], masks[1]))


def calibrate(
    arena: Arena, rgb: Pixels, picks: dict[str, Pixel], plan_hsv: Pixels, floor: Pixels
) -> dict[str, Shade]:
    """Starts from the picked pixel or the arena's colour, and moves to what the boxes show."""
    starts = {kind.name: _start(kind, rgb, picks.get(kind.name)) for kind in arena.boxes}
    measured = {}
    for name, start in starts.items():
        rough = Shade(start, _room(name, starts, _SEARCHED_HUES), 0.55).mask(plan_hsv) & floor
        inner = plan_hsv[cv2.erode(rough, np.ones((7, 7), np.uint8)) > 0].astype(float)
        if len(inner) < 20:
            raise UserError(
                f"no {name} box is in view: check --task, or name a pixel on one with "
                f"--colour {name}=X,Y."
            )
        hue = start[0] + np.median(_hue_offsets(inner[:, 0], start[0]))
        measured[name] = np.r_[hue, np.median(inner[:, 1:], axis=0)]
    return {
        name: Shade(hsv, _room(name, measured, _ACCEPTED_HUES)) for name, hsv in measured.items()
    }


def _start(kind: BoxKind, rgb: Pixels, pick: Pixel | None) -> Floats:
    colour = np.array([[kind.colour]], np.uint8)
    if pick is not None:
        if not (0 <= pick[0] < rgb.shape[1] and 0 <= pick[1] < rgb.shape[0]):
            raise UserError(
                f"the pixel for {kind.name} lies outside the picture: pick it on a box."
            )
        colour = np.asarray(cv2.resize(cv2.getRectSubPix(rgb, (3, 3), pick), (1, 1)))
    hsv = to_hsv(colour)[0, 0].astype(float)
    if hsv[1] < _LEAST_SATURATION:
        raise UserError(
            f"the colour of {kind.name}, RGB {colour[0, 0].tolist()}, is too grey to tell from a "
            f"floor: use strongly coloured boxes, and name a pixel on one with --colour."
        )
    hsv[2] *= 1 if pick else 0.6  # The room may be dim.
    return np.asarray(hsv)


def _room(name: str, colours: dict[str, Floats], most: float) -> float:
    """How far a hue may stray before it is nearer to another kind's."""
    for other, hsv in colours.items():
        apart = abs(float(_hue_offsets(hsv[:1], colours[name][0])[0]))
        if other != name:
            if apart < 6:
                raise UserError(f"{name} and {other} boxes look alike: use more distinct colours.")
            most = min(most, apart / 2 - 1)
    return most
