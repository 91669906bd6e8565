"""Robots and boxes on the floor's plane. MuJoCo resolves their contacts and moves them."""

import copy
import functools
import math
from typing import Any, NamedTuple, Protocol

import numpy as np

from boxpush_core.arena import Arena, Floats
from boxpush_core.description import Description
from boxpush_sim import _native

STEP_S = 0.02

_GRAVITY = 9.81
_BOX_KG_PER_M3 = 80.0  # Toy blocks: 50 g for the paper's.
_GYRATION_M = 0.06  # A robot's radius of gyration.
_LOW, _HIGH = 1, 2  # Shapes touch if they share a level. Marker plates pass over boxes.


class Materials(NamedTuple):
    wheel_friction: float = 0.5  # On the floor,
    box_friction: float = 0.4  # as this is.
    contact_friction: float = 0.2  # Between robots, boxes and walls.
    robot_mass: float = 1.0  # Times the usual,
    box_mass: float = 1.0  # as this is.
    motor_lag_s: float = 0.0  # The time constant with which the wheels follow a command.
    plates_touch: bool = False  # Whether marker plates meet each other and the walls.


USUAL_MATERIALS = Materials()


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


def _slab(x: float, y: float, length: float, width: float, levels: int = _LOW) -> str:
    # All are equally tall, so that no contact pushes upwards.
    shape = f'type="box" pos="{x} {y} 0" size="{length / 2} {width / 2} 0.05"'
    return f'<geom {shape} contype="{levels}" conaffinity="{levels}"/>'


def _robot(description: Description, plate: bool) -> str:
    pusher = description.pusher
    geoms = f'<geom type="sphere" pos="-0.005 0 0" size="{pusher.plate_x_m + 0.003}"/>'
    geoms += _slab(pusher.plate_x_m - 0.02, 0, 0.04, pusher.width_m)
    geoms += "".join(_slab(*finger) for finger in pusher.fingers)
    if plate:
        marker = description.marker
        geoms += _slab(-marker.behind_axle_m, 0, marker.card_m, marker.card_m, _HIGH)
    return _body(description.mass_kg, description.mass_kg * _GYRATION_M**2, geoms)


@functools.lru_cache(maxsize=4)
def _compile(arena: Arena, robots: int, description: Description, plates: bool) -> Any:
    import mujoco

    width, height = arena.size_m
    parts = [_robot(description, plates)] * robots
    for side in (-1, 1):
        parts.append(_slab(side * (width + 0.5) / 2, 0, 0.5, height + 1, _LOW | _HIGH))
        parts.append(_slab(0, side * (height + 0.5) / 2, width + 1, 0.5, _LOW | _HIGH))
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
      <default><geom solref="{2 * STEP_S} 1" solimp="0.97 0.99 0.002"/></default>
      <worldbody>{"".join(parts)}</worldbody></mujoco>""")
    model.opt.disableflags = 0
    return model


class PlanarPhysics:
    """Nothing tips or climbs, which makes it quick."""

    def __init__(
        self,
        arena: Arena,
        robots: int,
        description: Description,
        materials: Materials = USUAL_MATERIALS,
    ) -> None:
        import mujoco  # Here, so that a mistake in a command is refused without the wait.

        self._advance = mujoco.mj_step
        self._model = copy.copy(_compile(arena, robots, description, materials.plates_touch))
        is_robot = np.arange(self._model.nbody - 1) < robots
        heavier = np.where(is_robot, materials.robot_mass, materials.box_mass)
        self._model.body_mass[1:] *= heavier
        self._model.body_inertia[1:] *= heavier[:, None]
        # What MuJoCo derived from the masses.
        self._model.dof_M0[:] *= np.repeat(heavier, 3)
        self._model.body_invweight0[1:] /= heavier[:, None]
        self._model.geom_friction[:, 0] = materials.contact_friction
        self._data = mujoco.MjData(self._model)
        self._outside_m = max(arena.size_m) + 5
        self._spacing_m = 1 + 2 * max(max(kind.size_m) for kind in arena.boxes)
        self.poses: Floats = self._data.qpos.reshape(-1, 3)
        self._velocities = self._data.qvel.reshape(-1, 3)
        self._forces = self._data.qfrc_applied.reshape(-1, 3)

        mass, inertia = self._model.body_mass[1:], self._model.body_inertia[1:, 2]
        friction = np.where(is_robot, materials.wheel_friction, materials.box_friction)
        grip = _GRAVITY * mass * friction
        arm_m = np.where(is_robot, description.tread_m / 2, np.sqrt(inertia / mass))
        rolling = np.zeros((len(mass), 2))
        self._bodies = np.column_stack([mass, inertia, grip, grip * arm_m, rolling])
        self._wheels, self._told = self._bodies[:robots, 4:], np.zeros((robots, 2))
        self._lag = math.exp(-STEP_S / materials.motor_lag_s) if materials.motor_lag_s else 0.0
        for body in range(len(mass)):
            self.remove(body)

    def place(self, body: int, pose: Floats) -> None:
        self.poses[body] = pose
        self._velocities[body] = 0

    def remove(self, body: int) -> None:
        # To a place of its own beyond the walls.
        self.place(body, np.array([self._outside_m + body * self._spacing_m, 0, 0]))

    def drive(self, speeds: Floats) -> None:
        self._told = speeds

    def step(self) -> None:
        self._wheels[:] = self._told + self._lag * (self._wheels - self._told)
        _native.traction(self._bodies, self.poses, self._velocities, STEP_S, self._forces)
        self._advance(self._model, self._data)
