"""Reads camera_ros's controls back, for `check` and for the policy node."""

import functools
from typing import Any

from diagnostic_msgs.msg import DiagnosticArray
from rcl_interfaces.srv import GetParameters
from rclpy.parameter import parameter_value_to_python

from boxpush_policy.health.board import Level
from boxpush_policy.health.camera_controls import (
    METADATA_TOPIC,
    Readings,
    asked_controls,
    control_findings,
)
from boxpush_policy.onboard.robot import DriverNode
from boxpush_ros.node.timers import steady_timer

_ASK_S = 0.5
_UNREAD = "the camera's controls are not read back yet: if this lasts, see camera_ros's log."


class ControlReader:
    """`readings` and `problem` follow the camera while `node` spins.

    `until_right` ends that once all controls are in force: a report with each frame costs CPU.
    """

    def __init__(self, node: Any, camera: DriverNode | None, until_right: bool = False) -> None:
        self.readings, self.problem = Readings(), ""
        self._node, self._camera, self._until_right = node, camera, until_right
        self._names = list(asked_controls(camera))
        if not camera or not self._names:
            return
        self.problem = _UNREAD
        service = f"{camera.name or 'camera'}/get_parameters"
        self._client = node.create_client(GetParameters, service)
        self._calls: list[Any] = []
        self._reports = node.create_subscription(DiagnosticArray, METADATA_TOPIC, self._heard, 1)
        self._timer = steady_timer(node, _ASK_S, self._judge_and_ask)

    @property
    def has_read_all(self) -> bool:
        return len(self.readings.parameters) == len(self._names)

    def _judge_and_ask(self) -> None:
        if self.has_read_all:
            (finding,) = control_findings(self._camera, self.readings)
            self.problem = "" if finding.level is Level.OK else f"the camera's {finding.text}"
        if self._until_right and not self.problem:
            self._node.destroy_timer(self._timer)
            self._node.destroy_subscription(self._reports)
            self._node.destroy_client(self._client)
        elif self._client.service_is_ready():
            while self._calls:
                self._client.remove_pending_request(self._calls.pop())
            # One by one: a request gets no values at all if this camera lacks one of its names.
            # A service queues only ten requests, so the rest may need another round.
            unread = [name for name in self._names if name not in self.readings.parameters]
            for name in unread or self._names:
                self._calls.append(self._client.call_async(GetParameters.Request(names=[name])))
                self._calls[-1].add_done_callback(functools.partial(self._answered, name))

    def _heard(self, array: Any) -> None:
        for status in array.status:
            self.readings.metadata |= {pair.key: pair.value for pair in status.values}

    def _answered(self, name: str, future: Any) -> None:
        values = future.result().values
        self.readings.parameters[name] = parameter_value_to_python(values[0]) if values else None
