"""A lab's surfaces, lamps and shadows at one moment, and a pinhole's picture of them."""

import math

import numpy as np

from boxpush_core.arena import Arena, Floats
from boxpush_core.description import Description
from boxpush_core.images import Pixels
from boxpush_sim.labs import _triangles, robot, room, shapes
from boxpush_sim.labs.lab import Lab, Lamp
from boxpush_sim.labs.textures import textures

_SHADOW_PX = 384
_STROLL_S = 14.0


def _lamp_row(lamp: Lamp, arena: Arena) -> Floats:
    """Its shadow map is a plan of the floor, a fifth wider than the arena."""
    x, y, z = eye_m = np.multiply(lamp.position_m, max(1, max(arena.size_m) / 3.5))
    per_m, middle = _SHADOW_PX / (1.2 * max(arena.size_m)), _SHADOW_PX / 2
    across, down = (per_m * z, 0, -middle - per_m * x), (0, -per_m * z, -middle + per_m * y)
    power = np.multiply(lamp.light, eye_m @ eye_m)
    return np.hstack([eye_m, across, down, (0, 0, -1), power, not lamp.window])


def _window() -> Floats:
    """A shadow map that is open in six slanting panes."""
    down, across = np.mgrid[:_SHADOW_PX, :_SHADOW_PX] / _SHADOW_PX
    column, row = (across + 0.35 * down - 0.3) / 0.22, (down - 0.12) / 0.26
    panes = (column > 0) & (column < 3) & (row > 0) & (row < 2)
    return np.where(panes & (column % 1 > 0.15) & (row % 1 > 0.12), 0, np.inf)


class Scenery:
    def __init__(self, arena: Arena, robots: int, description: Description, lab: Lab) -> None:
        rng = np.random.default_rng(lab.seed)
        self._textures = textures(lab.floor, max(arena.size_m), rng)
        fixed = np.vstack([room.arena_faces(arena, lab), *room.clutter(arena, lab, rng)])
        self._fixed = np.vstack([fixed, room.shell(arena, lab)])
        self._people = [room.person(arena, rng) for _ in range(lab.room.people)]
        body = robot.body(description, lab.paints)
        self._bodies = [
            np.vstack([body, robot.marker_print(description, number)]) for number in range(robots)
        ]
        for kind in arena.each_box:
            colour = np.multiply(kind.colour, lab.paints.boxes) * rng.uniform(0.95, 1.02)
            outline, half_m = shapes.bounds((0, 0), kind.size_m[:2]), kind.size_m[2] / 2
            self._bodies.append(
                shapes.block(outline, (-half_m, half_m), shapes.Finish(colour, 0.1))
            )

        self._ambient = np.array(lab.room.ambient, np.float32)
        self._lamps = np.array([_lamp_row(lamp, arena) for lamp in lab.room.lamps], np.float32)
        self._fixed_shadows = np.zeros((len(self._lamps), _SHADOW_PX, _SHADOW_PX), np.float32)
        self._fixed_shadows[[lamp.window for lamp in lab.room.lamps]] = _window()
        _triangles.cast_shadows(fixed, self._lamps, self._fixed_shadows)
        self._faces, self._shadows = self._fixed, self._fixed_shadows

    def arrange(self, positions_m: Floats, rotations: Floats, time_s: float) -> None:
        """Puts each robot and box in its place, and the people in theirs."""
        parts = list(map(shapes.moved, self._bodies, positions_m, rotations))
        for number, (shape, stroll_m) in enumerate(self._people):
            phase = math.sin(math.tau * time_s / (_STROLL_S + number) + number)
            parts.append(shapes.moved(shape, phase * stroll_m, np.eye(3)))
        self._faces, self._shadows = np.vstack([*parts, self._fixed]), self._fixed_shadows.copy()
        _triangles.cast_shadows(self._faces[: -len(self._fixed)], self._lamps, self._shadows)

    def draw(
        self, eye_m: Floats, rotation: Floats, focal_px: float, size: tuple[int, int]
    ) -> Pixels:
        """The camera looks along its x, with its z up."""
        (ahead, left, up), (column, row) = rotation.T, np.subtract(size, 1) / 2
        view = [eye_m, column * ahead - focal_px * left, row * ahead - focal_px * up, ahead]
        lighting = self._ambient, self._lamps, self._shadows
        return _triangles.draw(
            self._faces, self._textures, *lighting, np.array(view, np.float32), *size
        )
