"""A robot's camera in a lab: where it really points, and what it shows. It is src/photo.cpp."""

import math

from boxpush_core.arena import Arena, Floats
from boxpush_core.description import CameraMount
from boxpush_core.images import Pixels
from boxpush_sim import _native
from boxpush_sim.world.camera import Pinhole
from boxpush_sim.world.scene import Scene
from boxpush_sim.world.varied import look
from boxpush_sim.world.varied.dice import Dice
from boxpush_sim.world.varied.props import dress

_NEAR_M = 0.06  # Beyond the robot's own marker plate, wherever the camera sits.


class Room:
    """One draw of all that a fleet's cameras share."""

    def __init__(self, scene: Scene, arena: Arena, dice: Dice) -> None:
        surfaces, self.sensor = look.draw_surfaces(arena, dice), look.draw_sensor(dice)
        self.look = look.packed(surfaces, look.draw_lighting(arena, dice), self.sensor, dice)
        self.cuboids, self.finishes = dress(scene, arena, surfaces.floor, dice)
        self.zoom = 1 + dice.about(0.17), 1 + dice.about(0.06)  # The picture's, and its height's.
        self.raised, self.tilt_deg = 1 + dice.about(0.19), dice.about(7)


class Camera:
    def __init__(self, room: Room, mount: CameraMount, dice: Dice) -> None:
        self.room = room
        self._ahead_m, self._left_m = dice.about(0.015), dice.about(0.006)
        self._height_m = mount.height_m * room.raised
        self._yaw, self._roll = math.radians(dice.about(3)), math.radians(dice.about(5))
        self._tilt = math.radians(mount.tilt_deg + room.tilt_deg + dice.about(4))
        # A barrel lens that is as wide as the mount says sees further into its corners.
        (tan_x, tan_y), bend = mount.tangents, room.sensor.distortion
        wider = room.zoom[0] * (1 + bend) / (1 + bend * tan_x**2 / (tan_x**2 + tan_y**2))
        self._tangents = tan_x * wider, tan_y * wider * room.zoom[1]
        self._seed = dice.getrandbits(31)

    def pinhole(self, pose: Floats) -> Pinhole:
        x, y, yaw = pose.tolist()
        cos, sin = math.cos(yaw), math.sin(yaw)
        x += cos * self._ahead_m - sin * self._left_m
        y += sin * self._ahead_m + cos * self._left_m
        eye_m = x, y, self._height_m
        return Pinhole(eye_m, yaw + self._yaw, self._tilt, *self._tangents, _NEAR_M, self._roll)

    def pixels(
        self, scene: Scene, pose: Floats, turn_rad_s: float, tick: int, width: int, height: int
    ) -> Pixels:
        room, seed = self.room, self._seed + tick
        room.cuboids[: scene.moving, :4] = scene.cuboids[: scene.moving, :4]
        return _native.photograph(
            room.cuboids,
            room.finishes,
            self.pinhole(pose),
            room.look,
            turn_rad_s,
            seed,
            width,
            height,
        )
