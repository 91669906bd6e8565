"""A fleet in an arena: commands in, camera frames and the score out."""

import copy
import functools
import math
from collections import deque
from collections.abc import Callable, Sequence

import numpy as np

from boxpush_core.arena import Arena, Flags, Floats
from boxpush_core.command import CONTROL_RATE_HZ, Command
from boxpush_core.description import Description, pimouse
from boxpush_core.errors import UserError
from boxpush_core.images import Pixels, RawImage
from boxpush_sim import MAX_ROBOTS, _native
from boxpush_sim.tasks import task_of
from boxpush_sim.world.camera import HEIGHT, WIDTH, Pinhole, onboard
from boxpush_sim.world.conditions import USUAL, Conditions, vary
from boxpush_sim.world.layout import Layout, Stage, scattered
from boxpush_sim.world.physics import STEP_S, Physics, PlanarPhysics
from boxpush_sim.world.scene import HIDDEN_M, Scene
from boxpush_sim.world.top_view import TopView
from boxpush_sim.world.varied.cameras import Camera, Room
from boxpush_sim.world.varied.dice import Dice
from boxpush_sim.world.varied.mechanics import draw_materials, draw_variation

CONTROL_STEP_S = 1 / CONTROL_RATE_HZ

_WHEEL_NOISE = 0.03  # Of each wheel's speed, drawn anew at each step.


def flat_shaded(simulation: "Simulation", robot: int, width: int, height: int) -> Pixels:
    pinhole, light = simulation.pinhole(robot), simulation.variation.light
    return _native.render(simulation.scene.cuboids, pinhole, light, width, height)


def _photographed(simulation: "Simulation", robot: int, width: int, height: int) -> Pixels:
    pose, turn_rad_s = simulation.robot_poses[robot], simulation.turns_rad_s[robot]
    tick = round(simulation.time_s / STEP_S)
    return simulation.cameras[robot].pixels(simulation.scene, pose, turn_rad_s, tick, width, height)


