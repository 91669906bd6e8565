"""Fits the silhouettes of one kind of box to one frame. No two may explain the same pixels."""

import functools
from typing import NamedTuple

import cv2
import numpy as np
from numpy.lib.stride_tricks import as_strided
from numpy.typing import NDArray

from boxpush_core.arena import BoxKind, Floats
from boxpush_core.images import Pixels
from boxpush_eval.overhead.detection.cover import Cover
from boxpush_eval.overhead.geometry import landmarks
from boxpush_eval.overhead.geometry.floor_plan import FloorPlan, filled

Cells = NDArray[np.float32]
_TURN_DEG = 15
_OVERSAMPLING = 8
_PULL = 0.012  # What a cell of distance from the expected place costs, of a whole silhouette.
_CLUTTER = 0.4  # How much it speaks against a box's top being there, beside bare floor.
_OVER_SIDES = 0.7
_CROWDING = 0.8  # What standing in the very place of another box costs, likewise.
_IN_FULL_VIEW, _NOISE = 0.7, 0.03  # Parts of a silhouette.
MAX_REACH = 16  # Cells.


class Look(NamedTuple):
    """One frame, for one kind of box."""

    colour: Pixels  # How much of each cell of the open floor has its colour.
    on_blocks: Pixels  # The same on the sides of blocks, which may have that colour themselves.
    fine_colour: Pixels
    fine_grey: Pixels


class Fit(NamedTuple):
    centre_m: Floats
    visible: float  # The part of the silhouette that has the box's colour, and is no other box's.
    merit: float  # The same, less the part that shows bare floor.
    window: tuple[slice, slice]
    shape: Cells
    top: Cells
    cell: tuple[int, int]  # Row and column of its middle.


@functools.lru_cache(maxsize=1024)
def _shapes(length: float, width: float, lean: tuple[int, int]) -> Cells:
    """Turns x (whole box, top) x rows x columns. From foot to top it leans by so many cells."""
    side = 2 * int(np.ceil((np.hypot(length, width) + max(map(abs, lean))) / 2)) + 1
    # Drawing includes the outline, which adds about one small pixel.
    corners = landmarks.rectangle((0, 0), np.subtract((length, width), 1 / _OVERSAMPLING))
    shapes = []
    for degrees in range(0, 90 if length == width else 180, _TURN_DEG):
        foot = corners @ cv2.getRotationMatrix2D((0, 0), degrees, 1)[:, :2]
        foot, top = foot - np.divide(lean, 2), foot + np.divide(lean, 2)
        for points in np.r_[foot, top], top:
            large = filled((points + side / 2) * _OVERSAMPLING - 0.5, (side * _OVERSAMPLING,) * 2)
            shapes.append(cv2.resize(large, (side, side), interpolation=cv2.INTER_AREA))
    return np.array(shapes, np.float32).reshape(-1, 2, side, side) / np.float32(255)


@functools.cache
def _cone(radius: int) -> Cells:
    steps = np.arange(-radius, radius + 1, dtype=np.float32)
    return np.asarray(np.maximum(1 - np.hypot(steps, steps[:, None]) / radius, 0))


def _around(cell: tuple[int, int], reach: int) -> tuple[slice, slice]:
    return np.s_[cell[0] - reach : cell[0] + reach + 1, cell[1] - reach : cell[1] + reach + 1]


def _peak(before: float, at: float, after: float) -> float:
    """Overlap falls off linearly on both sides of the true place."""
    drop = at - min(before, after)
    return min(max((after - before) / (2 * drop), -0.5), 0.5) if drop > 0.5 else 0.0


