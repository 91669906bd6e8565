"""The orders of a program that stays with the robots, their answers, and its leases.

`fleet start`, the monitor and `trial` all work through this. What they start drives only while
they call `advance`.
"""

import math
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from boxpush_ros.fleet.client import EMERGENCY_STOP, RETRY_AFTER_S, STOPS, Answer, Fleet, Order
from boxpush_ros.fleet.lease import Leases
from boxpush_ros.node.link import Link

# Each order, and the gate's service for it.
SERVICES = {"start": "lease", "stop": "stop", EMERGENCY_STOP: EMERGENCY_STOP, "release": "release"}
# A start must not take effect long after the click. A stop is repeated until it is confirmed.
WITHDRAW_AFTER_S = 3.0
# A window that has just opened is still finding robots, and "all" means those too.
_LATECOMERS_S = 5.0
_NO_UNDO = ("stop", "release")
_RENEWAL_PERIOD_S = 0.2
_ROUND_S = 0.02


@dataclass
class Sent:
    service: str
    order: Order
    sent_s: float
    answer: Answer | None = None

    @property
    def is_alarming(self) -> bool:
        overdue = time.monotonic() - self.sent_s > RETRY_AFTER_S
        return overdue if self.answer is None else not self.answer.confirmed

    def __str__(self) -> str:
        name = self.service.replace("_", " ")
        if self.answer is None:
            return f"{name} NOT CONFIRMED: still trying" if self.is_alarming else f"{name} sent"
        if self.answer.confirmed:
            return self.answer.message
        return f"{name} NOT CONFIRMED: {self.answer.message}"


class Orders:
    """With a node for orders alone, so that no order or answer waits behind pictures or states."""

    def __init__(self) -> None:
        self.robots: list[str] = []
        self.last: dict[str, Sent] = {}
        self._states, self._link = Link("states"), Link("orders")
        self.fleet = Fleet(self._states.node, self._link.node)
        self.leases = Leases(self.fleet, self._link.node)
        self._stop_all = ("", -math.inf)
        self._renewed_s = -math.inf

    def meet(self, robot: str) -> None:
        """Connects ahead of need, since discovery takes time that an emergency lacks."""
        self.robots.append(robot)
        self._connect(robot)
        service, given_s = self._stop_all
        if time.monotonic() - given_s < _LATECOMERS_S:
            self.give(service, [robot])

    def is_connected(self, robot: str) -> bool:
        """Whether a start would be answered at once, and could then be renewed and stopped."""
        if not (self.fleet.state(robot) and self.fleet.detail(robot)):
            return False
        clients = (self.fleet.client(robot, service) for service in SERVICES.values())
        is_ready = self.leases.connect(robot) and all(it.service_is_ready() for it in clients)
        return is_ready or not self.fleet.takes_calls(robot)

    def forget(self, robot: str) -> None:
        self.robots.remove(robot)
        self.last.pop(robot, None)
        self.leases.let_go(robot)
        for service in SERVICES.values():
            self.fleet.hang_up(robot, service)

    def give_all(self, service: str) -> None:
        self._stop_all = (service, time.monotonic() if service in STOPS else -math.inf)
        self.give(service, self.robots)

    def give(self, service: str, robots: Iterable[str]) -> None:
        """Sends at once, whatever is outstanding."""
        overtaken = []
        request = {"holder": self.leases.holder} if service == "start" else {}
        for robot in robots:
            before, sent_s = self.last.get(robot), time.monotonic()
            if before and before.answer is None:
                if before.service == service:
                    sent_s = before.sent_s  # A second click must not silence the alarm.
                elif before.service == EMERGENCY_STOP or (before.service, service) == _NO_UNDO:
                    continue  # The stop has yet to arrive, and must not be dropped.
                else:
                    overtaken.append((robot, before.service))
            order = Order(self.fleet, SERVICES[service], [robot], **request)
            order.advance()
            self.last[robot] = Sent(service, order, sent_s)
            if service == "start":
                self.leases.claim(robot)
            elif service in STOPS:
                self.leases.let_go(robot)  # If the stop gets lost, the lease lapses.
        for robot, outdated in overtaken:
            self._withdraw(robot, outdated)

    def advance(self) -> None:
        """Hears the robots, renews the leases, and takes the answers. Call it often."""
        if time.monotonic() - self._renewed_s >= _RENEWAL_PERIOD_S:
            self._renewed_s = time.monotonic()
            self._states.drain()
            self.leases.renew()
            self._connect_halts()
        waiting = {robot: sent for robot, sent in self.last.items() if sent.answer is None}
        if waiting:
            self._link.drain()
        for robot, sent in waiting.items():
            if sent.order.advance():
                sent.answer = sent.order.finish()[robot]
            elif sent.service not in STOPS and time.monotonic() - sent.sent_s > WITHDRAW_AFTER_S:
                sent.answer = sent.order.finish()[robot]
                self._withdraw(robot, sent.service)
            if sent.service == "start" and sent.answer and not sent.answer.confirmed:
                self.leases.doubt(robot)

    def wait(
        self,
        robots: Sequence[str],
        limit_s: float = math.inf,
        given_up: Callable[[], bool] = bool,
    ) -> dict[str, Answer]:
        """The answers to the last orders, for a program that can wait. A stop needs a limit."""
        end_s, sent = time.monotonic() + limit_s, {robot: self.last[robot] for robot in robots}
        while time.monotonic() < end_s and not all(it.answer for it in sent.values()):
            if given_up():
                break
            time.sleep(_ROUND_S)
            self.advance()
        return {robot: it.answer or it.order.finish()[robot] for robot, it in sent.items()}

    def unconfirmed_stops(self) -> list[str]:
        return [
            robot
            for robot, sent in self.last.items()
            if sent.service in STOPS and not (sent.answer and sent.answer.confirmed)
        ]

    def close(self) -> None:
        """Stops what we started, and gives each stop the time to arrive."""
        self.give("stop", self.leases.held())
        while any(not self.last[robot].is_alarming for robot in self.unconfirmed_stops()):
            time.sleep(_ROUND_S)
            self.advance()
        self._link.close()
        self._states.close()

    def _connect(self, robot: str) -> None:
        self.leases.connect(robot)
        for service in SERVICES.values():
            self.fleet.client(robot, service)
        # Last, so that a gate which is heard has also discovered where to send its answers.
        self.fleet.detail(robot)
        self.fleet.state(robot)

    def _connect_halts(self) -> None:
        """Only where they are needed: every robot must be told of every connection."""
        for robot in self.robots:
            if self.fleet.takes_calls(robot) is False:
                for stop in STOPS:
                    self.fleet.halt(robot, stop)

    def _withdraw(self, robot: str, service: str) -> None:
        self.fleet.hang_up(robot, SERVICES[service])
        self._connect(robot)