class Simulation:
    """The same seed and commands give the same run.

    With `steady`, a box that the task is done with is put back at a free place, and can count
    again. `physics` moves the bodies, and `camera` draws a robot's frame of a width and a height.
    By default the conditions choose both.
    """

    def __init__(
        self,
        arena: Arena,
        robots: int,
        seed: int | np.random.SeedSequence,
        steady: bool = False,
        *,
        conditions: Conditions = USUAL,
        description: Description | None = None,
        stage: Stage = scattered,
        frame_size: tuple[int, int] = (WIDTH, HEIGHT),
        physics: Callable[[Arena, int, Description], Physics] | None = None,
        camera: Callable[["Simulation", int, int, int], Pixels] | None = None,
    ) -> None:
        if not 1 <= robots <= MAX_ROBOTS:
            raise UserError(f"cannot simulate {robots} robots: choose from 1 to {MAX_ROBOTS}.")
        self.arena, self.robots, self.steady = arena, robots, steady
        self.frame_size = frame_size
        self.task, self.description = task_of(arena), description or pimouse()
        self._rng = np.random.default_rng(seed)
        self.variation = vary(arena, robots, conditions, self._rng)
        self._layout = Layout(arena, robots, self.description, self._rng)
        stage(self._layout)
        # A stream of its own, so that a seed keeps its layout under all conditions.
        self._dice = Dice.seeded_by(copy.deepcopy(self._rng))
        if conditions.varied:
            self.variation = draw_variation(self.variation, arena, self._dice)
            physics = physics or functools.partial(
                PlanarPhysics, materials=draw_materials(self._dice)
            )
        self._physics = (physics or PlanarPhysics)(arena, robots, self.description)
        self._camera = camera or (_photographed if conditions.varied else flat_shaded)
        self.scene = Scene(arena, robots, self.description, self.variation.paint)
        self.cameras: list[Camera] = []  # Under varied conditions, one for each robot.
        if conditions.varied:
            room = Room(self.scene, arena, self._dice)
            self.cameras = [
                Camera(room, self.description.camera, self._dice) for _ in range(robots)
            ]
        half_tread_m = self.description.tread_m / 2
        self._to_wheels = np.array([[1, 1], [-half_tread_m, half_tread_m]])
        self._from_wheels = np.linalg.inv(self._to_wheels)

        self.travel_m, self.turns_rad_s = np.zeros(robots), np.zeros(robots)
        self._poses: Floats = np.nan_to_num(self._layout.poses)
        self._in_play: Flags = ~np.isnan(self._layout.poses[:, 0])
        self._heights_m = np.where(self._in_play, 0.0, HIDDEN_M)
        self._counted_s = np.full(arena.box_count, np.nan)  # Since when each box counts.
        self._put_back_counted_s: list[float] = []
        names = np.array([kind.name for kind in arena.each_box])
        self._kinds = {kind.name: names == kind.name for kind in arena.boxes}
        self._ticks = 0
        self._on_their_way: deque[tuple[int, Floats]] = deque()
        for body in np.flatnonzero(self._in_play).tolist():
            self._physics.place(body, self._poses[body])
        self._drop()
        self.scene.move(self._poses, self._heights_m)

    @property
    def time_s(self) -> float:
        return round(self._ticks * STEP_S, 6)

    @property
    def delivery_times_s(self) -> list[float]:
        """When each delivery that still counts was made, in order."""
        counted_s = self._counted_s[~np.isnan(self._counted_s)].tolist()
        return sorted(self._put_back_counted_s + counted_s)

    @property
    def delivered(self) -> int:
        """It falls when a box is pushed off a goal that has no hole."""
        return len(self._put_back_counted_s) + int(np.isfinite(self._counted_s).sum())

    @property
    def on_goal(self) -> Flags:
        """Which boxes lie on a goal that accepts them."""
        on_goal = np.zeros(self.arena.box_count, bool)
        for name, of_kind in self._kinds.items():
            on_goal[of_kind] = self.arena.delivers(name, self.box_poses[of_kind, :2])
        on_goal[~self.on_floor] = False
        return on_goal

    @property
    def robot_poses(self) -> Floats:
        """Robots x (x, y, yaw)."""
        return self._poses[: self.robots]

    @property
    def box_poses(self) -> Floats:
        return self._poses[self.robots :]

    @property
    def lost(self) -> Flags:
        """Which robots have fallen into a hole."""
        return ~self._in_play[: self.robots]

    @property
    def on_floor(self) -> Flags:
        """Which boxes can still be pushed, delivered or not."""
        return self._in_play[self.robots :]

    def frame(self, robot: int, width: int = 0, height: int = 0) -> RawImage:
        """The camera's whole field of view, squashed to this size, or else to `frame_size`."""
        return RawImage.from_rgb(self.pixels(robot, width, height))

    def pixels(self, robot: int, width: int = 0, height: int = 0) -> Pixels:
        """The same as an RGB array."""
        return self._camera(self, robot, width or self.frame_size[0], height or self.frame_size[1])

    def seen(self, robot: int) -> Floats:
        """The area that each of the scene's things takes in the robot's frame, in pixels."""
        areas = _native.measure(self.scene.cuboids, self.pinhole(robot), WIDTH, HEIGHT)
        return np.asarray(np.bincount(self.scene.owners, areas), float)

    def draw_new_rooms(self) -> None:
        """Under varied conditions, shows each robot the same arena in a lab of its own."""
        self.cameras = [
            Camera(Room(self.scene, self.arena, self._dice), self.description.camera, self._dice)
            for _ in self.cameras
        ]

    def pinhole(self, robot: int) -> Pinhole:
        if self.cameras:
            return self.cameras[robot].pinhole(self._poses[robot])
        mount = self.description.camera
        tilt = math.radians(mount.tilt_deg + self.variation.tilt_offsets_deg[robot])
        return onboard(mount, self._poses[robot], tilt)

    def top_view(self, size: int = 720) -> Pixels:
        """A square RGB picture of the whole arena."""
        return self._top_view.draw(self._poses, self._heights_m, size)

    @functools.cached_property
    def _top_view(self) -> TopView:
        return TopView(self.arena, self.robots, self.description)

    def step(self, commands: Sequence[Command], seconds: float = CONTROL_STEP_S) -> None:
        """Sends one command to each robot, and advances by at most a control step."""
        ticks = round(seconds / STEP_S)
        if len(commands) != self.robots:
            raise ValueError(f"{len(commands)} commands for {self.robots} robots")
        if not (0 < seconds <= CONTROL_STEP_S and math.isclose(ticks * STEP_S, seconds)):
            raise ValueError(f"a step is a multiple of {STEP_S} s, up to {CONTROL_STEP_S} s")
        due = self._ticks + round(self.variation.delay_s / STEP_S)
        self._on_their_way.append((due, self._as_driven(commands)))
        for _ in range(ticks):
            if self._on_their_way and self._on_their_way[0][0] <= self._ticks:
                self._physics.drive(self._on_their_way.popleft()[1])
            self._physics.step()
            self._ticks += 1

        before = self.robot_poses.copy()
        np.copyto(self._poses, self._physics.poses, where=self._in_play[:, None])
        east_m, north_m, turned = (self.robot_poses - before).T
        self.travel_m, self.turns_rad_s = (
            self.travel_m + np.hypot(east_m, north_m),
            turned / seconds,
        )
        self._score()
        self._drop()
        if self.steady:
            self._put_back()
        self.scene.move(self._poses, self._heights_m)

    def _as_driven(self, commands: Sequence[Command]) -> Floats:
        speeds = np.array([self.description.top_speeds.clamp(command) for command in commands])
        gains = self.variation.wheel_gains + self._rng.normal(0, _WHEEL_NOISE, speeds.shape)
        gains[self.lost] = 0
        return np.asarray((speeds @ self._to_wheels * gains) @ self._from_wheels)

    def _score(self) -> None:
        counted = ~np.isnan(self._counted_s)
        counts = self.task.counts(self.on_goal, counted)
        self._counted_s[counts & ~counted] = self.time_s
        self._counted_s[~counts] = np.nan

    def _drop(self) -> None:
        """A body tips in once its centre is over a hole, and comes to rest beside the tower."""
        for goal in self.arena.goals:
            if goal.hole is None:
                continue
            for body in np.flatnonzero(goal.over_hole(self._poses[:, :2]) & self._in_play).tolist():
                self._physics.remove(body)
                self._in_play[body] = False
                reach_m = np.add(goal.hole.size_m, goal.tower.size_m) / 4
                offset_m = np.clip(self._poses[body, :2] - goal.centre_m, -reach_m, reach_m)
                self._poses[body, :2] = goal.centre_m + offset_m
                # No two at one height, where their tops would flicker.
                self._heights_m[body] = -goal.hole.depth_m + 0.02 * body / len(self._poses)

    def _put_back(self) -> None:
        fallen = ~self.on_floor & (self._heights_m[self.robots :] != HIDDEN_M)
        for box in np.flatnonzero(
            self.task.to_put_back(fallen, self.time_s - self._counted_s)
        ).tolist():
            body = self.robots + box
            self._layout.poses = np.where(self._in_play[:, None], self._poses, np.nan)
            pose = self._layout.free_pose(self._layout.radii_m[body])
            if pose is not None:  # Else the floor is full, and the box waits for the next step.
                self._physics.place(body, pose)
                self._poses[body], self._heights_m[body] = pose, 0.0
                if not np.isnan(self._counted_s[box]):  # Else it fell into another kind's hole.
                    self._put_back_counted_s.append(float(self._counted_s[box]))
                self._in_play[body], self._counted_s[box] = True, np.nan
