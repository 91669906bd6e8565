"""One robot's view as its network gets it, and what the network makes of it."""

import math
import time
from typing import Any

from boxpush_msgs.msg import PolicyStatus
from geometry_msgs.msg import Twist, TwistStamped
from PyQt5.QtCore import QSize
from PyQt5.QtWidgets import QHBoxLayout, QVBoxLayout
from rclpy.qos import qos_profile_sensor_data

from boxpush_core.command import Limits
from boxpush_ros.fleet.client import STALE_AFTER_S, Fleet
from boxpush_ros.names import under
from boxpush_ros.node.link import Link
from boxpush_ros.robot.commands import to_command
from boxpush_ros.robot.listeners import listen_to_frames
from boxpush_ros.robot.topics import COMMAND_TOPIC, INPUT_TOPIC, POLICY_COMMAND_TOPIC, POLICY_TOPIC
from boxpush_rqt.monitor.fleet_rows import model_name
from boxpush_rqt.monitor.page import SEARCH_S, Every, RobotPage
from boxpush_rqt.widgets.frame_view import FrameView
from boxpush_rqt.widgets.recording_panel import text_label
from boxpush_rqt.widgets.strip_chart import StripChart

_REDRAW_S = 0.2
_COMMAND_TOPICS = (POLICY_COMMAND_TOPIC, COMMAND_TOPIC)  # behind a gate, or alone


class PolicyPage(RobotPage):
    def __init__(self) -> None:
        super().__init__("Policy", [POLICY_TOPIC])
        limits = Limits()
        self.view = FrameView(QSize(480, 360), smooth=False)
        self.view.show_notice("No policy node found")
        self.about = text_label()
        self.linear = StripChart("forwards, m/s", -limits.linear, limits.linear)
        self.angular = StripChart("to the left, rad/s", -limits.angular, limits.angular)
        self.experts = StripChart("expert weights", 0, 1)
        self._charts = self.linear, self.angular, self.experts
        self._redraw, self._command_search = Every(_REDRAW_S), Every(SEARCH_S)
        self.bar.addWidget(self.about, 1)
        charts, row = QVBoxLayout(), QHBoxLayout()
        for chart in self._charts:
            charts.addWidget(chart)
        row.addWidget(self.view, 1)
        row.addLayout(charts, 1)
        self.column.addLayout(row, 1)

    def connect_robot(self, link: Link, robot: str) -> None:
        self._node, self._robot, self._fleet = link.node, robot, Fleet(link.node)
        self._frame_s, self._hears_commands = -math.inf, False
        for chart in self._charts:
            chart.samples.clear()
        listen_to_frames(link.node, under(robot, INPUT_TOPIC), self._on_frame)
        self._listen(PolicyStatus, POLICY_TOPIC, self._on_status)

    def refresh(self) -> None:
        if not self._hears_commands and self._command_search.is_due():
            self._find_commands()
        if not self._redraw.is_due():
            return
        status, state = self._fleet.policy(self._robot), self._fleet.state(self._robot)
        facts = [f"model {model_name(status)}"] if status else []
        if status is None or not status.driving:
            self.view.show_notice(status.reason if status else "Its policy node is not heard")
        elif time.monotonic() - self._frame_s > STALE_AFTER_S:
            self.view.show_notice("No pictures arrive")
        else:
            size = self.view.image.size()
            facts += [f"{size.width()}×{size.height()}", f"{1000 * status.latency_s:.1f} ms"]
        self.about.setText("  |  ".join([*facts, *([state.reason] if state else [])]))
        for chart in self._charts:
            chart.update()

    def _find_commands(self) -> None:
        """The policy's own, so that it can be judged on a robot that is stopped."""
        for name in _COMMAND_TOPICS:
            for sender in self._node.get_publishers_info_by_topic(under(self._robot, name)):
                if sender.node_name == "policy":
                    kind = TwistStamped if sender.topic_type.endswith("Stamped") else Twist
                    self._listen(kind, name, self._on_command)
                    self._hears_commands = True
                    return

    def _listen(self, kind: Any, name: str, heard: Any) -> None:
        topic = under(self._robot, name)
        self._node.create_subscription(kind, topic, heard, qos_profile_sensor_data)

    def _on_frame(self, frame: Any) -> None:
        self._frame_s = time.monotonic()
        self.view.show_frame(frame)

    def _on_status(self, status: PolicyStatus) -> None:
        if status.driving:
            self.experts.add(status.expert_weights)

    def _on_command(self, message: Any) -> None:
        command = to_command(message)
        self.linear.add([command.linear])
        self.angular.add([command.angular])
