"""What a person's station or a window hears of one robot."""

import time
from collections.abc import Callable
from typing import Any, Protocol

from boxpush_msgs.msg import GateDetail, GateState
from rclpy.node import Node
from rclpy.qos import qos_profile_sensor_data
from std_msgs.msg import Bool

from boxpush_core.camera.mount import MOUNT_TOPIC
from boxpush_core.command import Limits
from boxpush_ros.names import under
from boxpush_ros.robot.camera import usual_type
from boxpush_ros.robot.qos import LATCHED, NEWEST
from boxpush_ros.robot.topics import DETAIL_TOPIC, STATE_TOPIC


class GateListener(Protocol):
    limits: Limits | None

    def heard(self, emergency_stopped: bool, now_s: float) -> None: ...


def listen_to_gate(node: Node, robot: str, news: GateListener) -> None:
    def on_state(state: GateState) -> None:
        news.heard(state.emergency_stopped, time.monotonic())

    def on_detail(detail: GateDetail) -> None:
        news.limits = Limits(detail.max_linear, detail.max_angular)

    node.create_subscription(GateDetail, under(robot, DETAIL_TOPIC), on_detail, LATCHED)
    node.create_subscription(
        GateState, under(robot, STATE_TOPIC), on_state, qos_profile_sensor_data
    )


def listen_to_frames(node: Node, topic: str, heard: Callable[[Any], None]) -> Any:
    return node.create_subscription(usual_type(topic), topic, heard, NEWEST)


def listen_to_mount(node: Node, robot: str, heard: Callable[[bool], None]) -> None:
    """`heard` is told whether the camera is upside down, if the robot says."""
    node.create_subscription(Bool, under(robot, MOUNT_TOPIC), lambda m: heard(m.data), LATCHED)
