"""Robots on driven wheels and skids, and boxes, as free bodies under gravity in MuJoCo."""

import math

import mujoco
import numpy as np
from numpy.typing import ArrayLike

from boxpush_core.arena import Arena, Floats
from boxpush_core.description import Description
from boxpush_sim.labs.lab import Mechanics
from boxpush_sim.labs.shapes import WHEEL_RADIUS_M, bounds, floor_pieces
from boxpush_sim.world.physics import STEP_S

_SUBSTEPS = 3
_WHEEL_KG = 0.02
_PARKED_Z_M = -1.0
_STRANDED_S = 5.0

# A box slides on an endless plane, where no seam can catch it, and is taken out once its centre is
# over a hole. A robot stands on slabs that leave the holes open, so that a wheel can drop in.
_SOLID, _PLANE, _SLABS = 1, 2, 4


def _words(numbers: ArrayLike) -> str:
    return " ".join(map(str, np.ravel(numbers)))


def _block(low_m: ArrayLike, high_m: ArrayLike, attributes: str = "") -> str:
    centre_m, half_m = np.add(high_m, low_m) / 2, np.subtract(high_m, low_m) / 2
    return f'<geom type="box" pos="{_words(centre_m)}" size="{_words(half_m)}" {attributes}/>'


def _ground(arena: Arena) -> str:
    parts = [
        f'<geom type="plane" size="0 0 1" contype="0" conaffinity="{_PLANE}"/>',
        f'<geom type="plane" size="0 0 1" pos="0 0 {_PARKED_Z_M}" class="slab"/>',
    ]
    for x0, y0, x1, y1 in floor_pieces(arena):
        parts.append(_block((x0, y0, -0.2), (x1, y1, 0), 'class="slab"'))
    x, y, z = arena.size_m[0] / 2, arena.size_m[1] / 2, arena.wall_height_m
    for x0, y0, x1, y1 in (
        (x, -y - 1, x + 1, y + 1),
        (-x - 1, -y - 1, -x, y + 1),
        (-x, y, x, y + 1),
        (-x, -y - 1, x, -y),
    ):
        parts.append(_block((x0, y0, -0.2), (x1, y1, z)))
    for goal in arena.goals:
        x0, y0, x1, y1 = bounds(goal.tower_m, goal.tower.size_m)
        parts.append(_block((x0, y0, -0.2), (x1, y1, goal.tower.height_m)))
    return "".join(parts)


def _robot(number: int, description: Description, mechanics: Mechanics) -> str:
    pusher, marker = description.pusher, description.marker
    (bottom, top), face, half = pusher.z_m, pusher.plate_x_m, pusher.width_m / 2
    x0, y0, x1, y1 = bounds((-marker.behind_axle_m, 0), [marker.card_m] * 2)
    parts = [
        _block((-0.06, -0.05, 0.004), (face - 0.02, 0.05, 0.08), f'contype="{_SOLID | _SLABS}"'),
        _block((face - 0.02, -half, bottom), (face, half, top)),
        # Thicker than the print, or two plates would pass through each other within a step.
        _block((x0, y0, marker.height_m - 0.02), (x1, y1, marker.height_m)),
    ]
    for x, y, *size_m in pusher.fingers:
        x0, y0, x1, y1 = bounds((x, y), size_m)
        parts.append(_block((x0, y0, bottom), (x1, y1, top)))
    # It rests on the rear skid, and rocks onto the front one when it brakes.
    for x, gap_m in ((-0.05, 0.0), (0.024, 0.0005)):
        parts.append(f'<geom class="foot" size="0.01" pos="{x} 0 {0.01 + gap_m}" friction="0.15"/>')
    for side, y in (("left", description.tread_m / 2), ("right", -description.tread_m / 2)):
        parts.append(f"""<body pos="0 {y} {WHEEL_RADIUS_M}">
          <joint name="{side}{number}" axis="0 1 0" armature="2e-4"/>
          <inertial pos="0 0 0" mass="{_WHEEL_KG}" diaginertia="6e-6 6e-6 6e-6"/>
          <geom class="foot" size="{WHEEL_RADIUS_M}" friction="{mechanics.wheel_friction}"/>
        </body>""")
    mass_kg = description.mass_kg - 2 * _WHEEL_KG
    inertia = _words(mass_kg * np.square([0.05, 0.055, 0.045]))
    return f"""<body childclass="robot"><freejoint/>
      <inertial pos="-0.007 0 0.045" mass="{mass_kg}" diaginertia="{inertia}"/>
      {"".join(parts)}</body>"""


