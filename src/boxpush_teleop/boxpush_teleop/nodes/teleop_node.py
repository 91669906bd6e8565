"""Turns `joy` into `operator`, and tells the person how the recording is going."""

import time
from typing import Any

from rclpy.node import Node
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import Joy, JoyFeedback

from boxpush_core.errors import UserError
from boxpush_ros.node.parameters import read_parameters
from boxpush_ros.node.running import run_node
from boxpush_ros.node.timers import steady_timer
from boxpush_teleop.devices.pad import Pad, load_layout
from boxpush_teleop.nodes.operator_link import OperatorLink
from boxpush_teleop.nodes.parameters import PadParameters
from boxpush_teleop.operating.station import SEND_PERIOD_S, Station

SUMMARY_PERIOD_S = 5.0


class TeleopNode(Node):
    def __init__(self, **options: Any) -> None:
        super().__init__("teleop", **options)
        parameters = read_parameters(self, PadParameters)
        self._pad = Pad(load_layout(parameters.pad), parameters.limits)
        self._station = Station(self._pad, parameters.limits, parameters.episodes(), self._say)
        self._link = OperatorLink(self, self._station)
        self._pad_was_live = False
        self._summary = ""
        self._feedback = self.create_publisher(JoyFeedback, "joy/set_feedback", 10)
        self._joy = self.create_subscription(Joy, "joy", self._on_joy, qos_profile_sensor_data)
        steady_timer(self, SEND_PERIOD_S, self._tick)
        steady_timer(self, SUMMARY_PERIOD_S, self._summarise)

    def destroy_node(self) -> None:
        self._link.close()
        super().destroy_node()

    def _on_joy(self, joy: Joy, info: dict[str, Any]) -> None:
        now_s = time.monotonic()
        try:
            presses = self._pad.report(joy.axes, joy.buttons, now_s, info["source_timestamp"] / 1e9)
        except UserError as error:
            self.get_logger().error(str(error), throttle_duration_sec=SUMMARY_PERIOD_S)
            return
        for press in presses:
            self._station.press(press, now_s)
        self._link.send_news()

    def _tick(self) -> None:
        now_s = time.monotonic()
        intensity = self._station.rumble.due(now_s)
        if intensity is not None:
            self._feedback.publish(JoyFeedback(type=JoyFeedback.TYPE_RUMBLE, intensity=intensity))
        live = self._pad.is_live(now_s)
        if live != self._pad_was_live:
            self._say("the pad is connected" if live else "the pad went silent", not live)
            if live and self._pad.awaits_dead_man:
                self._say("the robot waits: press and release the dead-man to hand it back", True)
        self._pad_was_live = live

    def _summarise(self) -> None:
        summary = self._station.summary(time.monotonic())
        if not self._pad_was_live:
            summary = f"no pad on {self._joy.topic_name}: plug it in | {summary}"
        if summary != self._summary:
            self._say(summary, False)
        self._summary = summary

    def _say(self, text: str, is_warning: bool) -> None:
        if is_warning:
            self.get_logger().warning(text)
        else:
            self.get_logger().info(text)


def main() -> int:
    return run_node(TeleopNode)
