"""Keeps a GateNews up to date."""

import time

from boxpush_msgs.msg import GateDetail, GateState
from rclpy.node import Node
from rclpy.qos import qos_profile_sensor_data

from boxpush_core.command import Limits
from boxpush_policy.nodes.gate_reports import DETAIL_TOPIC, LATCHED
from boxpush_teleop.gate_news import GateNews
from boxpush_teleop.names import under


def listen_to_gate(node: Node, robot: str, news: GateNews) -> None:
    def on_state(state: GateState) -> None:
        news.heard(state.emergency_stopped, time.monotonic())

    def on_detail(detail: GateDetail) -> None:
        news.limits = Limits(detail.max_linear, detail.max_angular)

    node.create_subscription(GateDetail, under(robot, DETAIL_TOPIC), on_detail, LATCHED)
    node.create_subscription(
        GateState, under(robot, "gate/state"), on_state, qos_profile_sensor_data
    )
