"""Which of a camera's frames the model sees. The bag reader and the policy node both ask here."""

import math
from enum import Enum

# One lost frame at the model's rate is bridged; two in a row are a gap.
GAP_PERIODS = 2.5
_AVERAGED_INTERVALS = 10


class Choice(Enum):
    SKIP = "skip"
    NEXT = "next"
    FIRST = "first"  # Take it, and start a fresh history.


class FrameSelector:
    """Takes the frame nearest to each tick of a steady clock at `rate_hz`.

    Ticks do not move with the frames taken, so the rate holds on average even when the camera's
    is no multiple of it. Of a slower camera every frame is taken.
    """

    def __init__(self, rate_hz: float) -> None:
        self._period_s = 1.0 / rate_hz
        self.reset()

    def reset(self) -> None:
        """Makes the next frame a first one."""
        self._offered_s = self._taken_s = self._tick_s = -math.inf
        self._interval_s = 0.0  # The camera's, averaged.
        self._intervals = 0

    def offer(self, time_s: float) -> Choice:
        """Call it with the receive time of every frame, in the order of arrival."""
        since_s = time_s - self._offered_s
        if since_s < 0 or time_s - self._taken_s > GAP_PERIODS * self._period_s:
            self.reset()
            self._offered_s = self._taken_s = time_s
            self._tick_s = time_s + self._period_s
            return Choice.FIRST
        self._offered_s = time_s
        self._intervals = min(self._intervals + 1, _AVERAGED_INTERVALS)
        self._interval_s += (since_s - self._interval_s) / self._intervals
        if since_s == 0 or time_s + self._interval_s / 2 < self._tick_s:
            return Choice.SKIP
        self._taken_s = time_s
        # Ticks that a stalling camera missed are not made up for with a burst.
        self._tick_s = max(self._tick_s, time_s - self._interval_s) + self._period_s
        return Choice.NEXT
