"""The one publisher of `cmd_vel` on a robot. Gate decides; this connects it."""

import functools
import math
import time
from collections.abc import Callable
from typing import Any

from boxpush_msgs.msg import Operator, PolicyStatus
from boxpush_msgs.srv import Lease, StartFor
from rclpy.node import Node
from std_msgs.msg import Bool, Empty, Float32
from std_srvs.srv import Trigger

from boxpush_core.camera.mount import MOUNT_TOPIC
from boxpush_core.camera.yuv import FULL_RANGE_TOPIC
from boxpush_core.command import POLICY_FRAME_ID, Command, Limits
from boxpush_policy.driving.gate import HOLD, Authority, Cause, Gate
from boxpush_policy.driving.latch import Latch
from boxpush_policy.driving.timing import MAX_UNATTENDED_S, Pulse
from boxpush_policy.health.board import Finding, Level, board_findings
from boxpush_policy.nodes.gate_reports import GateReports
from boxpush_policy.nodes.motors import Motors
from boxpush_policy.nodes.parameters import GateParameters
from boxpush_ros.node.announcing import announcing_often
from boxpush_ros.node.parameters import read_parameters
from boxpush_ros.node.running import run_node
from boxpush_ros.node.timers import steady_timer
from boxpush_ros.robot.commands import (
    CommandPublisher,
    StockTeleop,
    base_problem,
    rival_problem,
    to_command,
)
from boxpush_ros.robot.freshness import Freshness
from boxpush_ros.robot.qos import LATCHED, RENEWALS
from boxpush_ros.robot.topics import (
    HALT_TOPIC,
    OPERATOR_TOPIC,
    POLICY_COMMAND_TOPIC,
    POLICY_TOPIC,
    RENEW_TOPIC,
    STOPPED_TOPIC,
    TELEOP_TOPIC,
    UNMOVED_TOPIC,
)

_TICK_S = 0.05
_DIAGNOSTICS_PERIOD_S = 1.0
_STATUS_TIMEOUT_S = 2.0
_SESSIONS_REMEMBERED = 16
_THAWED = "the gate was frozen, so this order may be old: give it again in a few seconds"
_TWIST_REFUSED = f"stopped, and {TELEOP_TOPIC} is ignored until it sends zero or pauses"


