"""The pictures on a lab's floor, props and room."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from boxpush_core.images import Pixels
from boxpush_sim.labs.lab import Floor

FLOOR, GRAIN, SHELVES = range(3)

_SIDE = 1024
_Field = NDArray[np.float32]


def _clouds(rng: np.random.Generator, across: int, down: int) -> _Field:
    """Smooth noise from 0 to 1, with this many bumps each way."""
    return np.asarray(cv2.resize(rng.random((down, across), np.float32), (_SIDE, _SIDE)))


def _pattern(floor: Floor, side_m: float, rng: np.random.Generator) -> tuple[_Field, _Field]:
    """How much of the second colour each texel has, and how dark the joints make it."""
    along = np.arange(_SIDE) * side_m / _SIDE / floor.pitch_m
    rows, columns = along[:, None], along[None, :]
    speckle: NDArray[Any] = (
        _clouds(rng, 400, 400) + _clouds(rng, 90, 90) + _clouds(rng, 12, 12)
    ) / 3
    if floor.pattern == "speckled":
        return 2 * speckle - 0.5, np.ones_like(speckle)
    if floor.pattern == "planks":
        columns = columns / 8 + rng.random(_SIDE)[rows.astype(int) % _SIDE]
        speckle = _clouds(rng, 14, 500)
    row, column = rows.astype(int), columns.astype(int)
    share = (rng.random((64, 64))[row % 64, column % 64] + speckle) / 2
    if floor.pattern == "chequered":
        share = 0.8 * ((row + column) % 2) + 0.2 * speckle
    joints = (np.diff(row, axis=0, prepend=0) != 0) | (np.diff(column, axis=1, prepend=0) != 0)
    return share.astype(np.float32), np.where(joints, 0.65, 1).astype(np.float32)


def _floor(floor: Floor, side_m: float, rng: np.random.Generator) -> Pixels:
    share, shade = _pattern(floor, side_m, rng)
    stains = np.zeros((128, 128), np.float32)
    for _ in range(floor.stains):
        oval = rng.uniform(0, 128, 2).tolist(), rng.uniform(1, 12, 2).tolist(), rng.uniform(0, 180)
        cv2.ellipse(stains, oval, (rng.uniform(0.1, 0.35),), -1)
    shade = shade * (1 - cv2.resize(cv2.blur(stains, (3, 3)), (_SIDE, _SIDE)))
    first, second = np.array(floor.colours, np.float32)
    picture = cv2.convertScaleAbs((first + share[..., None] * (second - first)) * shade[..., None])
    for colour in floor.tapes:
        start = rng.integers(0, _SIDE, 2)
        end = start + rng.permutation([0, int(rng.choice([-1, 1]) * rng.integers(100, 500))])
        cv2.line(picture, start.tolist(), end.tolist(), colour, round(0.04 * _SIDE / side_m) or 1)
    return np.asarray(picture)


def _grain(rng: np.random.Generator) -> Pixels:
    grey = cv2.convertScaleAbs(225 + 18 * _clouds(rng, 200, 200) + 12 * _clouds(rng, 9, 9))
    return np.asarray(cv2.cvtColor(grey, cv2.COLOR_GRAY2RGB))


def _shelves(rng: np.random.Generator) -> Pixels:
    """Rows of books and bins."""
    things = rng.uniform(40, 230, (6, 40, 1)) * rng.uniform(0.6, 1.1, (6, 40, 3))
    picture = cv2.resize(things.astype(np.uint8), (_SIDE, _SIDE), interpolation=cv2.INTER_NEAREST)
    picture[np.arange(_SIDE) * 6 % _SIDE < _SIDE // 4] = 60
    return np.asarray(picture)


def textures(floor: Floor, side_m: float, rng: np.random.Generator) -> Pixels:
    """Each with its halvings below it. The floor's covers a square of this side."""
    pictures = _floor(floor, side_m, rng), _grain(rng), _shelves(rng)
    sheets = np.zeros((len(pictures), 2 * _SIDE, _SIDE, 3), np.uint8)
    for sheet, picture in zip(sheets, pictures, strict=True):
        for level in range(_SIDE.bit_length()):
            size = _SIDE >> level
            picture = np.asarray(cv2.resize(picture, (size, size), interpolation=cv2.INTER_AREA))
            sheet[2 * (_SIDE - size) :][:size, :size] = picture
    return sheets
