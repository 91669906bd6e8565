"""How long a command, a start and an order stay good."""

import math

# Bridges one lost frame at 5 Hz, and still has the wheels stopped within 0.6 s.
TIMEOUT_S = 0.45
# At a slower rate, every step would come close to the time limit.
MIN_RATE_HZ = 3.0
# How long a leased start outlives its last renewal. It bridges a stall of the Wi-Fi, and still
# has the wheels stopped within 5 s.
LEASE_S = 4.5
UNATTENDED_S = 60.0  # How long a start with no lease lasts, unless it states a time.
MAX_UNATTENDED_S = 86_400.0
# Commands that leave the picture unchanged raise an alarm, and later stop the robot. The wait is
# for the jams in a fleet, most of which end by themselves.
STUCK_ALARM_S, STUCK_STOP_S = 4.0, 15.0
_FROZEN_S = 2.0
_DRAIN_S = 4.0  # DDS may take until its next heartbeat, 3 s on, to deliver what waited.


class Pulse:
    """Notices that this process was frozen, so that what queued up meanwhile is not obeyed."""

    def __init__(self) -> None:
        self._beat_s = math.inf
        self._thawed_s = -math.inf

    def beat(self, now_s: float) -> None:
        if now_s - self._beat_s > _FROZEN_S:
            self._thawed_s = now_s
        self._beat_s = now_s

    def just_thawed(self, now_s: float) -> bool:
        self.beat(now_s)
        return now_s - self._thawed_s < _DRAIN_S
