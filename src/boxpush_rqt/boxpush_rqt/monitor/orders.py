"""The orders that a window has given, and each robot's answer. No Qt here."""

import math
import time
from collections.abc import Iterable
from dataclasses import dataclass

from boxpush_teleop.nodes.fleet import RETRY_AFTER_S, Answer, Fleet, Order
from boxpush_teleop.nodes.link import Link

EMERGENCY_STOP = "emergency_stop"
STOPS = ("stop", EMERGENCY_STOP)
SERVICES = ("start", *STOPS, "release")
# A start must not take effect long after the click. A stop is repeated until it is confirmed.
WITHDRAW_AFTER_S = 3.0
# A window that has just opened is still finding robots, and "all" means those too.
_LATECOMERS_S = 5.0
_NO_UNDO = ("stop", "release")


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
    """With a node of its own, so that no order or answer waits behind pictures or states."""

    def __init__(self) -> None:
        self.last: dict[str, Sent] = {}
        self._link = Link("orders")
        self._fleet = Fleet(self._link.node)
        self._robots: list[str] = []
        self._stop_all = ("", -math.inf)

    def meet(self, robot: str) -> None:
        """Connects ahead of need, since discovery takes time that an emergency lacks."""
        self._robots.append(robot)
        for service in SERVICES:
            self._fleet.client(robot, service)
        service, given_s = self._stop_all
        if time.monotonic() - given_s < _LATECOMERS_S:
            self.give(service, [robot])

    def forget(self, robot: str) -> None:
        self._robots.remove(robot)
        self.last.pop(robot, None)
        for service in SERVICES:
            self._fleet.hang_up(robot, service)

    def give_all(self, service: str) -> None:
        self._stop_all = (service, time.monotonic() if service in STOPS else -math.inf)
        self.give(service, self._robots)

    def give(self, service: str, robots: Iterable[str]) -> None:
        """Sends at once, whatever is outstanding."""
        overtaken = []
        for robot in robots:
            before, sent_s = self.last.get(robot), time.monotonic()
            if before and before.answer is None:
                if before.service == service:
                    sent_s = before.sent_s  # A second click must not silence the alarm.
                elif before.service == EMERGENCY_STOP or (before.service, service) == _NO_UNDO:
                    continue  # The stop has yet to arrive, and must not be dropped.
                else:
                    overtaken.append((robot, before.service))
            order = Order(self._fleet, service, [robot])
            order.advance()
            self.last[robot] = Sent(service, order, sent_s)
        for robot, outdated in overtaken:
            self._withdraw(robot, outdated)

    def advance(self) -> None:
        waiting = {robot: sent for robot, sent in self.last.items() if sent.answer is None}
        if waiting:
            self._link.drain()
        for robot, sent in waiting.items():
            if sent.order.advance():
                sent.answer = sent.order.finish()[robot]
            elif sent.service not in STOPS and time.monotonic() - sent.sent_s > WITHDRAW_AFTER_S:
                sent.answer = sent.order.finish()[robot]
                self._withdraw(robot, sent.service)

    def unconfirmed_stops(self) -> list[str]:
        return [
            robot
            for robot, sent in self.last.items()
            if sent.service in STOPS and not (sent.answer and sent.answer.confirmed)
        ]

    def close(self) -> None:
        """Gives a stop that was ordered just now the time to arrive."""
        while any(not self.last[robot].is_alarming for robot in self.unconfirmed_stops()):
            time.sleep(0.02)
            self.advance()
        self._link.close()

    def _withdraw(self, robot: str, service: str) -> None:
        self._fleet.hang_up(robot, service)
        self._fleet.client(robot, service)
