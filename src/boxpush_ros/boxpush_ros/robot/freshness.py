"""When a command or a frame is too old to act on."""

import math
import time
from collections.abc import Mapping
from typing import Any

MAX_DELAY_S = 0.25
_DRIFT_PER_MESSAGE_S = 0.0002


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

    def accepts(self, message_info: Mapping[str, Any]) -> bool:
        """For a message that has just come, from the second argument of rclpy's callback."""
        return self.is_fresh(message_info["source_timestamp"] / 1e9, time.monotonic(), time.time())
