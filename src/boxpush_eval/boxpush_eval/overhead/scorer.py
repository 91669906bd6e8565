"""The score of a run, frame by frame: the same for a recording and for a live camera."""

from pathlib import Path

import numpy as np

from boxpush_core.arena import load_arena
from boxpush_core.errors import UserError
from boxpush_core.images import Pixels
from boxpush_eval.overhead import RATE_HZ
from boxpush_eval.overhead.detection.view import View, first_view
from boxpush_eval.overhead.setup import Setup
from boxpush_eval.overhead.tracking.robots import Robot, RobotTracks
from boxpush_eval.results import Run
from boxpush_eval.results.identity import arena_sha256


class Scorer:
    """Give it about RATE_HZ frames a second. Time counts from the first that shows the arena."""

    def __init__(self, setup: Setup) -> None:
        self.setup, self.arena = setup, load_arena(setup.task)
        names = [kind.name for kind in self.arena.boxes]
        if unknown := sorted(set(setup.colours) - set(names)):
            raise UserError(f"this arena has no '{unknown[0]}' boxes: use {' or '.join(names)}.")
        self.view: View | None = None
        self.fleet = RobotTracks(self.arena)
        self.seconds = self._began_s = 0.0
        self._final_times_s: list[float] = []  # Boxes may leave their goals after the run's end.

    def see(self, time_s: float, rgb: Pixels, began_s: float | None = None) -> None:
        """Raises a UserError if the frame is no use. With the first, `began_s` can set time 0."""
        if self.view is None:
            self.view = first_view(self.arena, self.setup, rgb)
            self._began_s = time_s if began_s is None else began_s
        elif self.view.size != (rgb.shape[1], rgb.shape[0]):
            raise UserError("the picture's size changed: keep the camera's settings for a run.")
        elif time_s - self._began_s <= self.seconds:
            return
        now_s = time_s - self._began_s
        self.fleet.counting = not self.cleared  # The run ends with its last box.
        for marker, sighting in self.view.see(now_s, now_s - self.seconds, rgb).items():
            self.fleet.see(marker, sighting)
        self.seconds = now_s
        certain = all(boxes.certain for boxes in self.view.boxes)
        if self.cleared and certain and not self.arena.deliveries_are_final:
            self._final_times_s = self.delivery_times_s

    @property
    def delivery_times_s(self) -> list[float]:
        if self._final_times_s:
            return self._final_times_s
        kinds = self.view.boxes if self.view else []
        return sorted(round(time_s, 3) for boxes in kinds for time_s in boxes.delivery_times_s)

    @property
    def delivered(self) -> int:
        return len(self.delivery_times_s)

    @property
    def boxes(self) -> int:
        """Those seen, but not on a goal from the start. Before any frame, the arena file's."""
        if self.view is None:
            return self.arena.box_count
        return sum(boxes.to_deliver for boxes in self.view.boxes)

    @property
    def cleared(self) -> bool:
        return not self.setup.steady and 0 < self.delivered == self.boxes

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
            arena_sha256=arena_sha256(self.arena),
        )
