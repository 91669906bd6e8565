"""One live robot's stream, marks and recording status, for a window to show."""

import math
import time
from collections.abc import Callable
from typing import Any

from boxpush_msgs.msg import Operator, RecordingStatus
from rclpy.node import Node
from rclpy.qos import QoSProfile, ReliabilityPolicy
from sensor_msgs.msg import CompressedImage, Image
from std_msgs.msg import Bool

from boxpush_core.camera.mount import MOUNT_TOPIC
from boxpush_policy.nodes.gate_reports import LATCHED
from boxpush_teleop.gate_news import GateNews
from boxpush_teleop.names import under
from boxpush_teleop.nodes.gate_listener import listen_to_gate
from boxpush_teleop.status import SILENT_AFTER_S, LatestStatus, Status

# A late frame is worse than a lost one, and resending would slow the robot's own subscribers.
NEWEST = QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT)


def listen_to_frames(node: Node, topic: str, heard: Callable[[Any], None]) -> Any:
    kind = CompressedImage if topic.endswith("/compressed") else Image
    return node.create_subscription(kind, topic, heard, NEWEST)


def listen_to_mount(node: Node, robot: str, heard: Callable[[bool], None]) -> None:
    """`heard` is told whether the camera is upside down, if the robot says."""
    node.create_subscription(Bool, under(robot, MOUNT_TOPIC), lambda m: heard(m.data), LATCHED)


class RobotFeed:
    """Callbacks only store, so they may run off the GUI thread."""

    def __init__(self, node: Node, robot: str, camera_topic: str) -> None:
        self.topic = under(robot, camera_topic)
        self.status = LatestStatus()
        self.gate = GateNews()
        self.upside_down = False
        self.frame: tuple[float, Any] = (-math.inf, None)  # when it came, and the message
        self._operator: tuple[float, Any] = (-math.inf, None)
        listen_to_gate(node, robot, self.gate)
        listen_to_mount(node, robot, self._on_mount)
        listen_to_frames(node, self.topic, self._on_frame)
        node.create_subscription(Operator, under(robot, "operator"), self._on_operator, NEWEST)
        status_topic = under(robot, "recording_status")
        node.create_subscription(RecordingStatus, status_topic, self._on_status, NEWEST)

    def operator(self, now_s: float) -> Operator | None:
        heard_s, message = self._operator
        return message if now_s - heard_s <= SILENT_AFTER_S else None

    def _on_frame(self, message: Any) -> None:
        self.frame = (time.monotonic(), message)

    def _on_mount(self, upside_down: bool) -> None:
        self.upside_down = upside_down

    def _on_operator(self, message: Operator) -> None:
        self._operator = (time.monotonic(), message)

    def _on_status(self, message: RecordingStatus) -> None:
        self.status.heard(Status.from_message(message), time.monotonic())
