"""A node's parameters are the fields of one Settings class, which also checks them."""

from collections.abc import Container
from typing import Any

from rcl_interfaces.msg import ParameterDescriptor

from boxpush_core.files.settings import Settings, parse_settings


def read_parameters[AnySettings: Settings](
    node: Any, kind: type[AnySettings], changeable: Container[str] = ()
) -> AnySettings:
    """Declares each field. One whose default is None stays unset until a user gives it."""
    values = {}
    for name, field in kind.model_fields.items():
        key = field.alias or name
        descriptor = ParameterDescriptor(
            description=field.description or "",
            read_only=key not in changeable,
            dynamic_typing=True,  # Or ROS would refuse a speed written 1 for 1.0.
        )
        values[key] = node.declare_parameter(key, field.default, descriptor).value
    return parse_settings(kind, values, "parameter")
