"""Finds the camera's place and lens from one frame.

Four corners or markers leave the lens open, so the edges of the floor and the carpets settle it.
"""

import itertools
from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from boxpush_core.arena import Arena, Floats
from boxpush_core.errors import UserError
from boxpush_core.images import Pixels
from boxpush_eval.overhead import ARENA_IDS
from boxpush_eval.overhead.geometry import landmarks
from boxpush_eval.overhead.geometry.camera_model import (
    BEND,
    CENTRE,
    DISTANCE,
    LOG_FOCAL,
    CameraModel,
    at_height,
)
from boxpush_eval.overhead.setup import Pixel

# Seen straight down, a near camera with a wide lens looks like a far one: then assume a webcam.
_USUAL_FOCAL, _FOCAL_SPREAD = 0.62, 0.18  # In picture widths; of its logarithm.
_BEND_SPREAD, _CENTRE_SPREAD_PX, _POINT_SPREAD_PX = 0.15, 10.0, 1.5
_WORKING_RADIUS_PX = 500  # Larger pictures are shrunk, so that tolerances in pixels hold.
_PER_SIDE = 24
_CLEAR_EDGE = 0.1  # A step in the logarithm of brightness, over two pixels.
MIN_BOX_PX = 6


def locate(
    arena: Arena, rgb: Pixels, corners: Sequence[Pixel] | None, focal_px: float | None = None
) -> CameraModel:
    """`focal_px` is what to assume where the picture does not tell."""
    size = np.array(rgb.shape[1::-1])
    if corners is None:
        points_m, pixels = _markers(arena, rgb)
    else:
        points_m = at_height(landmarks.rectangle((0, 0), arena.size_m), 0)
        pixels = np.array(corners, float)
        if (abs(pixels - size / 2) > 0.6 * size).any():
            raise UserError(
                f"a corner lies outside the {size[0]}x{size[1]} picture: give the pixels of the "
                "floor's corners at the video's own size."
            )
    span_px = np.sqrt(cv2.contourArea(cv2.convexHull(pixels.astype(np.float32))))
    box_m = min(min(kind.size_m[:2]) for kind in arena.boxes)
    if (box_px := box_m * span_px / np.sqrt(np.prod(arena.size_m))) < MIN_BOX_PX / 2:
        raise UserError(
            f"a box would be {box_px:.0f} pixels wide: film closer or at a larger size."
        )
    shrink = max(1.0, float(np.ptp(pixels, axis=0).max()) * 0.7 / _WORKING_RADIUS_PX)
    small = cv2.resize(rgb, None, None, 1 / shrink, 1 / shrink, cv2.INTER_AREA)
    focal_px = (focal_px or _USUAL_FOCAL * size.max()) / shrink
    fit = _Fit(arena, np.asarray(small), points_m, (pixels + 0.5) / shrink - 0.5, focal_px)
    camera = fit.refine(fit.search())
    fit.check(camera)
    values = camera.values.copy()
    values[LOG_FOCAL] += np.log(shrink)
    values[CENTRE] = (values[CENTRE] + 0.5) * shrink - 0.5
    return CameraModel(values, camera.radius_px * shrink)


def _markers(arena: Arena, rgb: Pixels) -> tuple[Floats, Floats]:
    """The centres only, so that a card may lie any way round."""
    dictionary = cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_50)
    parameters = cv2.aruco.DetectorParameters()
    parameters.cornerRefinementMethod = cv2.aruco.CORNER_REFINE_SUBPIX
    parameters.minMarkerPerimeterRate, parameters.minMarkerDistanceRate = 0.015, 0.02
    parameters.perspectiveRemoveIgnoredMarginPerCell = 0.3
    parameters.perspectiveRemovePixelPerCell = 8
    detector = cv2.aruco.ArucoDetector(dictionary, parameters)
    grey, found = cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY), {}
    for zoom in (1, 2) if len(grey) <= 1200 else (1,):  # Small markers read better enlarged.
        squares, ids, _ = detector.detectMarkers(cv2.resize(grey, None, None, zoom, zoom))
        for index, square in enumerate(squares):
            found[int(ids.flat[index])] = (square[0].mean(axis=0) + 0.5) / zoom - 0.5
        if not (missing := [str(marker) for marker in ARENA_IDS if marker not in found]):
            break
    else:
        raise UserError(
            f"cannot see the arena's markers (missing: {', '.join(missing)}): put them in view "
            "('boxpush markers' prints them), or give the floor's corners with --corners."
        )
    pixels = np.array([found[marker] for marker in ARENA_IDS], np.float32)
    if not cv2.isContourConvex(pixels) or cv2.contourArea(pixels, oriented=True) < 0:
        raise UserError("the arena's markers are out of order: lay 46 to 49 clockwise.")
    centres_m = [square_m.mean(axis=0) for square_m in landmarks.marker_corners(arena).values()]
    return np.array(centres_m), pixels.astype(float)


