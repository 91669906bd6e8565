"""Finds the camera for which the arena's edges lie on those of a picture."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from boxpush_core.arena import Floats
from boxpush_core.images import Pixels
from boxpush_eval.calibration.lens import HEIGHT, ROLL, TILT, TOWERS, WALLS, YAW, ZOOM, Lens
from boxpush_eval.calibration.scenery import CARPET, PIECE_PX, Edges, Scenery

# How far each of a camera's values is expected to be from the first guess.
_SPREAD = np.array([0.04, 0.04, *np.radians([6, 6, 4]), 0.025, 0.1, 0.2, 0.05, 0.1])
# After a drive. A lens that was free to change could pass a small block off as a far one.
SAME_CAMERA = _SPREAD * [1, 1, 1, 0.1, 0.1, 0.05, 0.05, 1, 0.2, 0.1]
_SEARCHED = {
    YAW: np.radians(np.arange(-15, 16, 1.5)),
    TILT: np.radians(np.arange(-15, 16, 1.5)),
    ROLL: np.radians(np.arange(-6, 7, 3)),
    ZOOM: np.array([-0.12, 0, 0.12]),
}
_HEIGHTS = {TOWERS: np.arange(-0.25, 0.26, 0.025), WALLS: np.arange(-0.65, 0.66, 0.05)}
_STARTS = 12
_REACHES_PX = (7, 6, 5, 4, 3, 2.5, 2, 1.5)
_STEP_PX = 0.5
_DARK = 25.0  # Added before the logarithm, which would otherwise blow up the noise in black.
_CLEAR = 0.03  # A change of the logarithm from pixel to pixel, at which an edge counts by half.
_NOISE_PX = 0.7
_BY_CHANCE = 0.35  # The support that a line gets on a pattern.


class View(NamedTuple):
    """A picture's edges, matched with the arena's."""

    camera: Floats
    edges: Edges
    pixels: Floats  # Where each piece was found.
    normals: Floats
    weights: Floats  # From 0, if it was not found, to 1.

    def misses_px(self, lens: Lens, cameras: Floats) -> Floats:
        offsets = self.edges.pixels(lens, cameras) - self.pixels
        return np.asarray((offsets * self.normals).sum(axis=-1))

    def support(self, lens: Lens) -> Floats:
        """For each piece, from 0 to 1, how clearly the picture has an edge just there."""
        return np.asarray(self.weights * np.exp(-np.square(self.misses_px(lens, self.camera))))


class Picture:
    def __init__(
        self, pixels: Pixels, scenery: Scenery, lens: Lens, spreads: Floats = _SPREAD
    ) -> None:
        self._scenery, self._lens, self._spreads = scenery, lens, spreads
        # In logarithms, an edge is as strong in the shade as in the sun.
        self._logs = cv2.GaussianBlur(np.log(pixels.astype(np.float32) + _DARK), (0, 0), 0.7)
        self._blurred = cv2.GaussianBlur(self._logs, (0, 0), 2)
        self._levels = cv2.GaussianBlur(pixels.astype(np.float32), (0, 0), 0.7)

    def search(self, guess: Floats) -> View:
        """Tries many ways of pointing the camera, and refines the likeliest."""
        cameras, scores = self._scores(guess, _SEARCHED)
        views = []
        for _ in range(_STARTS):
            best = cameras[scores.argmax()]
            views.append(self.refine(best, guess))
            scores[(np.abs(cameras - best)[:, [YAW, TILT]] < np.radians(2)).all(axis=1)] = 0
        # Lines on the floor can pass for the walls' edges, so those get a fresh start.
        found = self.best(views).camera
        for camera in (found, self.refine(found, guess, walls=False).camera):
            for value, offsets in _HEIGHTS.items():
                cameras, scores = self._scores(
                    camera * (np.arange(len(guess)) != value), {value: offsets}
                )
                views.append(self.refine(cameras[scores.argmax()], guess))
                camera = views[-1].camera
        return self.refine(self.best(views).camera, guess)

    def best(self, views: Sequence[View]) -> View:
        return max(views, key=lambda view: (view.support(self._lens) - _BY_CHANCE).sum())

    def refine(self, camera: Floats, guess: Floats, walls: bool = True) -> View:
        edges = self._scenery.edges(self._lens, camera, margin_px=4)
        edges = edges.only(np.flatnonzero(walls | (edges.heights != WALLS)))
        for reach_px in _REACHES_PX:
            view = self._match(edges, camera, reach_px)
            camera = adjust([view], self._lens, [guess], reach_px / 2, self._spreads)[0]
        return view._replace(camera=camera)

    def _scores(self, guess: Floats, offsets: dict[int, Floats]) -> tuple[Floats, Floats]:
        """A grid of cameras, and how well each fits, roughly."""
        edges = self._scenery.edges(self._lens, guess, margin_px=0)
        grid = np.array(list(itertools.product(*offsets.values())))
        cameras = guess + grid @ np.eye(len(guess))[list(offsets)]
        pixels, normals = edges.in_picture(self._lens, cameras)
        after, before = (_sample(self._blurred, pixels + side * normals) for side in (3, -3))
        return cameras, np.tanh(self._strengths(edges, after - before) / 0.5).sum(axis=1)

    def _strengths(self, edges: Edges, steps: Floats) -> Floats:
        """Where both sides' colours are known, only a step from the one to the other counts."""
        expected = np.diff(np.log(self._scenery.colours[edges.sides] + _DARK), axis=1)[:, 0]
        expected /= np.linalg.norm(expected, axis=1, keepdims=True) + 1e-9
        along = np.einsum("...k,...k", steps, expected.astype(np.float32))
        size = np.sqrt(np.einsum("...k,...k", steps, steps))
        return np.asarray(np.where(np.isnan(along), size, np.maximum((3 * along - size) / 2, 0)))

    def _match(self, edges: Edges, camera: Floats, reach_px: float) -> View:
        pixels, normals = edges.in_picture(self._lens, camera)
        across_px = np.arange(-2 * reach_px - 1, 2 * reach_px + 1.1, _STEP_PX)
        along = np.linspace(-0.3, 0.3, 3)[:, None, None] * PIECE_PX * normals[:, ::-1] * [1, -1]
        places = pixels + across_px[:, None, None, None] * normals + along

        def slopes(image: cv2.typing.MatLike) -> Floats:
            profiles = _sample(image, places).mean(axis=1)
            return np.asarray(profiles[2:] - profiles[:-2])

        strengths, across_px = self._strengths(edges, slopes(self._logs)), across_px[1:-1]
        peaks = np.zeros_like(strengths)
        peaks[1:-1] = strengths[1:-1] * (
            strengths[1:-1] >= np.maximum(strengths[:-2], strengths[2:])
        )
        nearness = np.exp(-np.square(across_px / reach_px) / 2)
        best = (np.sqrt(peaks) * nearness[:, None]).argmax(axis=0)
        # The logarithm shifts an edge towards its dark side, so the levels say where it is.
        steep = np.square(slopes(self._levels)).sum(axis=2) ** 2 + 1e-9
        steep *= np.abs(across_px[:, None] - across_px[best]) <= 1.5
        found = pixels + (across_px @ steep / steep.sum(axis=0))[:, None] * normals
        peak = peaks[best, np.arange(len(best))]
        weights = peak**2 / (peak**2 + _CLEAR**2) * self._lens.shows(found, 2)
        return View(camera, edges, found, normals, weights)


