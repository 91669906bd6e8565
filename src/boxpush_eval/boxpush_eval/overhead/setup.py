"""What the scorer must be told about an arena and its camera, and how a person writes it."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from boxpush_core.description import pimouse
from boxpush_core.errors import UserError

Pixel = tuple[float, float]


@dataclass(frozen=True)
class Setup:
    task: str = "collection"
    corners: Sequence[Pixel] | None = None  # The floor's. Without them, the arena has markers.
    colours: Mapping[str, Pixel] = field(default_factory=dict)  # A pixel on a box of each name.
    steady: bool = False  # Delivered boxes are put back, and count again.
    marker_height_m: float = pimouse().marker.height_m
    marker_behind_axle_m: float = pimouse().marker.behind_axle_m


def parse_pixels(text: str) -> list[Pixel]:
    """'10,20 30,40', with any spaces or brackets."""
    try:
        numbers = [float(word) for word in re.findall(r"[^\s,;()\[\]]+", text)]
    except ValueError:
        numbers = []
    if not numbers or len(numbers) % 2 or not all(map(math.isfinite, numbers)):
        raise UserError(f"cannot read '{text}' as pixels: write each as X,Y, such as 310,42.")
    return list(zip(numbers[::2], numbers[1::2], strict=True))


def parse_corners(text: str) -> list[Pixel]:
    corners = parse_pixels(text)
    if len(corners) != 4:
        raise UserError(f"'{text}' is not four corners: give X,Y X,Y X,Y X,Y.")
    for index in range(4):
        (ax, ay), (bx, by), (cx, cy) = (corners[index - back] for back in (2, 1, 0))
        if (bx - ax) * (cy - by) <= (by - ay) * (cx - bx):
            raise UserError(f"the corners '{text}' are not clockwise: start at the top left.")
    return corners


def parse_colours(text: str) -> dict[str, Pixel]:
    """'red=10,20 yellow=30,40'."""
    before, *pieces = re.split(r"([^\s=]+)\s*=", text)
    pixels = [parse_pixels(piece) for piece in pieces[1::2]]
    if before.strip() or any(len(each) != 1 for each in pixels):
        raise UserError(f"cannot read '{text}': write NAME=X,Y, such as orange=310,42.")
    return {name: each[0] for name, each in zip(pieces[::2], pixels, strict=True)}
