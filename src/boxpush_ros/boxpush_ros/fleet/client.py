"""Finds robots, hears their gates and gives them orders. Nothing here spins or blocks."""

import math
import time
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

import rclpy
from boxpush_msgs.msg import GateDetail, GateState, PolicyStatus
from boxpush_msgs.srv import Lease, StartFor
from rclpy.node import Node
from rclpy.qos import QoSProfile, qos_profile_sensor_data
from std_msgs.msg import Bool
from std_srvs.srv import Trigger

from boxpush_ros.names import natural_order, under
from boxpush_ros.robot.qos import LATCHED
from boxpush_ros.robot.topics import DETAIL_TOPIC, HALT_TOPIC, POLICY_TOPIC, STATE_TOPIC

EMERGENCY_STOP = "emergency_stop"
STOPS = ("stop", EMERGENCY_STOP)
STALE_AFTER_S = 2.0
# A reply is lost if the gate has not yet discovered who asked. Every order may be repeated.
RETRY_AFTER_S = 1.0
_HALT_PERIOD_S = 0.25
_SERVICE_TYPES = {"lease": Lease, "start_for": StartFor}


class Answer(NamedTuple):
    confirmed: bool
    message: str


class Fleet:
    """Works through a node that its owner spins. Orders may go through a second one."""

    def __init__(self, node: Node, caller: Node | None = None) -> None:
        self._node, self._caller = node, caller or node
        self._messages: dict[str, tuple[float, Any]] = {}
        self._clients: dict[tuple[str, str], Any] = {}
        self._halts: dict[tuple[str, str], Any] = {}

    def robots(self, signs: Iterable[str] = (STATE_TOPIC,)) -> list[str]:
        """The namespaces in which one of these topics is published: by default, a gate's."""
        found = {
            topic.removesuffix(f"/{sign}") or "/"
            for topic, _ in self._node.get_topic_names_and_types()
            for sign in signs
            if topic.endswith(f"/{sign}") and self._node.count_publishers(topic)
        }
        return sorted(found, key=natural_order)

    def publishes(self, robot: str, topic: str) -> bool:
        return bool(self._node.count_publishers(under(robot, topic)))

    def state(self, robot: str, within_s: float = STALE_AFTER_S) -> GateState | None:
        """The gate's recent state, if any. The first call for a robot starts listening to it."""
        return self.latest(under(robot, STATE_TOPIC), GateState, within_s)

    def detail(self, robot: str) -> GateDetail | None:
        """Sent only on a change, so it may be old if `state` gives nothing."""
        return self.latest(under(robot, DETAIL_TOPIC), GateDetail, math.inf, LATCHED)

    def policy(self, robot: str) -> PolicyStatus | None:
        return self.latest(under(robot, POLICY_TOPIC), PolicyStatus)

    def latest(
        self,
        topic: str,
        kind: Any,
        within_s: float = STALE_AFTER_S,
        qos: QoSProfile = qos_profile_sensor_data,
    ) -> Any:
        """A topic's recent message, if any. The first call starts listening."""
        if topic not in self._messages:
            self._messages[topic] = (-math.inf, None)
            self._node.create_subscription(kind, topic, partial(self._heard, topic), qos)
        heard_s, message = self._messages[topic]
        return message if time.monotonic() - heard_s <= within_s else None

    def takes_calls(self, robot: str) -> bool | None:
        """False if its make of DDS is not ours. None until `detail` has been asked, and heard."""
        _, detail = self._messages.get(under(robot, DETAIL_TOPIC), (0, None))
        return detail and _make(detail.rmw) == _make(rclpy.get_rmw_implementation_identifier())

    def obstacle(self, robot: str) -> str:
        """Why this computer can never start a robot that it has found, or nothing."""
        if not self.publishes(robot, DETAIL_TOPIC):
            return "its gate is older than this boxpush: update the robot"
        if (detail := self.detail(robot)) and not self.takes_calls(robot):
            ours = rclpy.get_rmw_implementation_identifier()
            why = f"it runs {detail.rmw} and this computer {ours}, so only stops reach it"
            return f"{why}: set RMW_IMPLEMENTATION={detail.rmw}"
        return ""

    def client(self, robot: str, service: str) -> Any:
        if (robot, service) not in self._clients:
            kind, name = _SERVICE_TYPES.get(service, Trigger), under(robot, f"gate/{service}")
            self._clients[robot, service] = self._caller.create_client(kind, name)
        return self._clients[robot, service]

    def halt(self, robot: str, stop: str) -> Any:
        """The publisher for one kind of stop, which is withdrawn apart from the other."""
        if (robot, stop) not in self._halts:
            topic = under(robot, HALT_TOPIC)
            self._halts[robot, stop] = self._caller.create_publisher(Bool, topic, 1)
        return self._halts[robot, stop]

    def hang_up(self, robot: str, service: str) -> None:
        """Withdraws unanswered calls, which DDS would deliver whenever the Wi-Fi came back."""
        if client := self._clients.pop((robot, service), None):
            self._caller.destroy_client(client)
        if halt := self._halts.pop((robot, service), None):
            self._caller.destroy_publisher(halt)

    def _heard(self, topic: str, message: Any) -> None:
        self._messages[topic] = (time.monotonic(), message)


