"""Where robots and boxes stand at the start, and where a box is put back."""

import math
from collections.abc import Callable

import numpy as np

from boxpush_core.arena import Arena, Floats
from boxpush_core.description import Description
from boxpush_core.errors import UserError

WALL_MARGIN_M = 0.25
_BATCH, _BATCHES = 16, 400


class Layout:
    """Poses (x, y, yaw), robots first. A body whose pose is NaN is not in the arena."""

    def __init__(
        self, arena: Arena, robots: int, description: Description, rng: np.random.Generator
    ) -> None:
        self.arena, self.robots, self.description, self.rng = arena, robots, description, rng
        box_radii_m = [math.hypot(*kind.size_m[:2]) / 2 for kind in arena.each_box]
        self.radii_m = np.array([description.radius_m] * robots + box_radii_m)
        self.poses = np.full((len(self.radii_m), 3), np.nan)

    def free(self, points_m: Floats, radius_m: float) -> Floats:
        """Those of the points at which a body of this radius would touch no other."""
        gaps_m = np.linalg.norm(points_m[:, None] - self.poses[:, :2], axis=2) - self.radii_m
        return np.compress(~(gaps_m < radius_m).any(axis=1), points_m, axis=0)

    def free_pose(self, radius_m: float) -> Floats | None:
        """A random pose clear of the walls, the goals and every body, if there is one."""
        reach_m = np.maximum(np.divide(self.arena.size_m, 2) - max(WALL_MARGIN_M, radius_m), 0)
        for _ in range(_BATCHES):
            points_m = self.free(self.rng.uniform(-reach_m, reach_m, (_BATCH, 2)), radius_m)
            for goal in self.arena.goals:
                points_m = points_m[~goal.covers(points_m, margin_m=radius_m)]
            if len(points_m):
                return np.append(points_m[0], self.rng.uniform(-math.pi, math.pi))
        return None

    def scatter(self, bodies: range | list[int]) -> None:
        """Gives a random free pose to each of these bodies that has none."""
        for body in bodies:
            if np.isnan(self.poses[body, 0]):
                pose = self.free_pose(self.radii_m[body])
                if pose is None:
                    raise UserError(
                        f"{self.robots} robots and {self.arena.box_count} boxes do not fit in "
                        "this arena: use fewer robots, or a larger arena."
                    )
                self.poses[body] = pose


Stage = Callable[[Layout], None]


def scattered(layout: Layout) -> None:
    """The start of a trial: every robot and every box at a random place."""
    layout.scatter(range(len(layout.poses)))