def _sample(image: cv2.typing.MatLike, pixels: Floats) -> Floats:
    places = pixels.reshape(-1, max(pixels.shape[-2], 1), 2).astype(np.float32)
    if not places.size:
        return np.zeros((*pixels.shape[:-1], 3))
    values = cv2.remap(image, places, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return np.asarray(values, float).reshape(*pixels.shape[:-1], 3)


def adjust(
    views: Sequence[View],
    lens: Lens,
    guesses: Sequence[Floats],
    outlier_px: float = _NOISE_PX,
    spreads: Floats = _SPREAD,
) -> Floats:
    """The views' cameras after two robust Gauss-Newton steps. They share a height and a lens."""
    count = len(_SPREAD)
    columns = np.arange(count) + count * np.arange(len(views))[:, None]
    columns[:, HEIGHT:] = columns[0, HEIGHT:]
    values, expected, spread = np.ones((3, columns.size))
    values[columns], expected[columns] = [view.camera for view in views], guesses
    spread[columns] = spreads
    nudges = np.vstack([np.zeros(count), 1e-5 * np.eye(count)])
    for _ in range(2):
        normal, gradient = np.diag(spread**-2), (values - expected) / spread**2
        for view, own in zip(views, columns, strict=True):
            misses_px = view.misses_px(lens, values[own] + nudges)
            jacobian = (misses_px[1:] - misses_px[0]) / 1e-5
            weights = view.weights / (1 + np.square(misses_px[0] / outlier_px)) / outlier_px**2
            if (view.edges.sides == CARPET).any():
                # Where there is better to go by: a wall's shadow is easily taken for its foot.
                weights[view.edges.heights == WALLS] *= 0.05
            normal[np.ix_(own, own)] += jacobian * weights @ jacobian.T
            gradient[own] += jacobian * weights @ misses_px[0]
        values = values - np.linalg.solve(normal, gradient)
    return np.asarray(values[columns])
