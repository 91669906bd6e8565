"""Robots and boxes on the floor's plane. MuJoCo resolves their contacts and moves them."""

import functools

import mujoco
import numpy as np

from boxpush_core.arena import Arena, Floats
from boxpush_sim import _native, robot

STEP_S = 0.02

_GRAVITY = 9.81
_WHEEL_FRICTION, _BOX_FRICTION = 0.5, 0.4
_BOX_KG_PER_M3 = 80.0  # Toy blocks: 50 g for the paper's.
_ROBOT_INERTIA = robot.MASS_KG * 0.06**2


def _body(mass_kg: float, inertia: float, geoms: str) -> str:
    return f"""<body>
      <joint type="slide" axis="1 0 0"/><joint type="slide" axis="0 1 0"/><joint axis="0 0 1"/>
      <inertial pos="0 0 0" mass="{mass_kg}" diaginertia="{inertia} {inertia} {inertia}"/>
      {geoms}</body>"""


def _slab(x: float, y: float, length: float, width: float) -> str:
    # All are equally tall, so that no contact pushes upwards.
    return f'<geom type="box" pos="{x} {y} 0" size="{length / 2} {width / 2} 0.05"/>'


def _robot(finger_m: float) -> str:
    geoms = f'<geom type="sphere" pos="-0.005 0 0" size="{robot.PLATE_X_M + 0.003}"/>'
    geoms += _slab(robot.PLATE_X_M - 0.02, 0, 0.04, robot.WIDTH_M)
    for side in (-1, 1) if finger_m else ():
        y = side * (robot.FINGER_GAP_M + robot.FINGER_WIDTH_M) / 2
        geoms += _slab(robot.PLATE_X_M + finger_m / 2, y, finger_m, robot.FINGER_WIDTH_M)
    return _body(robot.MASS_KG, _ROBOT_INERTIA, geoms)


@functools.lru_cache(maxsize=4)
def _compile(arena: Arena, robots: int, finger_m: float) -> mujoco.MjModel:
    width, height = arena.size_m
    parts = [_robot(finger_m)] * robots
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


class Physics:
    """Bodies are numbered robots first, then boxes. `poses` (x, y, yaw) is a live view."""

    def __init__(self, arena: Arena, robots: int, finger_m: float) -> None:
        self._model = _compile(arena, robots, finger_m)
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
        arm_m = np.where(is_robot, robot.TREAD_M / 2, np.sqrt(inertia / mass))
        rolling = np.zeros((len(mass), 2))
        self._bodies = np.column_stack([mass, inertia, grip, grip * arm_m, rolling])
        for body in range(len(mass)):
            self.remove(body)

    def place(self, body: int, pose: Floats) -> None:
        self.poses[body] = pose
        self._velocities[body] = 0

    def remove(self, body: int) -> None:
        """Takes a body out of play, to a place of its own beyond the walls."""
        self.place(body, np.array([self._outside_m + body * self._spacing_m, 0, 0]))

    def drive(self, speeds: Floats) -> None:
        """Sets each robot's (m/s, rad/s) at the wheels, which slip if they meet too much force."""
        self._bodies[: self._robots, 4:] = speeds

    def step(self) -> None:
        _native.traction(self._bodies, self.poses, self._velocities, STEP_S, self._forces)
        mujoco.mj_step(self._model, self._data)
