"""The one publisher of `cmd_vel` on a robot. boxpush_policy.gate decides; this connects it."""

import functools
import math
import time
from collections.abc import Callable
from typing import Any

from boxpush_msgs.msg import GateState, Operator, PolicyStatus
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from rclpy.node import Node
from rclpy.qos import qos_profile_sensor_data
from std_msgs.msg import Empty
from std_srvs.srv import Trigger

from boxpush_core.command import POLICY_FRAME_ID, Command, Limits
from boxpush_core.errors import UserError
from boxpush_policy.board import Finding, Level, board_findings
from boxpush_policy.gate import HOLD, Driver, Gate
from boxpush_policy.latch import Latch
from boxpush_policy.nodes.commands import CommandPublisher, base_problem, to_command
from boxpush_policy.nodes.motors import Motors
from boxpush_policy.nodes.serving import declare, is_fresh, serve, steady_timer
from boxpush_policy.timing import Freshness, Pulse

_TICK_S = 0.05
_STATE_PERIOD_S = 0.2
_DIAGNOSTICS_PERIOD_S = 1.0
_STATUS_TIMEOUT_S = 2.0
_SESSIONS_REMEMBERED = 16
_THAWED = "the gate was frozen, so this order may be old: give it again in a few seconds"


class GateNode(Node):
    def __init__(self, **options: Any) -> None:
        super().__init__("gate", **options)
        limits = Limits(
            declare(self, "max_linear", Limits().linear, "m/s"),
            declare(self, "max_angular", Limits().angular, "rad/s"),
        )
        if not all(0 < limit < math.inf for limit in limits):
            raise UserError("the parameters 'max_linear' and 'max_angular' must be above zero.")
        self._latch = Latch(self.get_namespace())
        self._gate = Gate(limits, emergency_stopped=self._latch.is_set())
        if declare(self, "autostart", False, "let the policy drive at once"):
            self._gate.start(time.monotonic())
        driver = declare(self, "lifecycle_base", "", "a base's node to configure and activate")
        self._motors = Motors(self, driver, on=not self._gate.emergency_stopped)

        self.commands = CommandPublisher(self)
        self.commands.overhear(self._on_any_command)
        self._state_publisher = self.create_publisher(GateState, "gate/state", 10)
        self._diagnostics = self.create_publisher(DiagnosticArray, "/diagnostics", 10)
        self._state, self._state_s = GateState(), -math.inf
        self._status, self._status_s = PolicyStatus(), -math.inf
        self._policy_freshness, self._pulse = Freshness(), Pulse()
        self._freshness_of = functools.lru_cache(_SESSIONS_REMEMBERED)(lambda session: Freshness())
        self.create_subscription(self.commands.message_type, "policy/cmd_vel", self._on_policy, 1)
        self.create_subscription(PolicyStatus, "policy/status", self._on_status, 1)
        self.create_subscription(Operator, "operator", self._on_operator, 10)
        # Best-effort, so that no old renewal is delivered after a Wi-Fi stall.
        self.create_subscription(Empty, "gate/renew", self._on_renewal, qos_profile_sensor_data)
        self._offer("start", self._start)
        self._offer("start_leased", functools.partial(self._start, leased=True))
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

    def _start(self, leased: bool = False) -> tuple[bool, str]:
        if self._pulse.just_thawed(time.monotonic()):
            return False, _THAWED
        self._gate.start(time.monotonic(), leased)
        if not self._gate.started:
            return False, "the emergency stop is on: release it first"
        return True, "started"

    def _stop(self) -> tuple[bool, str]:
        self._gate.started = False
        if self._gate.decide(time.monotonic()).driver is Driver.OPERATOR:
            return True, "the policy is stopped, but an operator has the robot"
        return True, "stopped"

    def _emergency_stop(self) -> tuple[bool, str]:
        self._gate.emergency_stop()
        self._update()  # The wheels first: the disk may be slow.
        self._motors.switch(on=False)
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
        if is_fresh(self._policy_freshness, message_info) or command.is_stop:
            self._gate.heard_policy(command, time.monotonic())
            self._update()

    def _on_renewal(self, _: Any) -> None:
        self._gate.renew(time.monotonic())

    def _on_status(self, message: Any) -> None:
        self._status, self._status_s = message, time.monotonic()

    def _on_operator(self, message: Any, message_info: dict[str, Any]) -> None:
        fresh = is_fresh(self._freshness_of(message.session), message_info)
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
        driver, reason, command = self._gate.decide(now_s)
        self.commands.send(command, POLICY_FRAME_ID if driver is Driver.POLICY else "")
        self._tick.reset()  # So that a time limit ends on a tick, not just after one.
        waits_for_policy = self._gate.started and driver is not Driver.OPERATOR
        if waits_for_policy and command.is_stop:
            reason = self._policy_problem() or reason
        changed = (reason, self._gate.started) != (self._state.reason, self._state.started)
        if reason != self._state.reason:
            self.get_logger().info(self._with_commands(reason))
        if changed or now_s - self._state_s >= _STATE_PERIOD_S:
            self._state_s = now_s
            self._state = GateState(
                driver=int(driver),
                reason=reason,
                started=self._gate.started,
                emergency_stopped=self._gate.emergency_stopped,
                linear=command.linear,
                angular=command.angular,
            )
            self._state_publisher.publish(self._state)

    def _with_commands(self, reason: str) -> str:
        """Spells out the 'call gate/...' that ends a reason, ready to paste."""
        text, found, service = reason.partition("call gate/")
        if not found:
            return reason
        name = self.resolve_service_name(f"gate/{service}")
        return f"{text}run 'ros2 service call {name} std_srvs/srv/Trigger'"

    def _policy_problem(self) -> str:
        if time.monotonic() - self._status_s > _STATUS_TIMEOUT_S:
            return "no policy node answers"
        return str(self._status.reason)

    def _diagnose(self) -> None:
        base = self._motors.problem or base_problem(self, self.commands.stamped)
        policy = self._policy_problem()
        gate_level = Level.ERROR if self._gate.emergency_stopped else Level.OK
        findings = [
            Finding("gate", gate_level, self._state.reason),
            Finding("base", Level.ERROR if base else Level.OK, base or "listens"),
            Finding(
                "policy",
                Level.WARN if policy and self._gate.started else Level.OK,
                policy or f"answers in {1000 * self._status.latency_s:.1f} ms",
            ),
            *board_findings(),
        ]
        array = DiagnosticArray()
        array.header.stamp = self.get_clock().now().to_msg()
        robot = self.get_namespace()
        array.status = [
            DiagnosticStatus(
                level=bytes([level]),
                name=f"{robot.strip('/') or 'robot'}: {name}",
                message=text,
                hardware_id=robot,
            )
            for name, level, text in findings
        ]
        self._diagnostics.publish(array)


def main() -> int:
    return serve("gate_node", lambda: [GateNode()])