class GateNode(Node):
    def __init__(self, **options: Any) -> None:
        super().__init__("gate", **options)
        parameters = read_parameters(self, GateParameters)
        limits = Limits(parameters.max_linear, parameters.max_angular)
        self._latch = Latch(self.get_namespace())
        self._gate = Gate(limits, emergency_stopped=self._latch.is_set())
        if parameters.autostart:
            self._gate.start(time.monotonic(), parameters.unattended_s)
        self._motors = Motors(self, parameters.lifecycle_base, on=not self._gate.emergency_stopped)

        self.commands = CommandPublisher(self, parameters.stamped)
        self.commands.overhear(self._on_any_command)
        self._reports = GateReports(self)
        self._stops = self.create_publisher(Empty, STOPPED_TOPIC, 1)
        # For the recorder and for windows. Nothing is said of a camera that nobody has described.
        if parameters.upside_down is not None:
            mount = self.create_publisher(Bool, MOUNT_TOPIC, LATCHED)
            mount.publish(Bool(data=parameters.upside_down))
        if parameters.full_range_yuv:
            self.create_publisher(Empty, FULL_RANGE_TOPIC, LATCHED).publish(Empty())
        self._unmoved_s, self._unmoved_heard_s = 0.0, -math.inf
        self._rivals = ""
        self._status, self._status_s = PolicyStatus(), -math.inf
        self._policy_freshness, self._pulse = Freshness(), Pulse()
        self._freshness_of = functools.lru_cache(_SESSIONS_REMEMBERED)(lambda session: Freshness())
        self.create_subscription(
            self.commands.message_type, POLICY_COMMAND_TOPIC, self._on_policy, 1
        )
        self.create_subscription(PolicyStatus, POLICY_TOPIC, self._on_status, 1)
        self.create_subscription(Operator, OPERATOR_TOPIC, self._on_operator, 10)
        self.create_subscription(Empty, RENEW_TOPIC, self._on_renewal, RENEWALS)
        self.create_subscription(Float32, UNMOVED_TOPIC, self._on_unmoved, 1)
        # A topic too, since services do not pass between two makes of DDS.
        self.create_subscription(Bool, HALT_TOPIC, self._on_halt, 10)
        StockTeleop(self, self._on_twist)
        self._offer("start", functools.partial(self._start, parameters.unattended_s))
        self._offer("start_leased", self._start)
        self.create_service(Lease, "gate/lease", self._on_lease)
        self.create_service(StartFor, "gate/start_for", self._on_start_for)
        self._offer("stop", self._stop)
        self._offer("emergency_stop", self._emergency_stop)
        self._offer("release", self._release)
        self._tick = steady_timer(self, _TICK_S, self._update)
        steady_timer(self, _DIAGNOSTICS_PERIOD_S, self._diagnose)

    def _offer(self, name: str, action: Callable[[], tuple[bool, str]]) -> None:
        def respond(_: Any, response: Any) -> Any:
            response.success, response.message = action()
            self._update()
            return response

        self.create_service(Trigger, f"gate/{name}", respond)

    def _on_start_for(self, request: Any, response: Any) -> Any:
        response.success, response.message = self._start(request.seconds)
        self._update()
        return response

    def _on_lease(self, request: Any, response: Any) -> Any:
        response.success, response.message = self._start(holder=request.holder)
        self._update()
        return response

    def _on_halt(self, emergency: Any) -> None:
        if emergency.data:
            self._emergency_stop()
        else:
            self._stop()
            self._update()

    def _start(self, for_s: float | None = None, holder: str = "") -> tuple[bool, str]:
        if for_s is not None and not 0 < for_s <= MAX_UNATTENDED_S:
            return False, f"the time must be above zero, and at most {MAX_UNATTENDED_S:g} s"
        if self._pulse.just_thawed(time.monotonic()):
            return False, _THAWED
        if self._gate.emergency_stopped:
            return False, "the emergency stop is on: release it first"
        # With no status at all, a node of the lab's own may be what sends policy/cmd_vel.
        if self._policy_answers() and not self._status.driving:
            return False, f"not ready: {self._status.reason}"
        self._gate.start(time.monotonic(), for_s, holder)
        return True, "started" if for_s is None else f"started for {for_s:g} s"

    def _stop(self) -> tuple[bool, str]:
        self._gate.stop()
        self._stops.publish(Empty())
        if self._gate.decide(time.monotonic()).driver is Authority.OPERATOR:
            return True, "the policy is stopped, but an operator has the robot"
        return True, "stopped"

    def _emergency_stop(self) -> tuple[bool, str]:
        self._gate.emergency_stop()
        self._update()  # The wheels first: the disk may be slow.
        self._motors.switch(on=False)
        self._stops.publish(Empty())
        try:
            self._latch.set()
        except OSError as error:
            return False, f"emergency stop is on, but will not outlast a restart: {error}"
        power = "motor power cut" if self._motors.has_switch else "the base has no motor_power"
        return True, f"emergency stop is on ({power})"

    def _release(self) -> tuple[bool, str]:
        if not self._gate.emergency_stopped:
            return True, "the emergency stop was not on"
        if self._pulse.just_thawed(time.monotonic()):
            return False, _THAWED
        try:
            self._latch.clear()
        except OSError as error:
            return False, f"the emergency stop stays on: {error}"
        self._gate.emergency_stopped = False
        self._motors.switch(on=True)
        return True, "released, and still stopped"

    def _on_policy(self, message: Any, message_info: dict[str, Any]) -> None:
        command = to_command(message)
        if self._policy_freshness.accepts(message_info) or command.is_stop:
            self._gate.heard_policy(command, time.monotonic())
            self._update()

    def _on_twist(self, command: Command) -> None:
        self._gate.heard_twist(command, time.monotonic())
        self._update()

    def _on_unmoved(self, message: Any) -> None:
        self._unmoved_s, self._unmoved_heard_s = message.data, time.monotonic()
        self._gate.heard_unmoved(message.data)

    def _on_renewal(self, _: Any) -> None:
        self._gate.renew(time.monotonic())

    def _on_status(self, message: Any) -> None:
        self._status, self._status_s = message, time.monotonic()

    def _on_operator(self, message: Any, message_info: dict[str, Any]) -> None:
        fresh = self._freshness_of(message.session).accepts(message_info)
        # A late message still takes over, but neither moves the robot nor releases it.
        if fresh or message.driving:
            command = Command(message.linear, message.angular) if fresh else HOLD
            self._gate.heard_operator(message.session, message.driving, command, time.monotonic())
        if message.driving:
            self._update()

    def _on_any_command(self, command: Command) -> None:
        # Overrules a publisher that ignores the emergency stop, where no power can be cut.
        if self._gate.emergency_stopped and not command.is_stop:
            self.commands.stop()

    def _update(self) -> None:
        now_s = time.monotonic()
        self._pulse.beat(now_s)
        decision = self._gate.decide(now_s)
        by_policy = decision.driver is Authority.POLICY
        self.commands.send(decision.command, POLICY_FRAME_ID if by_policy else "")
        self._tick.reset()  # So that a time limit ends on a tick, not just after one.
        reason = decision.reason
        if (by_policy and decision.command.is_stop) or decision.cause is Cause.POLICY_SILENT:
            reason = self._policy_problem() or reason
        elif decision.cause is Cause.STOPPED and self._gate.refuses_twist(now_s):
            reason = _TWIST_REFUSED
        self._reports.tell(self._gate, decision, reason)

    def _policy_answers(self) -> bool:
        return time.monotonic() - self._status_s <= _STATUS_TIMEOUT_S

    def _policy_problem(self) -> str:
        return str(self._status.reason) if self._policy_answers() else "no policy node answers"

    def _diagnose(self) -> None:
        policy = self._policy_problem()
        needs_policy = self._gate.started or self._policy_answers()  # One that records has none.
        gate_level = Level.ERROR if self._gate.emergency_stopped else Level.OK
        self._reports.diagnose(
            [
                Finding("gate", gate_level, self._reports.state.reason),
                self._base(),
                Finding(
                    "policy",
                    Level.WARN if policy and needs_policy else Level.OK,
                    policy or f"answers in {1000 * self._status.latency_s:.1f} ms",
                ),
                self._motion(),
                *board_findings(),
            ]
        )

    def _base(self) -> Finding:
        rivals = rival_problem(self)
        if rivals and rivals != self._rivals:
            self.get_logger().warning(rivals)
        self._rivals = rivals
        if problem := self._motors.problem or base_problem(self, self.commands.stamped):
            return Finding("base", Level.ERROR, problem)
        return Finding("base", Level.WARN if rivals else Level.OK, rivals or "listens")

    def _motion(self) -> Finding:
        if self._gate.stuck:
            return Finding("motion", Level.ERROR, "stuck, so its wheels were stopped.")
        if time.monotonic() - self._unmoved_heard_s <= _DIAGNOSTICS_PERIOD_S:
            text = f"stuck? {self._unmoved_s:.0f} s of driving have not changed the picture."
            return Finding("motion", Level.WARN, text)
        return Finding("motion", Level.OK, "not stuck")


def main() -> int:
    def make() -> GateNode:
        with announcing_often():
            return GateNode()

    return run_node(make)
