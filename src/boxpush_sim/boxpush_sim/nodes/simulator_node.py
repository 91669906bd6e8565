"""A simulated fleet on ROS topics: each robot's camera and `cmd_vel`, and `/clock`."""

import importlib.util
import sys
from collections.abc import Callable
from typing import Any

import rclpy
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions
from rclpy.time import Time
from rosgraph_msgs.msg import Clock

from boxpush_core.arena import DEFAULT_ARENA, load_arena
from boxpush_core.dds_ports import avoid_dead_ports
from boxpush_core.description import pimouse
from boxpush_core.errors import UserError
from boxpush_core.process import stop_requested
from boxpush_policy.nodes.commands import to_command
from boxpush_policy.nodes.serving import declare, steady_timer
from boxpush_sim.nodes.robot_topics import RobotTopics
from boxpush_sim.simulation import CONTROL_STEP_S, Simulation
from boxpush_sim.world import camera

_LOCKSTEP_LIMIT_S = 1.0
_MAX_SIDE = 1280


class SimulatorNode(Node):
    """`simulation` replaces the parameters that describe one. `on_step` follows each step."""

    def __init__(
        self,
        simulation: Simulation | None = None,
        on_step: Callable[[Simulation], object] = lambda _: None,
        **options: Any,
    ) -> None:
        super().__init__("simulator", **options)
        self.simulation = simulation or self._described()
        self._on_step = on_step
        self._size = (
            declare(self, "width", camera.WIDTH, "of each camera's frames"),
            declare(self, "height", camera.HEIGHT, "of each camera's frames"),
        )
        if not all(1 <= side <= _MAX_SIDE for side in self._size):
            raise UserError(f"the parameters 'width' and 'height' must be from 1 to {_MAX_SIDE}.")
        self._stamped = declare(self, "stamped", True, "cmd_vel is TwistStamped, or else Twist")
        self._lockstep = declare(self, "lockstep", False, "step as soon as all robots answer")
        self._waiting = declare(self, "wait", False, "start only when all robots are connected")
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

    def _described(self) -> Simulation:
        seed = declare(self, "seed", 0, "decides the layout, the light and the noise")
        if seed < 0:
            raise UserError("the parameter 'seed' must be 0 or more.")
        arena = load_arena(declare(self, "task", DEFAULT_ARENA, "a shipped arena or a YAML file"))
        finger_m = declare(self, "finger_m", pimouse().pusher.finger_m, "of the pusher")
        return Simulation(
            arena,
            declare(self, "robots", arena.defaults.robots[0], "named robot0, robot1 and so on"),
            seed,
            declare(self, "steady", False, "put delivered boxes back"),
            description=pimouse(finger_m),
        )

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


def main() -> int:
    stop = stop_requested()
    avoid_dead_ports()
    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    try:
        node = SimulatorNode()
        node.get_logger().info(f"simulating robot0 to {node.namespaces[-1]}")
        executor = rclpy.get_global_executor()
        executor.add_node(node)
        while not stop.is_set():
            executor.spin_once()
        simulation = node.simulation
        node.get_logger().info(f"boxes delivered in {simulation.time_s} s: {simulation.delivered}")
    except (UserError, OSError) as error:
        print(f"simulator_node: {error}", file=sys.stderr)
        return 2
    finally:
        rclpy.shutdown()
    return 0
