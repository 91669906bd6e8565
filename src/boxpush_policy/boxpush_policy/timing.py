"""When a command or a frame is too old to act on."""

import math

# Bridges one lost frame at 5 Hz, and still has the wheels stopped within 0.6 s.
TIMEOUT_S = 0.45
# At a slower rate, every step would come close to the time limit.
MIN_RATE_HZ = 3.0
MAX_DELAY_S = 0.25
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
_DRIFT_PER_MESSAGE_S = 0.0002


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


class Freshness:
    """Spots one sender's messages that were held up, as in the queue of a frozen process.

    The sender's clock need not agree with ours: a message is late if it took much longer than
    the quickest one did.
    """

    def __init__(self) -> None:
        self._sent_s = math.inf
        self._quickest_s = math.inf

    def is_fresh(self, sent_s: float, steady_s: float, wall_s: float) -> bool:
        """`sent_s` is on the sender's wall clock; the others are our own clocks now."""
        transit_s = steady_s - sent_s
        stepped_back = sent_s <= self._sent_s
        clocks_agree = 0 <= wall_s - sent_s <= MAX_DELAY_S
        self._sent_s = sent_s
        if stepped_back or clocks_agree:
            self._quickest_s = transit_s
        self._quickest_s = min(self._quickest_s + _DRIFT_PER_MESSAGE_S, transit_s)
        return transit_s - self._quickest_s <= MAX_DELAY_S
