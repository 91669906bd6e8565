"""Who drives: the emergency stop comes first, then the operator, then the policy."""

import math
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from boxpush_core.command import STOP, Command, Limits
from boxpush_core.labels.marks import OPERATOR_TIMEOUT_S
from boxpush_policy.driving.timing import LEASE_S, STUCK_STOP_S, TIMEOUT_S

HOLD = Command(math.nan, math.nan)  # A person has the robot, but gives no command.


class Authority(IntEnum):
    """As in boxpush_msgs/GateState."""

    NOBODY = 0
    POLICY = 1
    OPERATOR = 2


class Cause(IntEnum):
    """As in boxpush_msgs/GateDetail."""

    POLICY_DRIVES = 0
    OPERATOR_DRIVES = 1
    EMERGENCY_STOP = 2
    STOPPED = 3
    LEASE_LAPSED = 4
    TIME_UP = 5
    STUCK = 6
    POLICY_SILENT = 7
    TELEOP_SILENT = 8


_DRIVERS = {
    Cause.POLICY_DRIVES: Authority.POLICY,
    Cause.OPERATOR_DRIVES: Authority.OPERATOR,
    Cause.TELEOP_SILENT: Authority.OPERATOR,
}
_REASONS = {
    Cause.POLICY_DRIVES: "the policy drives",
    Cause.OPERATOR_DRIVES: "the operator drives",
    Cause.EMERGENCY_STOP: "emergency stop",
    Cause.STOPPED: "stopped",
    Cause.LEASE_LAPSED: "stopped, as its lease was not renewed",
    Cause.TIME_UP: "stopped, as its time is up",
    Cause.STUCK: "stuck: drive it clear with the pad, or free it and start it again",
    Cause.POLICY_SILENT: "the policy is silent",
    Cause.TELEOP_SILENT: "teleop went silent: press and release the dead-man, or start it again",
}


class Decision(NamedTuple):
    cause: Cause
    command: Command = STOP

    @property
    def driver(self) -> Authority:
        return _DRIVERS.get(self.cause, Authority.NOBODY)

    @property
    def reason(self) -> str:
        return _REASONS[self.cause]


@dataclass
class Gate:
    limits: Limits
    started: bool = False
    emergency_stopped: bool = False
    stuck: bool = False
    holder: str = ""  # Of the present lease, if it gave a name.
    _end_s: float = math.inf  # Of the present start.
    _leased: bool = False
    _stopped_by: Cause = Cause.STOPPED
    _session: int | None = None  # Of the teleop that has taken over.
    _operator: Command = STOP
    _operator_s: float = -math.inf
    _twist: Command | None = None  # Of a stock teleop, once it has moved the robot.
    _twist_s: float = -math.inf
    _twist_refused_until_s: float = -math.inf
    _policy: Command = STOP
    _policy_s: float = -math.inf

    def heard_policy(self, command: Command, now_s: float) -> None:
        self._policy, self._policy_s = command, now_s

    def heard_unmoved(self, unmoved_s: float) -> None:
        """For this long, the policy's commands have not changed the picture."""
        self.stuck |= self.started and self._session is None and unmoved_s >= STUCK_STOP_S

    def heard_operator(self, session: int, driving: bool, command: Command, now_s: float) -> None:
        if not driving:
            # Another teleop that merely idles must not set a held robot going.
            if session == self._session:
                self._session = None
        elif self._session in (None, session) or self._operator_is_silent(now_s):
            self._session, self._operator, self._operator_s = session, command, now_s
            self.stuck = False

    def heard_twist(self, command: Command, now_s: float) -> None:
        """From a stock teleop. It has no dead-man to hand the robot back, so it stops the policy.

        Some send zeros whenever they idle, and those take nothing over.
        """
        if command.is_stop:
            self._twist_refused_until_s = -math.inf
        elif self.emergency_stopped or self.refuses_twist(now_s):
            self._stop_policy()
            self._twist_refused_until_s = now_s + LEASE_S
            return
        if not command.is_stop or self._twist is not None:
            self._stop_policy()
            self._twist, self._twist_s = command, now_s

    def refuses_twist(self, now_s: float) -> bool:
        """A stock teleop that a stop cut off must send zero, or pause longer than Wi-Fi stalls."""
        return now_s < self._twist_refused_until_s

    def start(self, now_s: float, for_s: float | None = None, holder: str = "") -> None:
        """Lets the policy drive for a time, or else on a lease. Ends a take-over that is gone."""
        if not self.emergency_stopped:
            self.started, self.stuck, self._twist = True, False, None
            self._leased, self.holder = for_s is None, holder
            self._end_s = now_s + (LEASE_S if for_s is None else for_s)
            if self._operator_is_silent(now_s):
                self._session = None

    def renew(self, now_s: float) -> None:
        """Extends a lease that still runs. It never starts a robot."""
        if self._leased and now_s < self._end_s:
            self._end_s = now_s + LEASE_S

    def stop(self) -> None:
        """Stops all but a person who holds a dead-man. A stock teleop may well be a program."""
        self._stop_policy()
        if self._twist is not None and not self._twist.is_stop:
            self._twist_refused_until_s = self._twist_s + LEASE_S
        self._twist = None

    def emergency_stop(self) -> None:
        self.emergency_stopped = True
        self.stop()

    def decide(self, now_s: float) -> Decision:
        if self.started and now_s >= self._end_s:
            self._stop_policy(Cause.LEASE_LAPSED if self._leased else Cause.TIME_UP)
        if self.emergency_stopped:
            return Decision(Cause.EMERGENCY_STOP)
        if self._session is not None:
            if self._operator_is_silent(now_s):
                return Decision(Cause.TELEOP_SILENT)
            return Decision(Cause.OPERATOR_DRIVES, self.limits.clamp(self._operator))
        if self._twist is not None and now_s - self._twist_s < TIMEOUT_S:
            return Decision(Cause.OPERATOR_DRIVES, self.limits.clamp(self._twist))
        if not self.started:
            return Decision(self._stopped_by)
        if self.stuck:
            return Decision(Cause.STUCK)
        if now_s - self._policy_s >= TIMEOUT_S:
            return Decision(Cause.POLICY_SILENT)
        return Decision(Cause.POLICY_DRIVES, self.limits.clamp(self._policy))

    def _stop_policy(self, cause: Cause = Cause.STOPPED) -> None:
        self.started, self.stuck, self._stopped_by = False, False, cause
        self.holder = ""

    def _operator_is_silent(self, now_s: float) -> bool:
        return now_s - self._operator_s >= OPERATOR_TIMEOUT_S
