"""Places a box to a few millimetres by the four edges of its top.

A silhouette says little about a box amid others of its colour. No other box hides its top, though,
and the top's edges show in brightness, which video keeps sharper than colour.
"""

import functools

import cv2
import numpy as np

from boxpush_core.arena import BoxKind, Floats
from boxpush_core.images import Pixels
from boxpush_eval.overhead.geometry.floor_plan import FINE, FloorPlan

REACH_M = 0.03
_TURN_DEG = 7.5
_HALF_EDGE = 0.12  # A step in the logarithm of brightness, over two pixels, that counts half.
_PULL = 0.05  # What the whole reach costs, of a perfect outline.
_LEAST_MERIT, _LEAST_COLOURED = 0.3, 0.85


@functools.lru_cache(maxsize=16)
def _grids(length: float, width: float, reach: int) -> Floats:
    """Turns x rows x columns, as complex offsets. Each side of a top spans whole steps."""
    along, across = (
        (np.arange(round(side) + 2 * reach + 3) - round(side) / 2 - reach - 1) * side / round(side)
        for side in (length, width)
    )
    turns = np.radians(np.arange(0, 90 if length == width else 180, _TURN_DEG))
    return np.asarray(np.exp(1j * turns)[:, None, None] * (along + 1j * across[:, None]), "c8")


@functools.lru_cache(maxsize=16)
def _spans(side: int, reach: int) -> Floats:
    """Weights that average a top's first edge, last edge and inside, for each place."""
    steps = np.arange(side + 2 * reach + 1) - np.arange(2 * reach + 1)[:, None]
    spans = np.array([steps == 0, steps == side, abs(steps - side / 2) <= max(side / 2 - 2, 0.5)])
    return np.asarray(spans / spans.sum(axis=2, keepdims=True), "f4")


def _vertex(before: float, at: float, after: float) -> float:
    bend = 2 * at - before - after
    return min(max((after - before) / (2 * bend), -0.5), 0.5) if bend > 0 else 0.0


def find_top(
    plan: FloorPlan, kind: BoxKind, grey: Pixels, colour: Pixels, near_m: Floats
) -> Floats | None:
    """The box's centre, if its top shows whole. Both pictures are of the fine plan."""
    height_m, pixel_m = kind.size_m[2], plan.cell_m / FINE
    length, width = (side_m * plan.magnification(height_m) / pixel_m for side_m in kind.size_m[:2])
    reach = max(round(REACH_M / pixel_m), 2)
    grids = _grids(length, width, reach)
    middle = complex(*(plan.to_cells(near_m, height_m) + 0.5) * FINE - 0.5)
    where = (grids + middle).view("f4").reshape(-1, grids.shape[2], 2)
    seen, coloured = (
        cv2.remap(picture, where, None, cv2.INTER_LINEAR).reshape(grids.shape).astype("f4")
        for picture in (grey, colour)
    )
    seen = np.log(seen + 10)
    steps = abs(seen[:, 1:-1, 2:] - seen[:, 1:-1, :-2]), abs(seen[:, 2:, 1:-1] - seen[:, :-2, 1:-1])
    upright, level = (step / (step + _HALF_EDGE) for step in steps)
    columns, rows = _spans(round(length), reach), _spans(round(width), reach)
    # Each of these is turns x places down x places across.
    left, right, within = rows[2] @ upright @ columns.transpose(0, 2, 1)[:, None]
    upper, lower, between = rows[:, None] @ (level @ columns[2].T)
    filled = rows[2] @ coloured[:, 1:-1, 1:-1] @ columns[2].T / 255
    merits = (left + right + upper + lower) / 4 - (within + between) / 2
    places = np.arange(-reach, reach + 1)
    costs = _PULL * np.hypot(places, places[:, None]) / reach + np.maximum(0.95 - filled, 0)
    best = turn, down, across = np.unravel_index((merits - costs).argmax(), merits.shape)
    inside = 0 < down < 2 * reach and 0 < across < 2 * reach
    if not inside or merits[best] < _LEAST_MERIT or filled[best] < _LEAST_COLOURED:
        return None
    x = across - reach + _vertex(*merits[turn, down, across - 1 : across + 2])
    y = down - reach + _vertex(*merits[turn, down - 1 : down + 2, across])
    corner, beside, below = grids[turn, 0, 0], grids[turn, 0, 1], grids[turn, 1, 0]
    top = middle + x * (beside - corner) + y * (below - corner)
    return plan.to_floor((np.array([top.real, top.imag]) + 0.5) / FINE - 0.5, height_m)
