"""What robots say about their health on /diagnostics."""

import time
from typing import Any

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from rclpy.node import Node
from rclpy.qos import QoSProfile, ReliabilityPolicy

STALE_AFTER_S = 5.0
_QUEUE = QoSProfile(depth=200, reliability=ReliabilityPolicy.BEST_EFFORT)  # a whole fleet's


class Vitals:
    """Works through a node that its owner spins."""

    def __init__(self, node: Node) -> None:
        self._heard: dict[str, dict[str, tuple[float, Any]]] = {}
        node.create_subscription(DiagnosticArray, "/diagnostics", self._on_array, _QUEUE)

    def problems(self, robot: str, only_errors: bool = False) -> list[str] | None:
        """The worst first, or None if its gate has not said. `Fleet.state` tells the gate's own."""
        recent = self._recent(robot)
        if recent.pop("gate", None) is None:
            return None
        ranked = sorted(recent.items(), key=lambda item: item[1].level, reverse=True)
        least = DiagnosticStatus.ERROR if only_errors else DiagnosticStatus.WARN
        return [f"{part}: {it.message}" for part, it in ranked if it.level >= least]

    def camera_rate_hz(self, robot: str) -> str | None:
        camera = self._recent(robot).get("camera")
        pairs = camera.values if camera else []
        return next((str(pair.value) for pair in pairs if pair.key == "rate_hz"), None)

    def _recent(self, robot: str) -> dict[str, Any]:
        oldest_s = time.monotonic() - STALE_AFTER_S
        parts = self._heard.get(robot, {}).items()
        return {part: status for part, (heard_s, status) in parts if heard_s >= oldest_s}

    def _on_array(self, array: DiagnosticArray) -> None:
        for status in array.status:
            part = status.name.rpartition(": ")[2]
            self._heard.setdefault(status.hardware_id, {})[part] = (time.monotonic(), status)
