"""The one place that starts and ends rclpy."""

import contextlib
from collections.abc import Iterator, Sequence

import rclpy
from rclpy.signals import SignalHandlerOptions

from boxpush_ros.node.dds_ports import avoid_dead_ports


@contextlib.contextmanager
def ros(arguments: Sequence[str] = ()) -> Iterator[None]:
    """rclpy without its signal handlers, which would shut it before a last message is sent."""
    avoid_dead_ports()
    rclpy.init(args=list(arguments), signal_handler_options=SignalHandlerOptions.NO)
    try:
        yield
    finally:
        rclpy.shutdown()