def _make(rmw: str) -> str:
    return rmw.replace("_dynamic", "")  # rmw_fastrtps_dynamic_cpp speaks as rmw_fastrtps_cpp does.


@dataclass
class _Attempt:
    """An order's way to one robot."""

    began_s: float = field(default_factory=time.monotonic)
    calls: list[Any] = field(default_factory=list)
    called_s: float = -math.inf
    halted_s: float = -math.inf


class Order:
    """A call of one of the gate's services, on its way to several robots at once.

    Services do not pass between two makes of DDS: the gate may obey, and its answer is lost. To
    such a robot a stop goes as a topic, and any other order is refused before it is sent.
    """

    def __init__(
        self, fleet: Fleet, service: str, robots: Iterable[str] = (), **request: Any
    ) -> None:
        self._fleet = fleet
        self._service = service
        self._request = request
        self._attempts: dict[str, _Attempt] = {}
        self._answers: dict[str, Answer] = {}
        self.include(robots)

    def include(self, robots: Iterable[str]) -> None:
        for robot in robots:
            self._attempts.setdefault(robot, _Attempt())

    @property
    def answers(self) -> dict[str, Answer]:
        """Those that have come so far."""
        return dict(self._answers)

    def can_reach_all(self) -> bool:
        """Whether `advance` would now call, or refuse, every robot."""
        ready = [self._can_call(robot) or self._is_foreign(robot) for robot in self._attempts]
        return all(ready)

    def advance(self) -> bool:
        """Asks whoever has not answered, with no robot waiting for another. True once all have."""
        step = self._stop if self._service in STOPS else self._ask
        for robot, attempt in self._attempts.items():
            if robot not in self._answers and (answer := step(robot, attempt)):
                self._answers[robot] = answer
        return len(self._answers) == len(self._attempts)

    def finish(self) -> dict[str, Answer]:
        """Stops waiting, and gives every robot's answer or the lack of one."""
        for robot, attempt in self._attempts.items():
            for call in attempt.calls:
                self._client(robot).remove_pending_request(call)
            if robot not in self._answers:
                self._answers[robot] = Answer(False, self._silence(robot, attempt))
        return {robot: self._answers[robot] for robot in sorted(self._answers, key=natural_order)}

    def _ask(self, robot: str, attempt: _Attempt) -> Answer | None:
        if self._is_foreign(robot):
            return Answer(False, self._fleet.obstacle(robot))
        return self._call(robot, attempt) if attempt.calls or self._can_call(robot) else None

    def _stop(self, robot: str, attempt: _Attempt) -> Answer | None:
        now_s, is_emergency = time.monotonic(), self._service == EMERGENCY_STOP
        if now_s - attempt.began_s > RETRY_AFTER_S:
            self._fleet.detail(robot)  # Not sooner: each new listener slows discovery down.
        if not self._fleet.takes_calls(robot) and now_s - attempt.halted_s > _HALT_PERIOD_S:
            halt = self._fleet.halt(robot, self._service)
            if halt.get_subscription_count():
                halt.publish(Bool(data=is_emergency))
                attempt.halted_s = now_s
        if not self._is_foreign(robot):
            return self._call(robot, attempt)
        state = self._fleet.state(robot, min(now_s - attempt.began_s, STALE_AFTER_S))
        if state and (state.emergency_stopped if is_emergency else not state.started):
            return Answer(True, state.reason)
        return None

    def _call(self, robot: str, attempt: _Attempt) -> Answer | None:
        if reply := next((call.result() for call in attempt.calls if call.done()), None):
            return Answer(reply.success, reply.message)
        client, now_s = self._client(robot), time.monotonic()
        if now_s - attempt.called_s > RETRY_AFTER_S and client.service_is_ready():
            attempt.calls.append(client.call_async(client.srv_type.Request(**self._request)))
            attempt.called_s = now_s
        return None

    def _can_call(self, robot: str) -> bool:
        detail, is_ready = self._fleet.detail(robot), self._client(robot).service_is_ready()
        return bool(is_ready and detail)

    def _is_foreign(self, robot: str) -> bool:
        return self._fleet.takes_calls(robot) is False

    def _silence(self, robot: str, attempt: _Attempt) -> str:
        if attempt.calls or attempt.halted_s > -math.inf:
            return "no answer: it may still obey"
        if not self._fleet.publishes(robot, STATE_TOPIC):
            return "not found on the network"
        return self._fleet.obstacle(robot) or "its gate is only partly connected: check its Wi-Fi"

    def _client(self, robot: str) -> Any:
        return self._fleet.client(robot, self._service)
