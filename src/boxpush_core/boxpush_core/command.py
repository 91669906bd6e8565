"""A velocity command, and the limits that it must keep to."""

import math
from typing import NamedTuple

CONTROL_RATE_HZ = 5.0
# The frame_id of a TwistStamped that a policy chose, so that no bag passes it off as a label.
POLICY_FRAME_ID = "boxpush_policy"


class Command(NamedTuple):
    linear: float  # m/s, forwards
    angular: float  # rad/s, to the left

    @property
    def is_stop(self) -> bool:
        return self.linear == 0.0 and self.angular == 0.0

    @property
    def is_finite(self) -> bool:
        return math.isfinite(self.linear) and math.isfinite(self.angular)


STOP = Command(0.0, 0.0)


class Limits(NamedTuple):
    linear: float = 0.25  # m/s
    angular: float = 2.0  # rad/s

    def clamp(self, command: Command) -> Command:
        """The command within these limits; a stop if it holds NaN or infinity."""
        if not command.is_finite:
            return STOP
        return Command(
            max(-self.linear, min(self.linear, command.linear)),
            max(-self.angular, min(self.angular, command.angular)),
        )
