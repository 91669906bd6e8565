"""The score of a run, frame by frame: the same for a recording and for a live camera."""

from pathlib import Path

import cv2
import numpy as np

from boxpush_core.arena import Arena, load_arena
from boxpush_core.errors import UserError
from boxpush_core.images import Pixels
from boxpush_eval.overhead import RATE_HZ, colours, landmarks
from boxpush_eval.overhead.boxes import Boxes
from boxpush_eval.overhead.cover import Cover
from boxpush_eval.overhead.floor import Floor
from boxpush_eval.overhead.locating import locate
from boxpush_eval.overhead.markers import MarkerReader
from boxpush_eval.overhead.plan import FINE, Plan
from boxpush_eval.overhead.robots import Fleet, Robot
from boxpush_eval.overhead.setup import Setup
from boxpush_eval.overhead.steadiness import Steadiness
from boxpush_eval.results import Run

_BLEED_M = 0.015  # Colour spreads so far beyond an outline.


class View:
    """All that is learnt from the first frame, and what is then seen in each."""

    def __init__(self, arena: Arena, setup: Setup, rgb: Pixels) -> None:
        self.size = rgb.shape[1], rgb.shape[0]
        camera = locate(arena, rgb, setup.corners)
        if camera.position_m[2] < 2 * setup.marker_height_m:
            raise UserError("the camera hangs too low over the robots' markers: raise it.")
        self.plan = plan = Plan(arena, camera, setup.marker_height_m)
        # Boxes in a hole, and towers, have box colours but are not on the floor.
        fixed = [plan.silhouette(hole_m, 0) for hole_m in landmarks.holes(arena)]
        fixed += [plan.silhouette(s.top_m[:, :2], s.height_m) for s in landmarks.solids(arena)]
        bleed = np.ones((2 * round(_BLEED_M / plan.cell_m) - 1,) * 2, np.uint8)
        tallest_m = max(kind.size_m[2] for kind in arena.boxes)
        self._open = plan.silhouette(landmarks.rectangle((0, 0), arena.size_m), tallest_m)
        for mask in fixed:
            self._open &= ~np.asarray(cv2.dilate(mask, bleed), np.uint8)
        fine = plan.redraw(rgb)
        floor = self._open.repeat(FINE, axis=0).repeat(FINE, axis=1)
        hsv = colours.to_hsv(fine)
        self._shades = colours.calibrate(arena, rgb, dict(setup.colours), hsv, floor)
        self._floor = Floor(plan.coarse(fine), plan.cell_m)
        self._steadiness = Steadiness(plan.coarse(fine), plan.cell_m)
        self._reader = MarkerReader(plan, setup)
        self.boxes = [Boxes(plan, kind, setup.steady) for kind in arena.boxes]

    def see(self, time_s: float, elapsed_s: float, rgb: Pixels, fleet: Fleet) -> None:
        fine = self.plan.redraw(rgb)
        coarse, hsv = self.plan.coarse(fine), colours.to_hsv(fine)
        self._steadiness.check(time_s, coarse)
        bare = self._floor.bare(coarse, elapsed_s) & self._open
        sightings = self._reader.read(time_s, fine)
        cover = Cover(self.plan, bare, self._reader.cards(sightings.values()), ~self._open)
        for boxes in self.boxes:
            colour = self.plan.coarse(self._shades[boxes.kind.name].mask(hsv)) & self._open
            boxes.see(time_s, colour, cover)
        for marker, sighting in sightings.items():
            fleet.see(marker, sighting)


class Scorer:
    """Give it about RATE_HZ frames a second. Time counts from the first that shows the arena."""

    def __init__(self, setup: Setup) -> None:
        self.setup, self.arena = setup, load_arena(setup.task)
        names = [kind.name for kind in self.arena.boxes]
        if unknown := sorted(set(setup.colours) - set(names)):
            raise UserError(f"this arena has no '{unknown[0]}' boxes: use {' or '.join(names)}.")
        self.view: View | None = None
        self.fleet = Fleet(self.arena)
        self.seconds = self._began_s = 0.0

    def see(self, time_s: float, rgb: Pixels, began_s: float | None = None) -> None:
        """Raises a UserError if the frame is no use. With the first, `began_s` can set time 0."""
        if self.view is None:
            self.view = View(self.arena, self.setup, rgb)
            self._began_s = time_s if began_s is None else began_s
        elif self.view.size != (rgb.shape[1], rgb.shape[0]):
            raise UserError("the picture's size changed: keep the camera's settings for a run.")
        elif time_s - self._began_s <= self.seconds:
            return
        now_s = time_s - self._began_s
        self.fleet.counting = not self.cleared  # The run ends with its last box.
        self.view.see(now_s, now_s - self.seconds, rgb, self.fleet)
        self.seconds = now_s

    @property
    def delivery_times_s(self) -> list[float]:
        kinds = self.view.boxes if self.view else []
        return sorted(round(time_s, 3) for boxes in kinds for time_s in boxes.delivery_times_s)

    @property
    def delivered(self) -> int:
        return len(self.delivery_times_s)

    @property
    def boxes(self) -> int:
        """As many as the arena's file says, or as were seen if those are more."""
        if self.view is None:
            return self.arena.box_count
        return sum(max(boxes.kind.count, len(boxes.known)) for boxes in self.view.boxes)

    @property
    def cleared(self) -> bool:
        return not self.setup.steady and self.delivered == self.boxes

    @property
    def robots(self) -> list[Robot]:
        return self.fleet.robots(self.seconds)

    def run(self, condition: str, model_sha256: str | None = None) -> Run:
        robots, times_s = self.robots, self.delivery_times_s
        return Run(
            condition=condition,
            task=Path(self.setup.task).stem,
            steady=self.setup.steady,
            robots=len(robots),
            seed=None,
            boxes=self.boxes,
            seconds=max(times_s[-1] if self.cleared else round(self.seconds, 3), 1 / RATE_HZ),
            delivery_times_s=tuple(times_s),
            robots_lost=sum(robot.lost for robot in robots),
            travel_m=float(np.mean([robot.travel_m for robot in robots])) if robots else None,
            model_sha256=model_sha256,
            stuck_s=float(np.mean([robot.stuck_s for robot in robots])) if robots else None,
        )
