"""What a robot's pictures say of its camera's mounting and its base, or why they say nothing."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from boxpush_core.arena import Arena, Flags, Floats
from boxpush_core.description import CameraMount
from boxpush_core.errors import UserError
from boxpush_core.images import Pixels
from boxpush_eval.calibration.fitting import SAME_CAMERA, Picture, View, adjust
from boxpush_eval.calibration.lens import BEND, HEIGHT, ROLL, TILT, YAW, Lens, X, Y
from boxpush_eval.calibration.scenery import TOWER, WALL, Scenery
from boxpush_eval.calibration.spot import MAX_OFF_DEG, MAX_OFF_M, find_spot

WIDTH_PX = 384  # Pictures are scaled to this, so that one set of distances in pixels serves all.
# Shares of the edges. The tower's fit worse if the carpet, which gives the scale, is another size.
_MIN_FOUND, _MIN_FITTING = 0.45, 0.62
_MIN_PIECES = 6
_USUAL_BEND = -0.03
_MEASURE = "clear the view, and measure the arena against its file (--arena)."


class Mounting(NamedTuple):
    tilt_deg: float
    roll_deg: float
    height_m: float


class Motion(NamedTuple):
    drift_deg_per_m: float  # To the left, when it drives forwards.
    speed_share: float  # Of the commanded speed.


# A result that rests so much on one edge that it moves by more without it is not given.
_MAX_DOUBT = Mounting(1.0, 1.0, 0.008)


class Survey:
    """One robot's pictures: the first from the spot, and one after each leg of its drive."""

    def __init__(self, arena: Arena, mount: CameraMount, pixels: Pixels) -> None:
        self._scenery = Scenery(arena)
        self._lens = Lens(mount.tangents[0], pixels.shape[1::-1])
        guess = np.zeros(BEND + 1)
        guess[[X, Y, YAW]], guess[BEND] = find_spot(arena), _USUAL_BEND
        guess[[TILT, HEIGHT]] = math.radians(mount.tilt_deg), mount.height_m
        self._guesses, self._commanded_m = [guess], 0.0
        self._views = [Picture(pixels, self._scenery, self._lens).search(guess)]
        self._first = pixels

    def check(self) -> None:
        """Raises unless the newest picture shows the arena, from where the robot should be."""
        view = self._views[-1]
        self._check_edges(view)
        off = view.camera - self._guesses[-1]
        off_m, off_deg = math.hypot(off[X], off[Y]), abs(math.degrees(off[YAW]))
        if off_m > MAX_OFF_M or off_deg > MAX_OFF_DEG:
            raise UserError(
                f"it stands {100 * off_m:.0f} cm and {off_deg:.0f} degrees from where it should."
            )

    def add_leg(self, pixels: Pixels, commanded_m: float) -> None:
        """The picture after a straight drive. Raises unless that went as told."""
        before = self._views[-1].camera
        heading = np.array([math.cos(before[YAW]), math.sin(before[YAW])])
        guess = self._guesses[0].copy()
        guess[[X, Y]], guess[YAW] = before[[X, Y]] + commanded_m * heading, before[YAW]
        picture = Picture(pixels, self._scenery, self._lens, SAME_CAMERA)
        starts = np.tile(before, (3, 1))
        starts[:, [X, Y]] += np.outer([1, 0, -1], commanded_m * heading)
        views = [picture.search(np.r_[guess[:TILT], before[TILT:]])]
        views += [picture.refine(start, start) for start in starts]
        view = picture.best(views)
        share = (view.camera - before)[[X, Y]] @ heading / commanded_m
        self._views.append(view)
        self._guesses.append(guess)
        self._check_edges(view)
        if share < -0.5:
            raise UserError("it drove forwards when told to back away: check its motors' wiring.")
        if share < 0.5:
            raise UserError("it hardly moved: switch its motors on, and free its wheels.")
        self.check()
        self._commanded_m += commanded_m
        self._settle()

    def mounting(self) -> Mounting:
        """Raises if the edges disagree."""
        for view in self._views:
            self._check_edges(view)
        found = _mounting(adjust(self._views, self._lens, self._guesses))
        doubts = np.abs([np.subtract(_mounting(it), found) for it in self._without_each_edge()])
        if (doubts > _MAX_DOUBT).any():
            raise UserError(f"too few of the arena's edges agree: {_MEASURE}")
        return found

    def motion(self) -> Motion:
        moved = self._views[-1].camera - self._views[0].camera
        driven_m = math.copysign(math.hypot(moved[X], moved[Y]), self._commanded_m)
        return Motion(math.degrees(moved[YAW]) / driven_m, driven_m / self._commanded_m)

    def walls(self) -> Flags:
        """Which pixels of the first picture show a wall."""
        camera, (width, height) = self._views[0].camera, self._lens.size_px
        pixels = np.dstack(np.meshgrid(np.arange(width), np.arange(height))).reshape(-1, 2)
        surfaces, _ = self._scenery.cast(camera, self._lens.rays(camera, pixels.astype(float)))
        mask = (surfaces == WALL).astype(np.uint8).reshape(height, width)
        return np.asarray(cv2.erode(mask, np.ones((5, 5), np.uint8)), bool)

    def drawing(self) -> Pixels:
        """The first picture, with a dot on each piece of edge: green if found, else magenta."""
        view, scale = self._views[0], 3
        drawn = cv2.resize(self._first, None, fx=scale, fy=scale)
        pixels = scale * (view.edges.pixels(self._lens, view.camera) + 0.5)
        for (x, y), support in zip(pixels, view.support(self._lens), strict=True):
            colour = (0, 255, 0) if support > 0.3 else (255, 0, 255)
            cv2.circle(drawn, (int(x), int(y)), 3, colour, cv2.FILLED, cv2.LINE_AA)
        return np.asarray(drawn, np.uint8)

    def _check_edges(self, view: View) -> None:
        support, of_tower = view.support(self._lens), (view.edges.sides >= TOWER).any(axis=1)
        tower, others = (
            support[chosen].sum() / max(int(chosen.sum()), _MIN_PIECES)
            for chosen in (of_tower, ~of_tower)
        )
        if tower < _MIN_FOUND:
            raise UserError("the tower is not in view: face it, and clear the way to it.")
        if others < _MIN_FOUND:
            raise UserError("the walls and the carpet are not in view: clear it, or check --arena.")
        if tower < _MIN_FITTING:
            raise UserError(f"the tower does not fit the rest of the picture: {_MEASURE}")

    def _settle(self) -> None:
        for _ in range(3):
            cameras = adjust(self._views, self._lens, self._guesses)
            self._views = [
                view._replace(camera=camera)
                for view, camera in zip(self._views, cameras, strict=True)
            ]

    def _without_each_edge(self) -> list[Floats]:
        def without(line: int) -> list[View]:
            return [
                it._replace(weights=it.weights * (it.edges.lines != line)) for it in self._views
            ]

        lines = np.unique(self._views[0].edges.lines)
        return [adjust(without(line), self._lens, self._guesses) for line in lines]


def _mounting(cameras: Floats) -> Mounting:
    tilt, roll, height_m = cameras[:, [TILT, ROLL, HEIGHT]].mean(axis=0).tolist()
    return Mounting(math.degrees(tilt), math.degrees(roll), height_m)