def _xml(arena: Arena, robots: int, description: Description, mechanics: Mechanics) -> str:
    bodies = [_robot(number, description, mechanics) for number in range(robots)]
    for kind in arena.each_box:
        half_m = _words(np.divide(kind.size_m, 2))
        bodies.append(f'<body><freejoint/><geom class="box" size="{half_m}"/></body>')
    motors = [f'<general joint="{side}{n}"/>' for n in range(robots) for side in ("left", "right")]
    # Compiling evaluates the model with all bodies at the origin, so contacts are off until after.
    return f"""<mujoco><size memory="128M"/>
      <option timestep="{STEP_S / _SUBSTEPS}" integrator="implicitfast" cone="elliptic"
        tolerance="1e-5" iterations="20"><flag contact="disable"/></option>
      <default>
        <geom friction="0.3" solref="0.015 1" contype="{_SOLID}" conaffinity="{_SOLID}"/>
        <general dyntype="filterexact" dynprm="{mechanics.motor_lag_s}" gainprm="0.05"
          biastype="affine" biasprm="0 0 -0.05" forcerange="-0.12 0.12"/>
        <default class="slab"><geom contype="0" conaffinity="{_SLABS}"/></default>
        <default class="box"><geom type="box" contype="{_SOLID | _PLANE}" priority="1"
          friction="{mechanics.box_friction}" density="{mechanics.box_kg_per_m3}"/></default>
        <default class="robot"><geom priority="2" friction="0.25"/>
          <default class="foot"><geom contype="{_SLABS}" conaffinity="0"/></default>
        </default>
      </default>
      <worldbody>{_ground(arena)}{"".join(bodies)}</worldbody>
      <actuator>{"".join(motors)}</actuator></mujoco>"""


class WheeledPhysics:
    """A `Physics`. A robot's origin is on the floor under its axle, and a box's at its centre."""

    def __init__(
        self, arena: Arena, robots: int, description: Description, mechanics: Mechanics
    ) -> None:
        self._model = mujoco.MjModel.from_xml_string(_xml(arena, robots, description, mechanics))
        self._model.opt.disableflags = 0
        self._data = mujoco.MjData(self._model)
        free = self._model.jnt_type == mujoco.mjtJoint.mjJNT_FREE
        self._positions = self._model.jnt_qposadr[free][:, None] + np.arange(7)
        self._velocities = self._model.jnt_dofadr[free][:, None] + np.arange(6)
        self._robots, self._goals = robots, arena.goals
        self._on_floor_s = np.zeros(robots)  # When each robot last had both wheels on it.
        self.resting_z_m = np.array([0.0] * robots + [it.size_m[2] / 2 for it in arena.each_box])
        self._yaws = np.zeros(len(self.resting_z_m))
        self._spacing_m = 2 + max(arena.size_m)
        half_tread_m = description.tread_m / 2
        self._wheels_m = np.array([[0, half_tread_m, 0], [0, -half_tread_m, 0]])
        self._to_spins = np.array([[1, 1], [-half_tread_m, half_tread_m]]) / WHEEL_RADIUS_M
        self._to_spins *= mechanics.speed
        for body in range(len(self._yaws)):
            self.remove(body)

    @property
    def placements(self) -> tuple[Floats, Floats]:
        """Each body's position, and its rotation as a matrix."""
        state = self._data.qpos[self._positions]
        rotations = np.empty((len(state), 9))
        for rotation, quaternion in zip(rotations, state[:, 3:], strict=True):
            mujoco.mju_quat2Mat(rotation, quaternion)
        return state[:, :3], rotations.reshape(-1, 3, 3)

    @property
    def poses(self) -> Floats:
        """A robot that is stranded with a wheel in a hole is given as there, so that it is lost."""
        positions_m, rotations = self.placements
        axles_m = self._wheels_m @ rotations[: self._robots].transpose(0, 2, 1)
        wheels_m = positions_m[: self._robots, None] + axles_m
        sunk = np.any([goal.over_hole(wheels_m[..., :2]) for goal in self._goals], axis=0)
        self._on_floor_s[~sunk.any(axis=1)] = self._data.time
        for robot in np.flatnonzero(self._data.time - self._on_floor_s > _STRANDED_S):
            positions_m[robot] = wheels_m[robot, sunk[robot].argmax()]
        turns = np.arctan2(rotations[:, 1, 0], rotations[:, 0, 0]) - self._yaws
        self._yaws += (turns + math.pi) % math.tau - math.pi
        return np.column_stack([positions_m[:, :2], self._yaws])

    def turn_rate(self, robot: int) -> float:
        """In rad/s."""
        return float(self._data.qvel[self._velocities[robot, 5]])

    def place(self, body: int, pose: Floats) -> None:
        x, y, yaw = pose
        upright = math.cos(yaw / 2), 0, 0, math.sin(yaw / 2)
        self._data.qpos[self._positions[body]] = x, y, self.resting_z_m[body], *upright
        self._data.qvel[self._velocities[body]] = 0
        self._yaws[body] = yaw

    def remove(self, body: int) -> None:
        self.place(body, np.array([(1 + body) * self._spacing_m, 0, 0]))
        if body < self._robots:
            self._data.qpos[self._positions[body, 2]] = _PARKED_Z_M

    def drive(self, speeds: Floats) -> None:
        self._data.ctrl[:] = (speeds @ self._to_spins).ravel()

    def step(self) -> None:
        mujoco.mj_step(self._model, self._data, _SUBSTEPS)
