"""Robots and boxes on the floor's plane. MuJoCo resolves their contacts and moves them."""

import functools
from typing import Any, Protocol

import numpy as np

from boxpush_core.arena import Arena, Floats
from boxpush_core.description import Description
from boxpush_sim import _native

STEP_S = 0.02

_GRAVITY = 9.81
_WHEEL_FRICTION, _BOX_FRICTION = 0.5, 0.4
_BOX_KG_PER_M3 = 80.0  # Toy blocks: 50 g for the paper's.
_GYRATION_M = 0.06  # A robot's radius of gyration.


class Physics(Protocol):
    """Bodies are numbered robots first, then boxes. All start out of play."""

    @property
    def poses(self) -> Floats:
        """Bodies x (x, y, yaw). A yaw does not wrap."""

    def place(self, body: int, pose: Floats) -> None: ...

    def remove(self, body: int) -> None:
        """Takes a body out of play."""

    def drive(self, speeds: Floats) -> None:
        """Sets each robot's (m/s, rad/s) at the wheels, which slip if they meet too much force."""

    def step(self) -> None:
        """Advances by STEP_S."""


def _body(mass_kg: float, inertia: float, geoms: str) -> str:
    return f"""<body>
      <joint type="slide" axis="1 0 0"/><joint type="slide" axis="0 1 0"/><joint axis="0 0 1"/>
      <inertial pos="0 0 0" mass="{mass_kg}" diaginertia="{inertia} {inertia} {inertia}"/>
      {geoms}</body>"""


def _slab(x: float, y: float, length: float, width: float) -> str:
    # All are equally tall, so that no contact pushes upwards.
    return f'<geom type="box" pos="{x} {y} 0" size="{length / 2} {width / 2} 0.05"/>'


def _robot(description: Description) -> str:
    pusher = description.pusher
    geoms = f'<geom type="sphere" pos="-0.005 0 0" size="{pusher.plate_x_m + 0.003}"/>'
    geoms += _slab(pusher.plate_x_m - 0.02, 0, 0.04, pusher.width_m)
    geoms += "".join(_slab(*finger) for finger in pusher.fingers)
    return _body(description.mass_kg, description.mass_kg * _GYRATION_M**2, geoms)


@functools.lru_cache(maxsize=4)
def _compile(arena: Arena, robots: int, description: Description) -> Any:
    import mujoco

    width, height = arena.size_m
    parts = [_robot(description)] * robots
    for side in (-1, 1):
        parts.append(_slab(side * (width + 0.5) / 2, 0, 0.5, height + 1))
        parts.append(_slab(0, side * (height + 0.5) / 2, width + 1, 0.5))
    parts += [_slab(*goal.tower_m, *goal.tower.size_m) for goal in arena.goals if not goal.hole]
    for kind in arena.each_box:
        x, y, z = kind.size_m
        mass_kg = _BOX_KG_PER_M3 * x * y * z
        parts.append(_body(mass_kg, mass_kg * (x * x + y * y) / 12, _slab(0, 0, x, y)))
    # Compiling evaluates the model once with all bodies at the origin: no contacts until after.
    model = mujoco.MjModel.from_xml_string(f"""<mujoco>
      <size memory="64M"/>
      <option timestep="{STEP_S}" gravity="0 0 0" tolerance="1e-6" iterations="20">
        <flag contact="disable"/>
      </option>
      <default><geom friction="0.2" solref="{2 * STEP_S} 1" solimp="0.97 0.99 0.002"/></default>
      <worldbody>{"".join(parts)}</worldbody></mujoco>""")
    model.opt.disableflags = 0
    return model


class PlanarPhysics:
    """Nothing tips or climbs, which makes it quick."""

    def __init__(self, arena: Arena, robots: int, description: Description) -> None:
        import mujoco  # Here, so that a mistake in a command is refused without the wait.

        self._advance = mujoco.mj_step
        self._model = _compile(arena, robots, description)
        self._data = mujoco.MjData(self._model)
        self._robots = robots
        self._outside_m = max(arena.size_m) + 5
        self._spacing_m = 1 + 2 * max(max(kind.size_m) for kind in arena.boxes)
        self.poses: Floats = self._data.qpos.reshape(-1, 3)
        self._velocities = self._data.qvel.reshape(-1, 3)
        self._forces = self._data.qfrc_applied.reshape(-1, 3)

        mass, inertia = self._model.body_mass[1:], self._model.body_inertia[1:, 2]
        is_robot = np.arange(len(mass)) < robots
        grip = _GRAVITY * mass * np.where(is_robot, _WHEEL_FRICTION, _BOX_FRICTION)
        arm_m = np.where(is_robot, description.tread_m / 2, np.sqrt(inertia / mass))
        rolling = np.zeros((len(mass), 2))
        self._bodies = np.column_stack([mass, inertia, grip, grip * arm_m, rolling])
        for body in range(len(mass)):
            self.remove(body)

    def place(self, body: int, pose: Floats) -> None:
        self.poses[body] = pose
        self._velocities[body] = 0

    def remove(self, body: int) -> None:
        # To a place of its own beyond the walls.
        self.place(body, np.array([self._outside_m + body * self._spacing_m, 0, 0]))

    def drive(self, speeds: Floats) -> None:
        self._bodies[: self._robots, 4:] = speeds

    def step(self) -> None:
        _native.traction(self._bodies, self.poses, self._velocities, STEP_S, self._forces)
        self._advance(self._model, self._data)
