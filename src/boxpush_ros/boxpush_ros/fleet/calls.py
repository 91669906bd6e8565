"""The fleet for a program that can wait: each call returns when its work is done."""

import contextlib
import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from boxpush_msgs.msg import GateState

from boxpush_ros.fleet.client import Answer, Fleet, Order
from boxpush_ros.names import resemble
from boxpush_ros.node.context import ros
from boxpush_ros.node.link import Link

# Discovery never says that it is complete, and Fast DDS repeats a lost announcement after 3 s.
QUIET_S = 3.5
QUIET_FOR_STOPS_S = 7.0  # costs nothing: each robot is stopped as soon as it is found
_MISSPELT_AFTER_S = 1.0
_ROUND_S = 0.02


class FleetCalls:
    def __init__(self, fleet: Fleet, listen: Callable[[], None], timeout_s: float) -> None:
        """`listen` takes the messages that have arrived."""
        self._fleet = fleet
        self._listen = listen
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

        while self.wait(grew, quiet_s if found else self._timeout_s):
            pass
        return found

    def states(self, robots: Sequence[str] = ()) -> dict[str, GateState | None]:
        """Of the robots named, or else of all that can be found."""

        def read(names: Sequence[str]) -> dict[str, GateState | None]:
            return {name: self._fleet.state(name) for name in names}

        names = robots or self.find(read)
        self.wait(lambda: all(read(names).values()))
        return read(names)

    def order(self, service: str, robots: Sequence[str] = (), **request: Any) -> dict[str, Answer]:
        """To the robots named, or else to all that can be found, at the same moment."""
        order = Order(self._fleet, service, robots or self.find(), **request)
        self.wait(order.can_reach_all)
        self.wait(order.advance)
        return order.finish()

    def stop(
        self,
        service: str,
        robots: Sequence[str] = (),
        everyone: bool = False,
        misspelt: Sequence[str] = (),
        on_answer: Callable[[str, Answer], object] = lambda *_: None,
    ) -> dict[str, Answer]:
        """Stops each robot as soon as it can: those named, or all, and any that a typo may mean."""
        order, began_s = Order(self._fleet, service, robots), time.monotonic()

        def send(found: Sequence[str]) -> bool:
            is_late = time.monotonic() - began_s > _MISSPELT_AFTER_S
            typos = [*misspelt, *(name for name in robots if is_late and name not in found)]
            order.include(
                robot
                for robot in found
                if everyone or not robots or any(resemble(robot, typo) for typo in typos)
            )
            known = order.answers
            is_done = order.advance()
            for robot, answer in order.answers.items() - known.items():
                on_answer(robot, answer)
            return is_done

        if everyone or not robots:
            self.find(send, QUIET_FOR_STOPS_S)
        elif misspelt:
            self.find(send)
        self.wait(lambda: send(self._fleet.robots()))
        return order.finish()

    def wait(self, done: Callable[[], bool], timeout_s: float | None = None) -> bool:
        end_s = time.monotonic() + (timeout_s or self._timeout_s)
        while True:
            # The clock first: on a busy computer the last look must still come after the end.
            is_last = time.monotonic() >= end_s
            self._listen()
            if (result := done()) or is_last:
                return result
            time.sleep(_ROUND_S)


@contextlib.contextmanager
def connect(timeout_s: float) -> Iterator[FleetCalls]:
    with ros(), contextlib.closing(Link("fleet")) as link:
        yield FleetCalls(Fleet(link.node), link.drain, timeout_s)
