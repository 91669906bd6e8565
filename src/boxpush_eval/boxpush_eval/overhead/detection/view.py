"""All that is learnt from the first frame, and what is then seen in each."""

import cv2
import numpy as np

from boxpush_core.arena import Arena
from boxpush_core.errors import UserError
from boxpush_core.images import Pixels
from boxpush_eval.overhead.detection import colours
from boxpush_eval.overhead.detection.cover import Cover
from boxpush_eval.overhead.detection.distractors import distractors
from boxpush_eval.overhead.detection.floor import Floor
from boxpush_eval.overhead.detection.markers import MarkerReader
from boxpush_eval.overhead.detection.silhouettes import Look
from boxpush_eval.overhead.geometry import landmarks
from boxpush_eval.overhead.geometry.camera_model import CameraModel
from boxpush_eval.overhead.geometry.floor_plan import FINE, FloorPlan, filled
from boxpush_eval.overhead.geometry.locating import locate
from boxpush_eval.overhead.geometry.steadiness import Steadiness
from boxpush_eval.overhead.setup import Setup
from boxpush_eval.overhead.tracking.boxes import Boxes
from boxpush_eval.overhead.tracking.robots import Sighting

_BLEED_M = 0.015  # Colour spreads so far beyond an outline.
_HEIGHT_FACTORS = (1.0, 0.6, 2.0, 4.0)
_CLEARLY_BETTER = 1.1  # A side in deep shade looks like no side, so small gains mislead.


class View:
    def __init__(self, arena: Arena, setup: Setup, rgb: Pixels, camera: CameraModel) -> None:
        self.size = rgb.shape[1], rgb.shape[0]
        tallest_m = max(kind.size_m[2] for kind in arena.boxes)
        if camera.position_m[2] < 2 * max(setup.marker_height_m, tallest_m):
            raise UserError("the camera hangs too low over the robots and boxes: raise it.")
        self.plan = plan = FloorPlan(arena, camera, setup.marker_height_m)
        # Boxes in a hole, and towers, have box colours but are not on the floor.
        bleed = np.ones((2 * max(round(_BLEED_M / plan.cell_m), 1) - 1,) * 2, np.uint8)
        self._open = plan.silhouette(landmarks.rectangle((0, 0), arena.size_m), tallest_m)
        for hole_m in landmarks.holes(arena):
            self._open &= ~np.asarray(cv2.dilate(plan.silhouette(hole_m, 0), bleed), np.uint8)
        # A box that stands against a block shows in front of the block's side.
        self._sides = self._open.copy()
        for solid in landmarks.solids(arena):
            top = solid.top_m[:, :2], solid.height_m
            self._open &= ~np.asarray(cv2.dilate(plan.silhouette(*top), bleed), np.uint8)
            self._sides &= ~filled(plan.to_cells(*top), plan.shape)
        self._sides &= ~self._open
        fine = plan.redraw(rgb)
        floor = self._open.repeat(FINE, axis=0).repeat(FINE, axis=1)
        hsv = colours.to_hsv(fine)
        self._shades = colours.calibrate(arena, rgb, dict(setup.colours), hsv, floor)
        self._floor = Floor(plan.coarse(fine), plan.cell_m)
        self._steadiness = Steadiness(rgb)
        self._reader = MarkerReader(plan, setup)
        self.boxes = [Boxes(plan, kind, setup.steady) for kind in arena.boxes]

    def see(self, time_s: float, elapsed_s: float, rgb: Pixels) -> dict[int, Sighting]:
        looks, cover, sightings = self._look(time_s, elapsed_s, rgb)
        for boxes in self.boxes:
            boxes.see(time_s, looks[boxes.kind.name], cover)
        return sightings

    def _look(
        self, time_s: float, elapsed_s: float, rgb: Pixels
    ) -> tuple[dict[str, Look], Cover, dict[int, Sighting]]:
        fine = self.plan.redraw(rgb)
        coarse, hsv = self.plan.coarse(fine), colours.to_hsv(fine)
        self._steadiness.check(time_s, rgb)
        bare = self._floor.bare(coarse, elapsed_s) & self._open
        grey: Pixels = np.asarray(cv2.cvtColor(fine, cv2.COLOR_RGB2GRAY))
        sightings = self._reader.read(time_s, grey)
        looks, coarse_hsv = {}, colours.to_hsv(coarse)
        for boxes in self.boxes:
            kind, shade = boxes.kind, self._shades[boxes.kind.name]
            mask = shade.mask(hsv)
            cells = self.plan.coarse(mask)
            # Much is as dark as a side in the shade, so that counts only beside a brighter top.
            reach = np.ones((2 * round(kind.size_m[2] / self.plan.cell_m) + 1,) * 2, np.uint8)
            tops = cv2.erode(cells, np.ones((3, 3), np.uint8))
            beside = np.asarray(cv2.dilate(tops, reach), np.uint8) & ~bare
            cells = np.maximum(cells, self.plan.coarse(shade.dimmed().mask(hsv)) & beside)
            if boxes.known:
                similar = shade.widened().mask(coarse_hsv) & ~bare
                cells &= ~distractors(self.plan, kind, similar, boxes.places_m)
            looks[kind.name] = Look(cells & self._open, cells & self._sides, mask, grey)
        cards = self._reader.cards(sightings.values())
        return looks, Cover(self.plan, bare, cards, ~self._open), sightings

    def height_factor(self, rgb: Pixels) -> float:
        """How much higher the camera is than assumed, by how much of the boxes' sides shows."""
        looks, cover, _ = self._look(0, 0, rgb)

        def explained(factor: float) -> float:
            cells = 0.0
            for kind in self.plan.arena.boxes:
                boxes = Boxes(self.plan.raised(factor), kind, steady=False)
                boxes.see(0, looks[kind.name], cover)
                cells += sum(
                    float(box.fit.merit * box.fit.shape.sum()) for box in boxes.known if box.fit
                )
            return cells * (_CLEARLY_BETTER if factor == 1 else 1)

        return max(_HEIGHT_FACTORS, key=explained)


def first_view(arena: Arena, setup: Setup, rgb: Pixels) -> View:
    camera = locate(arena, rgb, setup.corners)
    view = View(arena, setup, rgb, camera)
    # Markers on the walls tell the camera's height. The floor's corners, from above, do not.
    if setup.corners is None or (factor := view.height_factor(rgb)) == 1:
        return view
    return View(arena, setup, rgb, locate(arena, rgb, setup.corners, factor * camera.focal_px))
