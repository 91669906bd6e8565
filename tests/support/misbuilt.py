"""A simulated robot near the calibration spot, whose faults are known."""

import math

import cv2
import numpy as np

from boxpush_core.arena import load_arena
from boxpush_core.command import STOP, Command
from boxpush_eval.calibration.spot import find_spot
from boxpush_eval.calibration.survey import Motion, Mounting
from boxpush_sim.simulation import CONTROL_STEP_S, Simulation
from boxpush_sim.world.conditions import VARIED


def develop(pixels, light, parameters):
    """The picture under a light of this red, green and blue, with camera_ros's parameters."""
    red, blue = parameters["ColourGains"]
    gains = parameters["ExposureTime"] * parameters["AnalogueGain"] * np.array([red, 1.9, blue])
    levels = np.arange(256)[:, None] * (gains * light / (10_000 * 4 * 1.9)) ** (1 / 2.2)
    return cv2.LUT(pixels, levels.clip(0, 255).round().astype(np.uint8)[None])


class Misbuilt:
    """In the seed's varied lab. It stands up to 4 cm and 6 degrees off."""

    conditions = VARIED

    def __init__(self, seed, arena="collection", off=None, boxes=0, light=(1, 1, 1)):
        self.arena, self.light, self._rows = load_arena(arena), light, 216
        rng = np.random.default_rng(seed)
        if off is None:
            off = rng.uniform(-1, 1, 3) * [0.04, 0.04, math.radians(6)]
        pose = np.add(find_spot(self.arena), off)

        def stage(layout):
            layout.poses[0] = pose
            layout.radii_m[0] = 0.6  # Keeps the boxes out of its lane.
            layout.scatter(range(1, 1 + boxes))

        self.world, self.mounting = self.build(seed, stage)
        self._start, self.commanded_m = self.world.robot_poses[0].copy(), 0.0
        self._parameters = None

    def build(self, seed, stage):
        world = Simulation(self.arena, 1, seed, conditions=self.conditions, stage=stage)
        seen = world.pinhole(0)
        self._rows = round(384 * seen.tan_y / seen.tan_x)  # A real camera's pixels are square.
        return world, Mounting(*np.degrees([seen.tilt, seen.roll]), seen.eye_m[2])

    @property
    def motion(self):
        """What its drives so far really did."""
        x_m, y_m, yaw = self.world.robot_poses[0] - self._start
        driven_m = math.copysign(math.hypot(x_m, y_m), self.commanded_m)
        turned_deg = math.degrees(math.remainder(yaw, math.tau))
        return Motion(turned_deg / driven_m, driven_m / self.commanded_m)

    def shoot(self, controls=None):
        self._parameters = controls.parameters if controls else self._parameters
        pixels = self.world.pixels(0, 384, self._rows)
        return develop(pixels, self.light, self._parameters) if self._parameters else pixels

    def drive(self, speed_m_s, for_s):
        for command in [Command(speed_m_s, 0)] * round(for_s / CONTROL_STEP_S) + [STOP] * 3:
            self.world.step([command])
        self.commanded_m += speed_m_s * for_s
        return speed_m_s * for_s
