"""What all our nodes share: parameters, steady timers, and a main loop that ends in a stop."""

import sys
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent import futures
from typing import Any

import rclpy
from rcl_interfaces.msg import ParameterDescriptor
from rclpy.clock import Clock, ClockType
from rclpy.executors import SingleThreadedExecutor
from rclpy.signals import SignalHandlerOptions

from boxpush_core.dds_ports import avoid_dead_ports
from boxpush_core.errors import UserError
from boxpush_core.process import stop_requested
from boxpush_policy.timing import Freshness

_SIGNAL_CHECK_S = 0.1
_LAST_WORD_S = 1.0


def declare(node: Any, name: str, default: Any, description: str, read_only: bool = True) -> Any:
    """A parameter of the default's type. Unlike ROS, it takes 1 for 1.0."""
    kind = type(default)
    descriptor = ParameterDescriptor(
        description=description, read_only=read_only, dynamic_typing=True
    )
    value = node.declare_parameter(name, default, descriptor).value
    if type(value) is not kind and (type(value), kind) != (int, float):
        raise UserError(f"the parameter '{name}' must be a {kind.__name__}, not {value!r}.")
    return kind(value)


def steady_timer(node: Any, period_s: float, callback: Callable[[], None]) -> Any:
    """A timer that neither a missing /clock nor a step of the wall clock can stall."""
    return node.create_timer(period_s, callback, clock=Clock(clock_type=ClockType.STEADY_TIME))


def is_fresh(freshness: Freshness, message_info: Mapping[str, Any]) -> bool:
    return freshness.is_fresh(message_info["source_timestamp"] / 1e9, time.monotonic(), time.time())


def serve(name: str, make_nodes: Callable[[], Sequence[Any]]) -> int:
    """Spins nodes whose `commands` is a CommandPublisher. However it ends, each sends zero."""
    stop = stop_requested()
    avoid_dead_ports()
    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    try:
        nodes = make_nodes()
    except (UserError, OSError) as error:
        print(f"{name}: {error}", file=sys.stderr)
        rclpy.shutdown()
        return 2
    try:
        _spin(nodes, [SingleThreadedExecutor() for _ in nodes], stop)
    finally:
        for node in nodes:
            node.commands.stop()
        deadline_s = time.monotonic() + _LAST_WORD_S
        for node in nodes:
            node.commands.wait_until_heard(max(deadline_s - time.monotonic(), 0))
        for node in nodes:
            node.destroy_node()
        rclpy.shutdown()
    return 0


def _spin(nodes: Sequence[Any], executors: Sequence[Any], stop: threading.Event) -> None:
    """An executor for each node: one for all would go over every node at each wake-up."""

    def spin(node: Any, executor: Any) -> None:
        executor.add_node(node)
        while not stop.is_set():
            executor.spin_once()

    with futures.ThreadPoolExecutor(len(nodes)) as pool:
        spins = [pool.submit(spin, *pair) for pair in zip(nodes, executors, strict=True)]
        while not stop.is_set():
            if futures.wait(spins, _SIGNAL_CHECK_S, futures.FIRST_COMPLETED).done:
                break
        stop.set()
        for executor in executors:
            executor.wake()
    for ended in spins:
        ended.result()
