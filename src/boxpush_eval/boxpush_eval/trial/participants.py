"""The robots of a trial: what they report, and how they are started and stopped."""

from collections.abc import Callable, Sequence

from boxpush_msgs.msg import GateState

from boxpush_ros.fleet.client import Answer
from boxpush_ros.fleet.orders import Orders
from boxpush_ros.fleet.vitals import Vitals
from boxpush_ros.node.link import Link


class Participants:
    def __init__(self, robots: Sequence[str]) -> None:
        self.robots = robots
        self._orders, self._health = Orders(), Link("trial")
        self._heard, self._vitals = self._orders.fleet, Vitals(self._health.node)
        for robot in robots:
            self._orders.meet(robot)

    def listen(self) -> None:
        """Started robots drive only while this is called."""
        self._orders.advance()
        self._health.drain()

    def model(self, robot: str) -> str:
        status = self._heard.policy(robot)
        return str(status.model_sha256) if status else ""

    def unreadiness(self, robot: str) -> str:
        """Why it cannot take part, or nothing."""
        state, status = self._heard.state(robot), self._heard.policy(robot)
        problems = self._vitals.problems(robot, only_errors=True)
        if state is None:
            return "not heard: check its name, its Wi-Fi, and that onboard.launch.py runs"
        if obstacle := self._heard.obstacle(robot):
            return obstacle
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
        if problems is None or not self._orders.is_connected(robot):
            return "its gate is only partly connected: check its Wi-Fi, or raise --timeout"
        return problems[0] if problems else ""

    def trouble(self, robot: str, model_sha256: str) -> str:
        """Why a started robot is not doing its part, or nothing."""
        state = self._heard.state(robot)
        if state is None:
            return "not heard"
        if self.model(robot) not in ("", model_sha256):
            return "its model was changed"
        if state.started and robot not in self._orders.leases.held():
            return "somebody else started it"
        if state.driver == GateState.POLICY:
            return ""
        return str(state.reason)

    def start(self, given_up: Callable[[], bool]) -> dict[str, Answer]:
        self._orders.give("start", self.robots)
        return self._orders.wait(self.robots, given_up=given_up)

    def stop(self, timeout_s: float) -> dict[str, Answer]:
        self._orders.give("stop", self.robots)
        return self._orders.wait(self.robots, timeout_s)

    def close(self) -> None:
        self._orders.close()
        self._health.close()
