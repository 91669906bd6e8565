"""A fleet in a test lab. The task's rules and its score are those of any simulation."""

import functools

import cv2
import numpy as np

from boxpush_core.arena import Arena, Floats
from boxpush_core.description import Description, pimouse
from boxpush_core.images import Pixels
from boxpush_sim.labs.camera import Cameras
from boxpush_sim.labs.lab import Lab
from boxpush_sim.labs.physics import WheeledPhysics
from boxpush_sim.labs.scenery import Scenery
from boxpush_sim.labs.shapes import about
from boxpush_sim.simulation import Simulation
from boxpush_sim.world.layout import Stage, scattered


class LabSimulation(Simulation):
    """Nothing is drawn until a frame is asked for, and asking changes nothing in the run."""

    def __init__(
        self,
        lab: Lab,
        arena: Arena,
        robots: int,
        seed: int,
        steady: bool = False,
        description: Description | None = None,
        stage: Stage = scattered,
    ) -> None:
        self._lab, self._seed = lab, seed
        super().__init__(
            arena,
            robots,
            seed,
            steady,
            description=description or pimouse(),
            stage=stage,
            physics=self._build_physics,
            camera=lambda _, robot, width, height: self._photograph(robot, width, height),
        )
        rng = np.random.default_rng([seed, lab.seed])
        self._cameras = Cameras(self.description.camera, lab.optics, robots, rng)
        # The lab decides these, so that it stays the same whatever the first world comes to vary.
        self.variation = self.variation._replace(
            delay_s=lab.mechanics.delay_s,
            wheel_gains=rng.uniform(0.98, 1.02, (robots, 2)),
            tilt_offsets_deg=self._cameras.tilt_errors_deg,
        )
        self._arranged: tuple[float, Floats, Floats] | None = None

    def _build_physics(self, arena: Arena, robots: int, description: Description) -> WheeledPhysics:
        self.bodies = WheeledPhysics(arena, robots, description, self._lab.mechanics)
        return self.bodies

    @functools.cached_property
    def scenery(self) -> Scenery:
        return Scenery(self.arena, self.robots, self.description, self._lab)

    def _placements(self) -> tuple[Floats, Floats]:
        """What has dropped lies at the bottom of its hole."""
        positions_m, rotations = self.bodies.placements
        poses = np.vstack([self.robot_poses, self.box_poses])
        dropped = np.append(self.lost, ~self.on_floor)
        for goal in self.arena.goals:
            if goal.hole:
                for body in np.flatnonzero(dropped & goal.over_hole(poses[:, :2])):
                    z_m = self.bodies.resting_z_m[body] - goal.hole.depth_m
                    positions_m[body] = *poses[body, :2], z_m
                    rotations[body] = about(2, poses[body, 2])
        return positions_m, rotations

    def _photograph(self, robot: int, width: int, height: int) -> Pixels:
        if self._arranged is None or self._arranged[0] != self.time_s:
            self._arranged = self.time_s, *self._placements()
            self.scenery.arrange(*self._arranged[1:], self.time_s)
        _, positions_m, rotations = self._arranged
        rng = np.random.default_rng([self._seed, robot, round(1000 * self.time_s)])
        placement, turn_rate = (positions_m[robot], rotations[robot]), self.bodies.turn_rate(robot)
        frame = self._cameras.frame(self.scenery, robot, placement, turn_rate, rng)
        return np.asarray(cv2.resize(frame, (width, height), interpolation=cv2.INTER_AREA))
