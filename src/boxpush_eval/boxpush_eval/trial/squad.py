"""The robots of a trial: what they report, and how they are started and stopped."""

import time
from collections.abc import Callable, Sequence

from boxpush_msgs.msg import GateState
from rclpy.qos import qos_profile_sensor_data
from std_msgs.msg import Empty

from boxpush_teleop.names import under
from boxpush_teleop.nodes.fleet import Answer, Fleet, Order
from boxpush_teleop.nodes.link import Link
from boxpush_teleop.nodes.vitals import Vitals

POLL_S = 0.05
_START, _STOP = "start_leased", "stop"
_START_WITHIN_S = 3.0


class Squad:
    def __init__(self, robots: Sequence[str]) -> None:
        self.robots = robots
        self._states, self._diagnostics, self._orders = (Link("trial") for _ in range(3))
        self._heard, self._vitals = Fleet(self._states.node), Vitals(self._diagnostics.node)
        self._gates = Fleet(self._orders.node)
        publisher = self._orders.node.create_publisher
        self._renewals = {
            robot: publisher(Empty, under(robot, "gate/renew"), qos_profile_sensor_data)
            for robot in robots
        }

    def listen(self) -> None:
        self._states.drain()
        self._diagnostics.drain()

    def model(self, robot: str) -> str:
        status = self._heard.policy(robot)
        return str(status.model_sha256) if status else ""

    def unreadiness(self, robot: str) -> str:
        """Why it cannot take part, or nothing."""
        state, status = self._heard.state(robot), self._heard.policy(robot)
        problems = self._vitals.problems(robot, only_errors=True)
        reachable = [self._gates.client(robot, name).service_is_ready() for name in (_START, _STOP)]
        if state is None:
            return "not heard: check its name, its Wi-Fi, and that onboard.launch.py runs"
        if state.emergency_stopped:
            return "its emergency stop is on: run 'boxpush fleet release' for it"
        if state.started:
            return "already started: run 'boxpush fleet stop' for it"
        if state.driver == GateState.OPERATOR:
            return "an operator has it: press and release the dead-man"
        if status is None:
            return "no policy node is heard: launch it with a model"
        if not status.driving:
            return str(status.reason)
        if problems is None or not (all(reachable) and self._hears_renewals(robot)):
            return "its gate is only partly connected: check its Wi-Fi, or raise --timeout"
        return problems[0] if problems else ""

    def trouble(self, robot: str, model_sha256: str) -> str:
        """Why a started robot is not doing its part, or nothing."""
        state = self._heard.state(robot)
        if state is None:
            return "not heard"
        if self.model(robot) not in ("", model_sha256):
            return "its model was changed"
        if state.driver == GateState.POLICY:
            return ""
        return str(state.reason).removesuffix(": call gate/start")

    def start(self, given_up: Callable[[], bool]) -> dict[str, Answer]:
        """They drive only while `renew` is called."""
        return self._order(_START, _START_WITHIN_S, given_up)

    def renew(self) -> None:
        for publisher in self._renewals.values():
            publisher.publish(Empty())

    def stop(self, timeout_s: float) -> dict[str, Answer]:
        for robot in self.robots:
            self._gates.hang_up(robot, _START)
        return self._order(_STOP, timeout_s, lambda: False)

    def close(self) -> None:
        for link in (self._states, self._diagnostics, self._orders):
            link.close()

    def _hears_renewals(self, robot: str) -> bool:
        return bool(self._renewals[robot].get_subscription_count())

    def _order(self, name: str, limit_s: float, given_up: Callable[[], bool]) -> dict[str, Answer]:
        order, end_s = Order(self._gates, name, self.robots), time.monotonic() + limit_s
        while not order.advance() and time.monotonic() < end_s and not given_up():
            time.sleep(POLL_S)
            self._orders.drain()
        return order.finish()
