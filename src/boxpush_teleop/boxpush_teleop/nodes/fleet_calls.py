"""The fleet for a program that can wait: each call returns when its work is done."""

import contextlib
import os
import time
from collections.abc import Callable, Iterator, Sequence

import rclpy
from boxpush_msgs.msg import GateState
from rclpy.executors import SingleThreadedExecutor

from boxpush_teleop.nodes.fleet import Answer, Fleet, Order
from boxpush_teleop.nodes.running import ros

# Discovery never says that it is complete, and Fast DDS repeats a lost announcement after 3 s.
QUIET_S = 3.5
QUIET_FOR_STOPS_S = 7.0  # costs nothing: each robot is stopped as soon as it is found
_ROUND_S = 0.02


class FleetCalls:
    def __init__(self, fleet: Fleet, executor: SingleThreadedExecutor, timeout_s: float) -> None:
        self._fleet = fleet
        self._executor = executor
        self._timeout_s = timeout_s

    def find(
        self, meanwhile: Callable[[list[str]], object] = len, quiet_s: float = QUIET_S
    ) -> list[str]:
        """Looks until no new robot has appeared for `quiet_s`, however long that takes in all."""
        found: list[str] = []

        def grew() -> bool:
            new = [robot for robot in self._fleet.robots() if robot not in found]
            found.extend(new)
            meanwhile(found)
            return bool(new)

        while self._wait(grew, quiet_s if found else self._timeout_s):
            pass
        return found

    def states(self, robots: Sequence[str] = ()) -> dict[str, GateState | None]:
        """Of the robots named, or else of all that can be found."""

        def read(names: Sequence[str]) -> dict[str, GateState | None]:
            return {name: self._fleet.state(name) for name in names}

        names = robots or self.find(read)
        self._wait(lambda: all(read(names).values()))
        return read(names)

    def order(
        self,
        service: str,
        robots: Sequence[str] = (),
        on_answer: Callable[[str, Answer], object] = lambda *_: None,
    ) -> dict[str, Answer]:
        """To the robots named, or else to all that can be found."""
        order = Order(self._fleet, service, robots)

        def send(found: Sequence[str] = ()) -> bool:
            order.include(found)
            known = order.answers
            is_done = order.advance()
            for robot, answer in order.answers.items() - known.items():
                on_answer(robot, answer)
            return is_done

        if service == "start":  # robots start together, but each stops as soon as it can
            order.include(robots or self.find())
            self._wait(order.can_reach_all)
        elif not robots:
            self.find(send, QUIET_FOR_STOPS_S)
        self._wait(send)
        return order.finish()

    def _wait(self, done: Callable[[], bool], timeout_s: float | None = None) -> bool:
        end_s = time.monotonic() + (timeout_s or self._timeout_s)
        while True:
            # The clock first: on a busy computer the last look must still come after the end.
            is_last = time.monotonic() >= end_s
            if (result := done()) or is_last:
                return result
            round_end_s = time.monotonic() + _ROUND_S
            while (left_s := round_end_s - time.monotonic()) > 0:
                self._executor.spin_once(timeout_sec=left_s)


@contextlib.contextmanager
def connect(timeout_s: float) -> Iterator[FleetCalls]:
    with ros([]):
        node = rclpy.create_node(f"fleet_{os.getpid()}", start_parameter_services=False)
        executor = SingleThreadedExecutor()
        executor.add_node(node)
        yield FleetCalls(Fleet(node), executor, timeout_s)