def _sample(picture: cv2.typing.MatLike, pixels: Floats) -> Floats:
    where = pixels.astype(np.float32)
    return np.asarray(cv2.remap(picture, where, None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE))


class _Fit:
    def __init__(
        self, arena: Arena, rgb: Pixels, points_m: Floats, pixels: Floats, focal_px: float
    ) -> None:
        self._arena, self._pixels = arena, pixels
        self._centre = (np.array(rgb.shape[1::-1]) - 1) / 2
        self._usual_focal_px = focal_px
        self._smooth = cv2.GaussianBlur(rgb.astype(np.float32), (0, 0), 0.8)
        self._points_m = min(self._turns(points_m), key=self._colour_mismatch)
        floor_m = landmarks.rectangle((0, 0), arena.size_m)
        # A carpet's edge decides what counts, so it outweighs the walls.
        shapes = [(carpet.top_m, 3.0) for carpet in landmarks.carpets(arena)]
        self._checked_points = 4 * _PER_SIDE * max(len(shapes), 1)  # With no carpet, the floor's.
        shapes.append((at_height(floor_m, 0), 1.0))
        if points_m[:, 2].any():  # The markers lie on the walls, whose height must then be right.
            shapes.append((at_height(floor_m, arena.wall_height_m), 1.0))
        # Blocks tell the camera's height, and goals lie around them.
        blocks = [] if arena.deliveries_are_final else landmarks.solids(arena)
        shapes += [(block.top_m, 1.0) for block in blocks]
        sides_m = np.concatenate([landmarks.outline(shape, _PER_SIDE + 2) for shape, _ in shapes])
        weights = np.repeat([weight for _, weight in shapes], 4)
        for block in blocks:  # Its foot shows too, except against a wall.
            foot_m = landmarks.outline(block.top_m * (1, 1, 0), _PER_SIDE + 2)
            free = (abs(foot_m.mean(axis=1)[:, :2]) < np.divide(arena.size_m, 2) - 0.01).all(axis=1)
            sides_m, weights = np.r_[sides_m, foot_m[free]], np.r_[weights, np.ones(free.sum())]
        self._edges_m = sides_m[:, 1:-1].reshape(-1, 3)
        self._ahead_m = sides_m[:, 2:].reshape(-1, 3)
        self._weights = np.repeat(weights, _PER_SIDE)

    def _turns(self, points_m: Floats) -> list[Floats]:
        """The camera may see the arena from any side that keeps its shape."""
        quarter = np.array([[0, 1, 0], [-1, 0, 0], [0, 0, 1]])
        turns = range(0, 4, 1 if len(set(self._arena.size_m)) == 1 else 2)
        return [points_m @ np.linalg.matrix_power(quarter, turn) for turn in turns]

    def _colour_mismatch(self, points_m: Floats) -> float:
        camera = CameraModel.through(
            points_m, self._pixels, self._centre, self._usual_focal_px, -0.05
        )
        mismatch = 0.0
        for mark in landmarks.carpets(self._arena) + landmarks.solids(self._arena):
            inside_m = 0.7 * landmarks.outline(mark.top_m, 5) + 0.3 * mark.top_m.mean(axis=0)
            seen = np.median(_sample(self._smooth, camera.project(inside_m)), axis=(0, 1))
            mismatch += abs(np.log((seen + 30) / np.add(mark.top_colour, 30))).sum()
        return round(mismatch, 1)  # Rounded, so that noise does not turn a symmetric arena.

    def _across(self, camera: CameraModel, offsets_px: Floats) -> tuple[Floats, Floats, Floats]:
        """Each edge point's pixel and normal, and the colours along that normal."""
        pixels = camera.project(self._edges_m)
        along = camera.project(self._ahead_m) - pixels
        normals = along[:, ::-1] * (1, -1) / (np.linalg.norm(along, axis=1, keepdims=True) + 1e-9)
        where = pixels[:, None] + normals[:, None] * offsets_px[:, None]
        return pixels, normals, _sample(self._smooth, where)

    def _doubts(self, camera: CameraModel) -> Floats:
        """In standard deviations, how far it is from the given points and from a usual lens."""
        values = camera.values
        return np.asarray(
            np.r_[
                (camera.project(self._points_m) - self._pixels).ravel() / _POINT_SPREAD_PX,
                (values[LOG_FOCAL] - np.log(self._usual_focal_px)) / _FOCAL_SPREAD,
                values[BEND] / _BEND_SPREAD,
                (values[CENTRE] - self._centre) / _CENTRE_SPREAD_PX,
            ]
        )

    def search(self) -> CameraModel:
        """Of a grid of lenses, the one under which most edges fall on edges in the picture."""

        def merit(camera: CameraModel) -> float:
            colours = np.log(self._across(camera, np.array([-2.0, 2.0]))[2] + 10)
            steps = np.linalg.norm(colours[:, 1] - colours[:, 0], axis=1)
            fit = self._weights @ (steps / (steps + 0.5))
            return float(fit - np.sum(self._doubts(camera) ** 2) / 2)

        focals_px = self._usual_focal_px * np.geomspace(0.45, 2.5, 21)
        lenses = itertools.product(focals_px, np.linspace(-0.3, 0.06, 25))
        cameras = (
            CameraModel.through(self._points_m, self._pixels, self._centre, *lens)
            for lens in lenses
        )
        return max(cameras, key=merit)

    def _nearest_edges(self, camera: CameraModel, reach_px: float) -> tuple[Floats, Floats, Floats]:
        """For each edge point: the steepest step near it, its normal, and whether it is clear."""
        offsets_px = np.arange(-reach_px - 1, reach_px + 1.1, 0.25)
        pixels, normals, colours = self._across(camera, offsets_px)
        steps = np.linalg.norm(colours[:, 8:] - colours[:, :-8], axis=2)
        best = steps.argmax(axis=1)
        rows = np.arange(len(best))
        contrast = steps[rows, best] / np.linalg.norm(colours[rows, best + 4] + 10, axis=1)
        clear = (contrast > _CLEAR_EDGE) & (best > 0) & (best < steps.shape[1] - 1)
        return pixels + normals * offsets_px[best + 4, None], normals, clear.astype(float)

    def refine(self, camera: CameraModel) -> CameraModel:
        """Gauss-Newton, in which an edge weighs less the further off it is."""
        for reach_px in (5, 5, 4, 3, 3, 2, 2):
            targets, normals, clear = self._nearest_edges(camera, reach_px)
            step = 1e-5 * np.r_[np.zeros((1, 10)), np.eye(10)]
            cameras = [replace(camera, values=camera.values + each) for each in step]
            misses = [((c.project(self._edges_m) - targets) * normals).sum(axis=1) for c in cameras]
            weights = np.sqrt(clear * self._weights / 4 / (1 + (3 * misses[0] / reach_px) ** 2))
            errors = np.c_[misses * weights, [self._doubts(each) for each in cameras]]
            change = np.linalg.lstsq((errors[1:] - errors[0]).T / 1e-5, -errors[0], rcond=None)[0]
            # The distance grows by a factor, as the focal length does, which keeps the scale.
            distance_m = camera.values[DISTANCE]
            change[DISTANCE] = distance_m * np.expm1(change[DISTANCE] / distance_m)
            camera = replace(camera, values=camera.values + change)
        return camera

    def check(self, camera: CameraModel) -> None:
        clear = self._nearest_edges(camera, 3)[2][: self._checked_points]
        off_px = abs(camera.project(self._points_m) - self._pixels).max()
        above = camera.position_m[2] > self._arena.wall_height_m
        if not (clear.mean() > 0.3 and off_px < 15 and above):
            raise UserError(
                "the picture does not match the arena: check --task, the sizes in its file, and "
                "the corners or markers."
            )
