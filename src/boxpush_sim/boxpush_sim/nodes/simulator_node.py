"""A simulated fleet on ROS topics: each robot's camera and `cmd_vel`, and `/clock`."""

import functools
import sys
from collections.abc import Callable
from typing import Any

import rclpy
from geometry_msgs.msg import Twist, TwistStamped
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions
from rclpy.time import Time
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import CompressedImage, Image

from boxpush_core.arena import DEFAULT_ARENA, load_arena
from boxpush_core.command import STOP
from boxpush_core.dds_ports import avoid_dead_ports
from boxpush_core.errors import UserError
from boxpush_core.images import to_jpeg
from boxpush_core.process import stop_requested
from boxpush_policy.nodes.commands import to_command
from boxpush_policy.nodes.serving import declare, steady_timer
from boxpush_sim import camera
from boxpush_sim.robot import FINGER_M
from boxpush_sim.simulation import CONTROL_STEP_S, Simulation

_LOCKSTEP_LIMIT_S = 1.0
_MAX_SIDE = 1280


class _Robot:
    """One robot's topics. Like a Pi Mouse, it keeps to its last command."""

    def __init__(
        self, node: Any, namespace: str, stamped: bool, heard: Callable[..., None]
    ) -> None:
        self.command, self.answered = STOP, False
        self.raw = node.create_publisher(Image, f"{namespace}/camera/image_raw", 1)
        self.jpeg = node.create_publisher(
            CompressedImage, f"{namespace}/camera/image_raw/compressed", 1
        )
        kind = TwistStamped if stamped else Twist
        self.base = node.create_subscription(
            kind, f"{namespace}/cmd_vel", functools.partial(heard, self), 10
        )

    @property
    def watched(self) -> bool:
        return bool(self.raw.get_subscription_count() or self.jpeg.get_subscription_count())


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
        self.namespaces = [f"robot{number}" for number in range(self.simulation.robots)]
        self._robots = [_Robot(self, name, self._stamped, self._heard) for name in self.namespaces]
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
        return Simulation(
            arena,
            declare(self, "robots", arena.defaults.robots[0], "named robot0, robot1 and so on"),
            seed,
            declare(self, "steady", False, "put delivered boxes back"),
            finger_m=declare(self, "finger_m", FINGER_M, "the length of the pusher's fingers"),
        )

    def _heard(self, robot: _Robot, message: Any) -> None:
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
        for number, robot in enumerate(self._robots):
            robot.answered = False
            if robot.watched:
                self._publish_frame(number, robot)
        self._on_step(self.simulation)

    def _publish_frame(self, number: int, robot: _Robot) -> None:
        width, height = self._size
        pixels = self.simulation.pixels(number, width, height)

        def publish(publisher: Any, message: Any, data: bytes) -> None:
            message.header.stamp = self._stamp
            message.header.frame_id = f"{self.namespaces[number]}/camera"
            message.data.frombytes(data)
            publisher.publish(message)

        if robot.raw.get_subscription_count():
            image = Image(width=width, height=height, encoding="rgb8", step=3 * width)
            publish(robot.raw, image, pixels.tobytes())
        if robot.jpeg.get_subscription_count():
            jpeg = to_jpeg(pixels)
            publish(robot.jpeg, CompressedImage(format=jpeg.format), jpeg.data)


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
