"""Reads camera_ros's controls back, for `check`."""

import functools
from typing import Any

from diagnostic_msgs.msg import DiagnosticArray
from rcl_interfaces.srv import GetParameters
from rclpy.parameter import parameter_value_to_python

from boxpush_policy.health.camera_controls import METADATA_TOPIC, Readings, asked_controls
from boxpush_policy.onboard.robot import DriverNode
from boxpush_ros.node.timers import steady_timer

_ASK_S = 0.5


def read_controls(node: Any, camera: DriverNode | None) -> Readings:
    """The readings fill while `node` spins."""
    readings, names = Readings(), list(asked_controls(camera))
    if not camera or not names:
        return readings
    client = node.create_client(GetParameters, f"{camera.name or 'camera'}/get_parameters")

    def on_metadata(array: Any) -> None:
        for status in array.status:
            readings.metadata |= {pair.key: pair.value for pair in status.values}

    def on_answer(name: str, future: Any) -> None:
        values = future.result().values
        readings.parameters[name] = parameter_value_to_python(values[0]) if values else None

    def ask() -> None:
        # One by one: a request gets no values at all if this camera lacks one of its names.
        for name in names:
            if name not in readings.parameters and client.service_is_ready():
                future = client.call_async(GetParameters.Request(names=[name]))
                future.add_done_callback(functools.partial(on_answer, name))

    node.create_subscription(DiagnosticArray, METADATA_TOPIC, on_metadata, 1)
    steady_timer(node, _ASK_S, ask)
    return readings
