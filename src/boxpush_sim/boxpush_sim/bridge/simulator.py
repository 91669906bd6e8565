"""A simulated fleet on ROS topics: each robot's camera and `cmd_vel`, and `/clock`."""

import importlib.util
from collections.abc import Callable
from typing import Any

from pydantic import Field
from rclpy.node import Node
from rclpy.time import Time
from rosgraph_msgs.msg import Clock

from boxpush_core.arena import DEFAULT_ARENA, load_arena
from boxpush_core.description import load_description
from boxpush_ros.node.parameters import read_parameters
from boxpush_ros.node.timers import steady_timer
from boxpush_ros.robot.base_parameters import BaseParameters
from boxpush_ros.robot.commands import to_command
from boxpush_sim.bridge.robot_topics import RobotTopics
from boxpush_sim.simulation import CONTROL_STEP_S, Simulation
from boxpush_sim.world import camera
from boxpush_sim.world.conditions import named

_LOCKSTEP_LIMIT_S = 1.0
_MAX_SIDE = 1280


class SimulatorParameters(BaseParameters):
    task: str = Field(DEFAULT_ARENA, description="a shipped arena or a YAML file")
    robots: int | None = Field(None, description="how many, if not the arena's usual number")
    seed: int = Field(0, ge=0, description="decides the layout, the light and the noise")
    steady: bool = Field(False, description="put delivered boxes back")
    conditions: str = Field("usual", description="or varied: a lab drawn by the seed")
    description: str = Field("pimouse", description="the robot's shape and camera, or a YAML file")
    finger_m: float | None = Field(None, description="of the pusher, if not the description's")
    width: int = Field(camera.WIDTH, ge=1, le=_MAX_SIDE, description="of each camera's frames")
    height: int = Field(camera.HEIGHT, ge=1, le=_MAX_SIDE, description="of each camera's frames")
    lockstep: bool = Field(False, description="step as soon as all robots answer")
    wait: bool = Field(False, description="start only when all robots are connected")

    def simulation(self) -> Simulation:
        arena = load_arena(self.task)
        robots = arena.defaults.robots[0] if self.robots is None else self.robots
        robot, lab = load_description(self.description, self.finger_m), named(self.conditions)
        return Simulation(arena, robots, self.seed, self.steady, conditions=lab, description=robot)


class SimulatorNode(Node):
    """`simulation` replaces the parameters that describe one. `on_step` follows each step."""

    def __init__(
        self,
        simulation: Simulation | None = None,
        on_step: Callable[[Simulation], object] = lambda _: None,
        **options: Any,
    ) -> None:
        super().__init__("simulator", **options)
        parameters = read_parameters(self, SimulatorParameters)
        self.simulation = simulation or parameters.simulation()
        self._on_step = on_step
        self._size, self._stamped = (parameters.width, parameters.height), parameters.stamped
        self._lockstep, self._waiting = parameters.lockstep, parameters.wait
        self._robots = [
            RobotTopics(self, self.simulation, number, self._stamped, self._heard)
            for number in range(self.simulation.robots)
        ]
        self.namespaces = [robot.name for robot in self._robots]
        self._tf: Any = None
        if importlib.util.find_spec("tf2_msgs"):  # Every ROS install has it, but no wheel does.
            from tf2_msgs.msg import TFMessage

            self._tf = self.create_publisher(TFMessage, "/tf", 1)
        self.frames_answered = 0  # Over all robots; each has one frame a step.
        self._stamp = Time().to_msg()
        self._clock_publisher = self.create_publisher(Clock, "/clock", 1)
        period_s = _LOCKSTEP_LIMIT_S if self._lockstep else CONTROL_STEP_S
        self._timer = steady_timer(self, period_s, self._advance)

    @property
    def unconnected(self) -> list[str]:
        """The robots whose camera nobody watches, or to whose base nobody publishes."""
        return [
            name
            for name, robot in zip(self.namespaces, self._robots, strict=True)
            if not (robot.watched and robot.base.get_publisher_count())
        ]

    def _heard(self, robot: RobotTopics, message: Any) -> None:
        if self._lockstep and robot.answered:
            return  # Such as the zero that a policy sends while a slow one holds up the step.
        robot.command = to_command(message)
        outdated = self._lockstep and self._stamped and message.header.stamp != self._stamp
        if robot.answered or outdated or self._waiting:
            return
        robot.answered = True
        self.frames_answered += 1
        if self._lockstep and all(other.answered for other in self._robots):
            self._advance()
            self._timer.reset()

    def _advance(self) -> None:
        self._waiting = self._waiting and bool(self.unconnected)
        if self._waiting:
            return
        self.simulation.step([robot.command for robot in self._robots])
        self._stamp = Time(nanoseconds=round(self.simulation.time_s * 1e9)).to_msg()
        self._clock_publisher.publish(Clock(clock=self._stamp))
        for robot in self._robots:
            robot.answered = False
            robot.publish(self._stamp, *self._size)
        if self._tf and self._tf.get_subscription_count():
            transforms = [each for robot in self._robots for each in robot.transforms(self._stamp)]
            self._tf.publish(self._tf.msg_type(transforms=transforms))
        self._on_step(self.simulation)
