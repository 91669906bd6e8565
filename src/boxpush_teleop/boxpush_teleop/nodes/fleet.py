"""Finds robots, hears their gates and gives them orders. Nothing here spins or blocks."""

import math
import time
from collections.abc import Iterable
from functools import partial
from typing import Any, NamedTuple

from boxpush_msgs.msg import GateState, PolicyStatus
from rclpy.node import Node
from rclpy.qos import qos_profile_sensor_data
from std_srvs.srv import Trigger

from boxpush_teleop.names import natural_order, under

STATE_TOPIC = "gate/state"
POLICY_TOPIC = "policy/status"
STALE_AFTER_S = 2.0
# A reply is lost if the gate has not yet discovered who asked. Every order may be repeated.
RETRY_AFTER_S = 1.0


class Answer(NamedTuple):
    confirmed: bool
    message: str


class Fleet:
    """Works through a node that its owner spins."""

    def __init__(self, node: Node) -> None:
        self._node = node
        self._messages: dict[str, tuple[float, Any]] = {}
        self._clients: dict[str, Any] = {}

    def robots(self, signs: Iterable[str] = (STATE_TOPIC,)) -> list[str]:
        """The namespaces in which one of these topics is published: by default, a gate's."""
        found = {
            topic.removesuffix(f"/{sign}") or "/"
            for topic, _ in self._node.get_topic_names_and_types()
            for sign in signs
            if topic.endswith(f"/{sign}") and self._node.count_publishers(topic)
        }
        return sorted(found, key=natural_order)

    def state(self, robot: str) -> GateState | None:
        """The gate's recent state, if any. The first call for a robot starts listening to it."""
        return self.latest(under(robot, STATE_TOPIC), GateState)

    def policy(self, robot: str) -> PolicyStatus | None:
        return self.latest(under(robot, POLICY_TOPIC), PolicyStatus)

    def latest(self, topic: str, kind: Any) -> Any:
        """A topic's recent message, if any. The first call starts listening."""
        if topic not in self._messages:
            self._messages[topic] = (-math.inf, None)
            heard = partial(self._heard, topic)
            self._node.create_subscription(kind, topic, heard, qos_profile_sensor_data)
        heard_s, message = self._messages[topic]
        return message if time.monotonic() - heard_s <= STALE_AFTER_S else None

    def client(self, robot: str, service: str) -> Any:
        name = under(robot, f"gate/{service}")
        if name not in self._clients:
            self._clients[name] = self._node.create_client(Trigger, name)
        return self._clients[name]

    def hang_up(self, robot: str, service: str) -> None:
        """Withdraws unanswered calls, which DDS would deliver whenever the Wi-Fi came back."""
        if client := self._clients.pop(under(robot, f"gate/{service}"), None):
            self._node.destroy_client(client)

    def _heard(self, topic: str, message: Any) -> None:
        self._messages[topic] = (time.monotonic(), message)


class Order:
    """One of start, stop, emergency_stop and release, on its way to several robots at once."""

    def __init__(self, fleet: Fleet, service: str, robots: Iterable[str] = ()) -> None:
        self._fleet = fleet
        self._service = service
        self._calls: dict[str, list[Any]] = {}
        self._called_s: dict[str, float] = {}
        self._answers: dict[str, Answer] = {}
        self.include(robots)

    def include(self, robots: Iterable[str]) -> None:
        for robot in robots:
            self._calls.setdefault(robot, [])

    @property
    def answers(self) -> dict[str, Answer]:
        """Those that have come so far."""
        return dict(self._answers)

    def can_reach_all(self) -> bool:
        reachable = [self._client(robot).service_is_ready() for robot in self._calls]
        return all(reachable)

    def advance(self) -> bool:
        """Asks whoever has not answered, with no robot waiting for another. True once all have."""
        now_s = time.monotonic()
        for robot in self._calls.keys() - self._answers.keys():
            client, calls = self._client(robot), self._calls[robot]
            due = now_s - self._called_s.get(robot, -math.inf) > RETRY_AFTER_S
            if reply := next((call.result() for call in calls if call.done()), None):
                self._answers[robot] = Answer(reply.success, reply.message)
            elif due and client.service_is_ready():
                calls.append(client.call_async(Trigger.Request()))
                self._called_s[robot] = now_s
        return len(self._answers) == len(self._calls)

    def finish(self) -> dict[str, Answer]:
        """Stops waiting, and gives every robot's answer or the lack of one."""
        for robot, calls in self._calls.items():
            for call in calls:
                self._client(robot).remove_pending_request(call)
            silence = "no answer: it may still obey" if calls else "not found on the network"
            self._answers.setdefault(robot, Answer(False, silence))
        return {robot: self._answers[robot] for robot in sorted(self._answers, key=natural_order)}

    def _client(self, robot: str) -> Any:
        return self._fleet.client(robot, self._service)
