"""How each node here reads its parameters, runs and ends."""

import argparse
import contextlib
import sys
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

import rclpy
from rcl_interfaces.msg import ParameterDescriptor
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions

from boxpush_core.dds_ports import avoid_dead_ports
from boxpush_core.errors import UserError
from boxpush_core.process import stop_requested

if TYPE_CHECKING:
    from boxpush_core.files.settings import AnySettings


def read_parameters(node: Node, kind: "type[AnySettings]") -> "AnySettings":
    """Declares the fields of `kind`. Untyped, so that a speed may be written 1 as well as 1.0."""
    from boxpush_core.files.settings import (
        parse_settings,
    )  # here, or an emergency stop waits for it

    values = {}
    for name, field in kind.model_fields.items():
        key = field.alias or name
        descriptor = ParameterDescriptor(dynamic_typing=True, read_only=True)
        values[key] = node.declare_parameter(key, field.default, descriptor).value
    return parse_settings(kind, values, "parameter")


@contextlib.contextmanager
def ros(arguments: list[str] | None = None) -> Iterator[None]:
    """rclpy without its signal handlers, which would shut it before a last message is sent."""
    avoid_dead_ports()
    rclpy.init(args=arguments, signal_handler_options=SignalHandlerOptions.NO)
    try:
        yield
    finally:
        rclpy.shutdown()


def run_node(make: Callable[[], Node]) -> int:
    stop = stop_requested()
    try:
        with ros():
            node, executor = make(), SingleThreadedExecutor()
            executor.add_node(node)
            try:
                while not stop.is_set():
                    executor.spin_once(timeout_sec=0.1)
            finally:
                node.destroy_node()
    except (UserError, OSError, argparse.ArgumentTypeError) as error:
        print(f"boxpush: {error}", file=sys.stderr)
        return 2
    return 0
