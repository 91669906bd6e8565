"""The parameter `upside_down`, which a robot may leave unset, and its topic."""

from typing import Any

from rcl_interfaces.msg import ParameterDescriptor
from std_msgs.msg import Bool

from boxpush_core.camera.mount import MOUNT_TOPIC, UpsideDown
from boxpush_core.errors import UserError
from boxpush_policy.nodes.gate_reports import LATCHED


def declare_mount(node: Any) -> UpsideDown:
    descriptor = ParameterDescriptor(
        description="whether the camera is upside down", read_only=True, dynamic_typing=True
    )
    value = node.declare_parameter("upside_down", None, descriptor).value
    if not isinstance(value, bool | None):
        raise UserError(f"the parameter 'upside_down' must be true or false, not {value!r}.")
    return value


def announce_mount(node: Any) -> None:
    """For the recorder and for windows. Nothing is said of a camera that nobody has described."""
    if (upside_down := declare_mount(node)) is not None:
        node.create_publisher(Bool, MOUNT_TOPIC, LATCHED).publish(Bool(data=upside_down))
