"""Notices, on the robot, what would spoil a recording."""

import os
import shutil
from collections import deque
from pathlib import Path

from boxpush_core.camera.stamps import is_repeat
from boxpush_core.command import CONTROL_RATE_HZ

STALLED_AFTER_S = 0.6
RATE_WINDOW_S = 2.0
SLOWEST_RATE_HZ = 0.8 * CONTROL_RATE_HZ
UNWRITTEN_AFTER_S = 2.0
LOW_DISK_GB = 1.0


def disk_problems(free_bytes: float, low_gb: float = LOW_DISK_GB) -> list[str]:
    return [f"disk low: under {low_gb:g} GB left for the bag"] if free_bytes < low_gb * 1e9 else []


class CameraHealth:
    def __init__(self, topic: str) -> None:
        self._topic = topic
        self._arrivals_s: deque[float] = deque()
        self._stamp_ns = 0

    def heard(self, now_s: float, stamp_ns: int, size_bytes: int) -> bool:
        """Whether this was a new picture. A hung camera may send empty ones, or one for ever."""
        if not size_bytes or is_repeat(stamp_ns, self._stamp_ns):
            return False
        self._stamp_ns = stamp_ns
        self._arrivals_s.append(now_s)
        while self._arrivals_s[0] < now_s - RATE_WINDOW_S:
            self._arrivals_s.popleft()
        return True

    def rate_hz(self, now_s: float) -> float:
        arrivals_s = self._arrivals_s
        if self.is_stalled(now_s) or arrivals_s[-1] == arrivals_s[0]:
            return 0.0
        return (len(arrivals_s) - 1) / (arrivals_s[-1] - arrivals_s[0])

    def is_stalled(self, now_s: float) -> bool:
        return not self._arrivals_s or now_s - self._arrivals_s[-1] > STALLED_AFTER_S

    def problems(self, now_s: float) -> list[str]:
        if self.is_stalled(now_s):
            return [f"camera stalled: no new frame on {self._topic}"]
        if 0 < self.rate_hz(now_s) < SLOWEST_RATE_HZ:
            return [f"camera too slow: training needs {CONTROL_RATE_HZ:g} frames/s"]
        return []


class BagHealth:
    """Judges the recorder by its files: DDS takes many seconds to notice a dead listener."""

    def __init__(self, bag: Path) -> None:
        self._bag = bag
        self._size_bytes = 0
        self._grew_s = -float("inf")

    def measure(self, now_s: float) -> None:
        size_bytes = sum(path.stat().st_size for path in self._files())
        if size_bytes > self._size_bytes:
            self._grew_s = now_s
        self._size_bytes = size_bytes

    def is_growing(self, now_s: float) -> bool:
        return now_s - self._grew_s <= UNWRITTEN_AFTER_S

    def free_bytes(self) -> int:
        return shutil.disk_usage(self._bag.parent).free

    def sync(self) -> None:
        """The recorder never does, so a flat battery would cost the last half minute."""
        for path in self._files():
            with path.open("rb") as file:
                os.fsync(file.fileno())

    def _files(self) -> list[Path]:
        return list(self._bag.glob("*.mcap"))