class Silhouettes:
    def __init__(self, plan: FloorPlan, kind: BoxKind, look: Look, cover: Cover) -> None:
        self._plan, self._height_m = plan, kind.size_m[2]
        scale = plan.magnification(self._height_m / 2) / plan.cell_m
        self._length, self._width = kind.size_m[0] * scale, kind.size_m[1] * scale
        self._most_lean = round(2 * self._height_m / plan.cell_m)
        self._pad = int(self._length + self._width + self._most_lean) + MAX_REACH
        border = (self._pad,) * 4
        self._colour, self._bare, self._clutter, self._claimed = (
            np.multiply(cv2.copyMakeBorder(mask, *border, cv2.BORDER_CONSTANT), 1 / 255, dtype="f4")
            for mask in (
                look.colour | look.on_blocks,
                cv2.subtract(cover.bare, look.colour),
                cv2.subtract(cover.clutter, look.colour),
                look.on_blocks,
            )
        )
        self._tops, self._occupied = np.zeros((2, *self._colour.shape), np.float32)
        self._apart = round(min(self._length, self._width))
        # No box's middle gets nearer to a block than half its width. A cell is left for error.
        clear_m = min(kind.size_m[:2]) - 3 * plan.cell_m
        for block in landmarks.solids(plan.arena):
            corners_m = landmarks.rectangle(block.centre_m, np.add(block.size_m, clear_m))
            corners = plan.to_cells(corners_m, self._height_m / 2).round().astype(np.int32)
            cv2.fillConvexPoly(self._occupied, corners + self._pad, (1,))

    def _place(self, centre_m: Floats) -> tuple[Floats, Cells]:
        foot, top = (self._plan.to_cells(centre_m, height_m) for height_m in (0, self._height_m))
        most = self._most_lean
        across, down = (min(max(round(each), -most), most) for each in (top - foot).tolist())
        middle = np.minimum(np.maximum((foot + top) / 2, 0), self._plan.shape[::-1]) + self._pad
        return middle, _shapes(self._length, self._width, (across, down))

    def fit(self, expected_m: Floats, reach: int) -> Fit:
        """The best place within `reach` cells, for what no other box has claimed."""
        middle, shapes = self._place(expected_m)
        x, y = middle.tolist()
        column, row, side, places = round(x), round(y), shapes.shape[-1], 2 * reach + 1
        top, left = row - side // 2 - reach, column - side // 2 - reach
        near = np.s_[top : top + side + 2 * reach, left : left + side + 2 * reach]
        free = np.maximum(self._colour[near] - self._claimed[near], 0)
        # A top may hide the sides of other boxes, but never their tops.
        sides = np.maximum(self._colour[near] - self._tops[near], 0) - free
        for_top = _OVER_SIDES * sides - _CLUTTER * self._clutter[near]
        evidence = np.array([free - self._bare[near], for_top])
        strides = evidence.strides[1:] + evidence.strides
        windows = as_strided(evidence, (places, places, 2, side, side), strides)
        merits = shapes.reshape(len(shapes), -1) @ windows.reshape(places**2, -1).T
        merits = merits.reshape(-1, places, places)
        steps, area = np.arange(-reach, reach + 1), float(shapes[0, 0].sum())
        distances = np.hypot(steps + (column - x), steps[:, None] + (row - y))
        costs = _PULL * distances + _CROWDING * self._occupied[_around((row, column), reach)]
        best = (merits - area * costs).argmax()
        turn, down, across = map(int, np.unravel_index(best, merits.shape))
        y, x = cell = row + down - reach, column + across - reach
        if 0 < across < 2 * reach and 0 < down < 2 * reach:
            x += _peak(*merits[turn, down, across - 1 : across + 2].tolist())
            y += _peak(*merits[turn, down - 1 : down + 2, across].tolist())
        window = np.s_[top + down : top + down + side, left + across : left + across + side]
        visible = np.vdot(shapes[turn, 0], free[down : down + side, across : across + side])
        return Fit(
            self._plan.to_floor(np.array([x, y]) - self._pad, self._height_m / 2),
            float(visible) / area,
            float(visible - np.vdot(shapes[turn, 0], self._bare[window])) / area,
            window,
            shapes[turn, 0],
            shapes[turn, 1],
            cell,
        )

    def still_fits(self, fit: Fit) -> bool:
        """Whether a box that was in full view fills the same place as well as it did."""
        visible = np.vdot(fit.shape, self._colour[fit.window]) / fit.shape.sum()
        return bool(fit.visible > _IN_FULL_VIEW and abs(visible - fit.visible) < _NOISE)

    def claim(self, fit: Fit) -> None:
        self._claimed[fit.window] += fit.shape
        self._tops[fit.window] += fit.top
        self._occupied[_around(fit.cell, self._apart)] += _cone(self._apart)

    def release(self, fit: Fit) -> None:
        self._claimed[fit.window] -= fit.shape
        self._tops[fit.window] -= fit.top
        self._occupied[_around(fit.cell, self._apart)] -= _cone(self._apart)

    def is_packed_in(self, fit: Fit) -> bool:
        """Whether a claimed box is amid others: all its colour, and with room to stand there."""
        coloured = np.vdot(fit.shape, self._colour[fit.window]) / fit.shape.sum()
        return bool(coloured > 0.75 and self._occupied[fit.cell] - 1 < 0.25)

    def unexplained(self, least: float) -> list[tuple[Floats, float]]:
        """Where to look in each patch of colour that no box claims, and its area in boxes."""
        free = cv2.compare(self._colour - self._claimed, 0.5, cv2.CMP_GT)  # type: ignore[call-overload]
        free = cv2.morphologyEx(free, cv2.MORPH_OPEN, np.ones((2, 2), np.uint8), anchor=(0, 0))
        patches = []
        for contour in cv2.findContours(free, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]:
            area = (cv2.contourArea(contour) + len(contour) / 2) / (self._length * self._width)
            if area >= least:
                # A row of boxes is taken apart from its end: a start midway might straddle two.
                outline = contour[:, 0] + 1.0 - self._pad
                start = outline.mean(axis=0)
                if area > 1.5:
                    start = outline[np.linalg.norm(outline - start, axis=1).argmax()]
                patches.append((self._plan.to_floor(start, self._height_m / 2), area))
        return patches
