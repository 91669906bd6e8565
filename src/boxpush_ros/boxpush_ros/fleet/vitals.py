"""What robots say about their health. It is also on /diagnostics, where others can drown it."""

import time
from functools import partial
from typing import Any

from boxpush_msgs.msg import GateDetail, GateState
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from rclpy.node import Node
from rclpy.qos import qos_profile_sensor_data

from boxpush_ros.fleet.client import Fleet
from boxpush_ros.names import under
from boxpush_ros.robot.topics import HEALTH_TOPIC

STALE_AFTER_S = 5.0
STUCK = ("stuck?", "stuck")  # The `condition` of a robot that still tries, and of one that stands.


class Vitals:
    """Works through a node that its owner spins. The first call for a robot starts listening."""

    def __init__(self, node: Node) -> None:
        self._node = node
        self._heard: dict[str, dict[str, tuple[float, Any]]] = {}

    def problems(self, robot: str, only_errors: bool = False) -> list[str] | None:
        """The worst first, or None if its gate has not said. `Fleet.state` tells the gate's own."""
        recent = self._recent(robot)
        if recent.pop("gate", None) is None:
            return None
        ranked = sorted(recent.items(), key=lambda item: item[1].level, reverse=True)
        least = DiagnosticStatus.ERROR if only_errors else DiagnosticStatus.WARN
        return [f"{part}: {it.message}" for part, it in ranked if it.level >= least]

    def warns_of(self, robot: str, part: str) -> bool:
        status = self._recent(robot).get(part)
        return bool(status and status.level == DiagnosticStatus.WARN)

    def camera_rate_hz(self, robot: str) -> str | None:
        camera = self._recent(robot).get("camera")
        pairs = camera.values if camera else []
        return next((str(pair.value) for pair in pairs if pair.key == "rate_hz"), None)

    def _recent(self, robot: str) -> dict[str, Any]:
        if robot not in self._heard:
            self._heard[robot] = {}
            topic, heard = under(robot, HEALTH_TOPIC), partial(self._on_array, robot)
            self._node.create_subscription(DiagnosticArray, topic, heard, qos_profile_sensor_data)
        oldest_s = time.monotonic() - STALE_AFTER_S
        parts = self._heard[robot].items()
        return {part: status for part, (heard_s, status) in parts if heard_s >= oldest_s}

    def _on_array(self, robot: str, array: DiagnosticArray) -> None:
        for status in array.status:
            self._heard[robot][status.name.rpartition(": ")[2]] = (time.monotonic(), status)


def condition(robot: str, fleet: Fleet, vitals: Vitals) -> str:
    """What the robot is doing, in a word or two."""
    state, detail = fleet.state(robot), fleet.detail(robot)
    if state is None:
        return "silent"
    if state.emergency_stopped:
        return "emergency stop"
    if state.driver == GateState.OPERATOR:
        return "operator"
    if state.driver == GateState.POLICY:
        return "stuck?" if vitals.warns_of(robot, "motion") else "driving"
    if detail and detail.cause == GateDetail.STUCK:
        return "stuck"
    return "waiting" if state.started else "stopped"


def cannot_drive(robot: str, fleet: Fleet, vitals: Vitals) -> bool:
    """It is started, and its policy will not drive, as when it is blind."""
    return condition(robot, fleet, vitals) == "waiting" and vitals.warns_of(robot, "policy")
