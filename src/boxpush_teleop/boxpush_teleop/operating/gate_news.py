"""What a robot's gate last said, and so which commands the robot obeys."""

import math

from boxpush_core.command import Limits
from boxpush_teleop.devices.intent import Intent
from boxpush_teleop.recording.status import SILENT_AFTER_S

EMERGENCY_STOP = "emergency stop: the robot obeys nobody until 'boxpush fleet release'"
NO_GATE = "no word from the robot's gate: check onboard.launch.py and the network"


class GateNews:
    """A gate that was never heard is no problem: `operator` may drive something else."""

    def __init__(self) -> None:
        self.limits: Limits | None = None
        self._emergency_stopped = False
        self._heard_s = math.inf

    def heard(self, emergency_stopped: bool, now_s: float) -> None:
        self._emergency_stopped, self._heard_s = emergency_stopped, now_s

    def problems(self, now_s: float) -> list[str]:
        """Why the robot obeys no command now."""
        if now_s - self._heard_s > SILENT_AFTER_S:
            return [NO_GATE]
        return [EMERGENCY_STOP] if self._emergency_stopped else []

    def within_limits(self, intent: Intent) -> Intent:
        if self.limits is None or not intent.command.is_finite:
            return intent
        return intent._replace(command=self.limits.clamp(intent.command))

    def slows(self, wanted: Limits) -> bool:
        limits = self.limits or wanted
        return limits.linear < wanted.linear or limits.angular < wanted.angular

    @property
    def top_speed(self) -> str:
        if self.limits is None:
            return ""
        return f"the gate allows {self.limits.linear:g} m/s, {self.limits.angular:g} rad/s"
