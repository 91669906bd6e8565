"""Timers for what must go on whatever the clocks say."""

from collections.abc import Callable
from typing import Any

from rclpy.clock import Clock, ClockType


def steady_timer(node: Any, period_s: float, callback: Callable[[], None]) -> Any:
    """A timer that neither a missing /clock nor a step of the wall clock can stall."""
    return node.create_timer(period_s, callback, clock=Clock(clock_type=ClockType.STEADY_TIME))
