"""Watches a robot for a moment. It publishes nothing, so it cannot move anything."""

import time
from collections.abc import Callable
from typing import Any

from boxpush_msgs.msg import GateState, PolicyStatus
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node

from boxpush_core.camera.sight import Sight
from boxpush_core.command import STOP
from boxpush_policy.driving.pilot import refuse_repeat
from boxpush_policy.frames import to_input
from boxpush_policy.health.readiness import Seen
from boxpush_policy.nodes.control_reader import ControlReader
from boxpush_policy.onboard.robot import Robot
from boxpush_ros.node.context import ros
from boxpush_ros.node.timers import steady_timer
from boxpush_ros.robot.camera import TYPES, Camera
from boxpush_ros.robot.commands import base_problem, rival_problem
from boxpush_ros.robot.topics import COMMAND_TOPIC, INPUT_TOPIC, POLICY_TOPIC, STATE_TOPIC
from boxpush_ros.robot.wire import Frame

_MEASURE_S = 1.5
_SEARCH_S = 0.2


class _Probe(Node):
    def __init__(self, camera_topic: str, **options: Any) -> None:
        super().__init__("check", start_parameter_services=False, **options)
        self.seen = Seen()
        self._gate_on_base = ""
        self._sight = Sight()
        self._camera = Camera(self, camera_topic, self._on_frame, self._note("camera_problem"))
        self.create_subscription(GateState, STATE_TOPIC, self._note("gate"), 1)
        self.create_subscription(PolicyStatus, POLICY_TOPIC, self._note("policy"), 1)
        self.create_subscription(DiagnosticArray, "/diagnostics", self._on_diagnostics, 100)
        steady_timer(self, _SEARCH_S, self._camera.search)

    def _note(self, name: str) -> Callable[[Any], None]:
        return lambda value: setattr(self.seen, name, value)

    def _on_frame(self, frame: Frame) -> None:
        refuse_repeat(frame, self.seen.frame.stamp_ns if self.seen.frame else 0)
        self.seen.arrivals_s.append(now_s := time.monotonic())
        self.seen.camera_problem = self._sight.look(to_input(frame.image), now_s, STOP)
        self.seen.frame, self.seen.is_repeating = frame, self._sight.is_repeating

    def _on_diagnostics(self, array: Any) -> None:
        # Only the gate knows whether the driver is active and the motors are on.
        for status in array.status:
            if status.hardware_id == self.get_namespace() and status.name.endswith(": base"):
                self._gate_on_base = (
                    status.message if status.level == DiagnosticStatus.ERROR else ""
                )

    def read_graph(self, stamped: bool) -> None:
        seen = self.seen
        commanders = self.get_publishers_info_by_topic(self.resolve_topic_name(COMMAND_TOPIC))
        seen.commanders = [commander.node_name for commander in commanders]
        for commander in commanders:
            if commander.node_name == "gate":
                stamped = commander.topic_type.endswith("Stamped")
        seen.base_problem = base_problem(self, stamped) or self._gate_on_base
        seen.rival_problem = rival_problem(self)
        seen.camera_topic = self._camera.topic
        seen.other_cameras = [
            name
            for name, types in self.get_topic_names_and_types()
            if types[0] in TYPES and name != seen.camera_topic and self.count_publishers(name)
            if not name.endswith(INPUT_TOPIC)
        ]


def observe(namespace: str, camera_topic: str, robot: Robot, wait_s: float) -> Seen:
    """Waits up to `wait_s` for the camera and the gate to be heard, then measures."""
    with ros():
        probe = _Probe(camera_topic, namespace=namespace)
        seen, controls = probe.seen, ControlReader(probe, robot.camera)
        seen.controls = controls.readings
        executor = SingleThreadedExecutor()
        executor.add_node(probe)

        def spin(duration_s: float, done: Callable[[], Any]) -> None:
            deadline_s = time.monotonic() + duration_s
            while time.monotonic() < deadline_s and not done():
                executor.spin_once(_SEARCH_S)

        spin(wait_s, lambda: seen.frame and seen.gate and controls.has_read_all)
        spin(_MEASURE_S, lambda: False)
        probe.read_graph(robot.stamped)
        probe.destroy_node()
        return seen
