"""Reads the robots' markers in the plan, where each is a square of known size.

Knowing that, it reads markers of two pixels a cell, at which a general detector loses many.
"""

from collections.abc import Collection

import cv2
import numpy as np

from boxpush_core.arena import Floats
from boxpush_core.description import pimouse
from boxpush_core.images import Pixels
from boxpush_eval.overhead import ROBOT_IDS
from boxpush_eval.overhead.geometry.floor_plan import FINE, FloorPlan
from boxpush_eval.overhead.setup import Setup
from boxpush_eval.overhead.tracking.robots import Sighting

CELLS = 6  # Along a marker's side, with its black rim.
_LEAST_LIKENESS, _LEAST_LEAD = 0.7, 0.1


def marker_cells(marker: int) -> Pixels:
    """Rows x columns: 0 for black, 255 for white."""
    dictionary = cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_50)
    return np.asarray(dictionary.generateImageMarker(marker, CELLS))


def _normalised(rows: Floats) -> Floats:
    rows = rows - rows.mean(axis=-1, keepdims=True)
    return np.asarray(rows / (np.linalg.norm(rows, axis=-1, keepdims=True) + 1e-6))


class MarkerReader:
    def __init__(self, plan: FloorPlan, setup: Setup) -> None:
        self._plan, self._setup = plan, setup
        magnified_m = pimouse().marker.size_m * plan.magnification(setup.marker_height_m)
        self._side_px = magnified_m * FINE / plan.cell_m
        # Every marker at each quarter turn, blurred as a lens would, inside its white border.
        turned = [np.rot90(marker_cells(marker), turn) for marker in ROBOT_IDS for turn in range(4)]
        cards = [np.pad(cells, 1, constant_values=255).astype(np.float32) for cells in turned]
        blurred = [cv2.GaussianBlur(card, (3, 3), 0.42)[1:-1, 1:-1].ravel() for card in cards]
        self._patterns = _normalised(np.array(blurred)).astype(np.float32)
        steps = (np.arange(CELLS) - (CELLS - 1) / 2) / CELLS * self._side_px
        self._grid = (steps + 1j * steps[:, None]).ravel()
        nudges = np.array([-0.04, 0, 0.04]) * self._side_px
        self._nudges = (nudges + 1j * nudges[:, None]).ravel()

    def _squares(self, grey: cv2.typing.MatLike) -> tuple[Floats, Floats]:
        """Centres (as complex numbers) and angles of dark squares of about the right size."""
        block = int(0.45 * self._side_px) | 1
        dark = cv2.adaptiveThreshold(
            grey, 255, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV, max(block, 3), 10
        )
        centres, angles = [], []
        for contour in cv2.findContours(dark, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]:
            if 2.4 * self._side_px < len(contour) < 9 * self._side_px:
                (x, y), sides, degrees = cv2.minAreaRect(contour)
                if min(sides) > 0.72 * self._side_px and max(sides) < 1.3 * self._side_px:
                    centres.append(complex(x, y))
                    angles.append(np.radians(degrees))
        return np.array(centres), np.array(angles)

    def read(self, time_s: float, grey: Pixels) -> dict[int, Sighting]:
        centres, angles = self._squares(grey)
        if not len(centres):
            return {}
        tried = (centres[:, None] + self._nudges).ravel()
        turned = np.exp(1j * angles).repeat(len(self._nudges))
        points = (tried[:, None] + turned[:, None] * self._grid)[:30_000]
        cells = cv2.remap(
            grey, points.real.astype("f4"), points.imag.astype("f4"), cv2.INTER_LINEAR
        )
        likeness = _normalised(cells.astype("f4")) @ self._patterns.T
        likeness = likeness.reshape(-1, len(self._nudges), len(self._patterns)).max(axis=1)
        second, best = np.sort(likeness, axis=1)[:, -2:].T
        sightings = {}
        for square in np.argsort(best):  # Of two that read alike, the better one stays.
            if best[square] > max(_LEAST_LIKENESS, second[square] + _LEAST_LEAD):
                marker, turn = divmod(int(likeness[square].argmax()), 4)
                heading = (turn + 1) * np.pi / 2 - angles[square]
                sightings[marker] = self._sighting(time_s, centres[square], heading)
        return sightings

    def cards(self, sightings: Collection[Sighting]) -> Pixels:
        """255 in the cells that these robots' cards cover."""
        x, y, heading = np.reshape([each[1:] for each in sightings], (-1, 3)).T
        square = pimouse().marker.card_m / 2 * np.array([1 + 1j, -1 + 1j, -1 - 1j, 1 - 1j])
        corners = np.outer(np.exp(1j * heading), square - self._setup.marker_behind_axle_m)
        corners_m = np.dstack([corners.real + x[:, None], corners.imag + y[:, None]])
        cells = self._plan.to_cells(corners_m, self._setup.marker_height_m)
        mask = np.zeros(self._plan.shape, np.uint8)
        for card in cells.round().astype(np.int32):
            cv2.fillConvexPoly(mask, card, (255,))
        return mask

    def _sighting(self, time_s: float, centre: complex, heading: float) -> Sighting:
        cell = (np.array([centre.real, centre.imag]) + 0.5) / FINE - 0.5
        x, y = self._plan.to_floor(cell, self._setup.marker_height_m).tolist()
        ahead = complex(self._setup.marker_behind_axle_m * np.exp(1j * heading))
        return Sighting(time_s, x + ahead.real, y + ahead.imag, float(heading))
