"""What a policy node tells people who watch from afar, so that they need no camera stream."""

import time
from typing import Any

from sensor_msgs.msg import Image

from boxpush_core.images import Pixels
from boxpush_policy.health.board import Finding, Level
from boxpush_policy.nodes.diagnostics import Diagnostics
from boxpush_ros.node.timers import steady_timer
from boxpush_ros.robot.topics import INPUT_TOPIC

_RATE_PERIOD_S = 2.0


class Telemetry:
    def __init__(self, node: Any) -> None:
        self._frames, self._since_s = 0, time.monotonic()
        self._inputs = node.create_publisher(Image, INPUT_TOPIC, 1)
        self._diagnostics = Diagnostics(node)
        steady_timer(node, _RATE_PERIOD_S, self._tell_rate)

    def count_frame(self) -> None:
        self._frames += 1

    def show_input(self, pixels: Pixels) -> None:
        """Costs nothing while nobody looks."""
        if self._inputs.get_subscription_count():
            height, width, _ = pixels.shape
            message = Image(width=width, height=height, encoding="rgb8", step=3 * width)
            message.data.frombytes(pixels.tobytes())
            self._inputs.publish(message)

    def _tell_rate(self) -> None:
        now_s = time.monotonic()
        rate_hz = self._frames / (now_s - self._since_s)
        self._frames, self._since_s = 0, now_s
        finding = Finding("camera", Level.OK if rate_hz else Level.WARN, f"{rate_hz:.1f} frames/s")
        self._diagnostics.publish([finding], rate_hz=f"{rate_hz:.1f}")
