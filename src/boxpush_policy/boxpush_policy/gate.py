"""Who drives: the emergency stop comes first, then the operator, then the policy."""

import math
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from boxpush_core.command import STOP, Command, Limits
from boxpush_core.marks import OPERATOR_TIMEOUT_S
from boxpush_policy.timing import LEASE_S, TIMEOUT_S

HOLD = Command(math.nan, math.nan)  # A person has the robot, but gives no command.


class Driver(IntEnum):
    """As in boxpush_msgs/GateState."""

    NOBODY = 0
    POLICY = 1
    OPERATOR = 2


class Decision(NamedTuple):
    driver: Driver
    reason: str
    command: Command = STOP


@dataclass
class Gate:
    limits: Limits
    started: bool = False
    emergency_stopped: bool = False
    _lease_end_s: float = math.inf
    _lease_lapsed: bool = False
    _session: int | None = None  # Of the teleop that has taken over.
    _operator: Command = STOP
    _operator_s: float = -math.inf
    _policy: Command = STOP
    _policy_s: float = -math.inf

    def heard_policy(self, command: Command, now_s: float) -> None:
        self._policy, self._policy_s = command, now_s

    def heard_operator(self, session: int, driving: bool, command: Command, now_s: float) -> None:
        if not driving:
            # Another teleop that merely idles must not set a held robot going.
            if session == self._session:
                self._session = None
        elif self._session in (None, session) or self._operator_is_silent(now_s):
            self._session, self._operator, self._operator_s = session, command, now_s

    def start(self, now_s: float, leased: bool = False) -> None:
        """Lets the policy drive, and ends a take-over whose teleop is gone."""
        if not self.emergency_stopped:
            self.started, self._lease_lapsed = True, False
            self._lease_end_s = now_s + LEASE_S if leased else math.inf
            if self._operator_is_silent(now_s):
                self._session = None

    def renew(self, now_s: float) -> None:
        """Extends a lease that still runs. It never starts a robot."""
        if now_s < self._lease_end_s < math.inf:
            self._lease_end_s = now_s + LEASE_S

    def emergency_stop(self) -> None:
        self.emergency_stopped, self.started = True, False

    def decide(self, now_s: float) -> Decision:
        if self.started and now_s >= self._lease_end_s:
            self.started, self._lease_lapsed = False, True
        if self.emergency_stopped:
            return Decision(Driver.NOBODY, "emergency stop: call gate/release")
        if self._session is not None:
            if self._operator_is_silent(now_s):
                reason = "teleop went silent: press and release the dead-man, or call gate/start"
                return Decision(Driver.OPERATOR, reason)
            return Decision(
                Driver.OPERATOR, "the operator drives", self.limits.clamp(self._operator)
            )
        if not self.started:
            why = ", as its lease was not renewed" if self._lease_lapsed else ""
            return Decision(Driver.NOBODY, f"stopped{why}: call gate/start")
        if now_s - self._policy_s >= TIMEOUT_S:
            return Decision(Driver.NOBODY, "the policy is silent")
        return Decision(Driver.POLICY, "the policy drives", self.limits.clamp(self._policy))

    def _operator_is_silent(self, now_s: float) -> bool:
        return now_s - self._operator_s >= OPERATOR_TIMEOUT_S
