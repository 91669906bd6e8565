"""The `main` of every node: it runs until it is told to end, and then stops what it drove."""

import argparse
import sys
import threading
import time
from collections.abc import Callable, Sequence
from concurrent import futures
from pathlib import Path
from typing import Any

from rclpy.executors import SingleThreadedExecutor

from boxpush_core.errors import UserError
from boxpush_ros.node.context import ros
from boxpush_ros.node.process import stop_requested

_SIGNAL_CHECK_S = 0.1
_LAST_WORD_S = 1.0


def run_node(make_node: Callable[[], Any]) -> int:
    return run_nodes(lambda: [make_node()])


def run_nodes(make_nodes: Callable[[], Sequence[Any]]) -> int:
    """The exit code. However it ends, a node's CommandPublisher `commands` sends a last zero."""
    stop = stop_requested()
    try:
        with ros(sys.argv):
            nodes = make_nodes()
            try:
                _spin(nodes, [SingleThreadedExecutor() for _ in nodes], stop)
            finally:
                _close(nodes)
    except (UserError, OSError, argparse.ArgumentTypeError) as error:
        print(f"{Path(sys.argv[0]).name}: {error}", file=sys.stderr)
        return 2
    return 0


def _close(nodes: Sequence[Any]) -> None:
    publishers = [node.commands for node in nodes if hasattr(node, "commands")]
    for publisher in publishers:
        publisher.stop()
    deadline_s = time.monotonic() + _LAST_WORD_S
    for publisher in publishers:
        publisher.wait_until_heard(max(deadline_s - time.monotonic(), 0))
    for node in nodes:
        node.destroy_node()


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
