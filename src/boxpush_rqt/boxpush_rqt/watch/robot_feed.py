"""One live robot's stream, marks and recording status, for a window to show."""

import math
import time
from typing import Any

from boxpush_msgs.msg import Operator, RecordingStatus
from rclpy.node import Node

from boxpush_ros.names import under
from boxpush_ros.robot.listeners import listen_to_frames, listen_to_gate, listen_to_mount
from boxpush_ros.robot.qos import NEWEST
from boxpush_ros.robot.topics import OPERATOR_TOPIC, RECORDING_TOPIC
from boxpush_teleop.operating.gate_news import GateNews
from boxpush_teleop.recording.status import SILENT_AFTER_S, LatestStatus, Status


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
        node.create_subscription(Operator, under(robot, OPERATOR_TOPIC), self._on_operator, NEWEST)
        status_topic = under(robot, RECORDING_TOPIC)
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
