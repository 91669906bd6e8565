"""What the gate tells others: its state, its log and the robot's diagnostics."""

import math
import time
from typing import Any

import rclpy
from boxpush_msgs.msg import GateDetail, GateState

from boxpush_policy.driving.gate import Cause, Decision, Gate
from boxpush_policy.health.board import Finding
from boxpush_policy.nodes.diagnostics import Diagnostics
from boxpush_ros.robot.qos import LATCHED
from boxpush_ros.robot.topics import DETAIL_TOPIC, STATE_TOPIC

_STATE_PERIOD_S = 0.2
# The `boxpush fleet` action that ends each kind of stop.
_ENDED_BY = {
    Cause.EMERGENCY_STOP: "release",
    Cause.STOPPED: "start",
    Cause.LEASE_LAPSED: "start",
    Cause.TIME_UP: "start",
}


class GateReports:
    def __init__(self, node: Any) -> None:
        self._node = node
        self._states = node.create_publisher(GateState, STATE_TOPIC, 10)
        self._details = node.create_publisher(GateDetail, DETAIL_TOPIC, LATCHED)
        self._diagnostics = Diagnostics(node)
        self.state, self._state_s = GateState(), -math.inf
        self._detailed: tuple[Cause, str] | None = None

    def tell(self, gate: Gate, decision: Decision, reason: str) -> None:
        now_s = time.monotonic()
        if (decision.cause, gate.holder) != self._detailed:
            self._detailed = decision.cause, gate.holder
            detail = GateDetail(cause=int(decision.cause), holder=gate.holder)
            detail.rmw = rclpy.get_rmw_implementation_identifier()
            detail.max_linear, detail.max_angular = gate.limits
            self._details.publish(detail)
        if reason != self.state.reason:
            action = _ENDED_BY.get(decision.cause)
            fix = f": run 'boxpush fleet {action} {self._node.get_namespace()}'" if action else ""
            self._node.get_logger().info(reason + fix)
        changed = (reason, gate.started) != (self.state.reason, self.state.started)
        if changed or now_s - self._state_s >= _STATE_PERIOD_S:
            self._state_s = now_s
            self.state = GateState(
                driver=int(decision.driver),
                reason=reason,
                started=gate.started,
                emergency_stopped=gate.emergency_stopped,
                linear=decision.command.linear,
                angular=decision.command.angular,
            )
            self._states.publish(self.state)

    def diagnose(self, findings: list[Finding]) -> None:
        self._diagnostics.publish(findings)
