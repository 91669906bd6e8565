"""What the pad's node and the keyboard's share: a Station's topics."""

import time
from functools import partial
from typing import Any

from boxpush_msgs.msg import Operator, RecordingStatus, Verdict
from rclpy.duration import Duration
from rclpy.node import Node
from rclpy.qos import qos_profile_sensor_data
from std_srvs.srv import Trigger

from boxpush_core.labels.marks import OperatorState
from boxpush_ros.node.timers import steady_timer
from boxpush_ros.robot.listeners import listen_to_gate
from boxpush_ros.robot.topics import OPERATOR_TOPIC, RECORDING_TOPIC
from boxpush_teleop.devices.intent import Press
from boxpush_teleop.operating.station import SEND_PERIOD_S, Station
from boxpush_teleop.recording.status import Status


def to_message(state: OperatorState) -> Operator:
    verdicts = [Verdict(**verdict._asdict()) for verdict in state.verdicts]
    return Operator(**state._asdict() | {"verdicts": verdicts})


class OperatorLink:
    def __init__(self, node: Node, station: Station) -> None:
        self._station = station
        # Depth 1: after a Wi-Fi stall only the newest command may reach the robot.
        self._publisher = node.create_publisher(Operator, OPERATOR_TOPIC, 1)
        node.create_subscription(
            RecordingStatus, RECORDING_TOPIC, self._on_status, qos_profile_sensor_data
        )
        listen_to_gate(node, node.get_namespace(), station.gate)
        steady_timer(node, SEND_PERIOD_S, self._tick)
        # Windows press through these, since a second sender would have marks of its own.
        for press in Press:
            node.create_service(Trigger, press.service, partial(self._on_press, press))

    def send_news(self) -> None:
        now_s = time.monotonic()
        if self._station.has_news(now_s):
            self._send(self._station.message(now_s))

    def close(self) -> None:
        self._send(self._station.farewell(time.monotonic()))
        self._publisher.wait_for_all_acked(Duration(seconds=1))

    def _tick(self) -> None:
        now_s = time.monotonic()
        self._send(self._station.message(now_s))
        self._station.watch(now_s)

    def _send(self, state: OperatorState | None) -> None:
        if state is not None:
            self._publisher.publish(to_message(state))

    def _on_press(self, press: Press, _: Any, response: Any) -> Any:
        response.success, response.message = self._station.press_from_afar(press, time.monotonic())
        self.send_news()
        return response

    def _on_status(self, message: RecordingStatus) -> None:
        self._station.status.heard(Status.from_message(message), time.monotonic())
