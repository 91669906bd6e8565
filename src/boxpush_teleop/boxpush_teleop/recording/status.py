"""boxpush_msgs/RecordingStatus without ROS, and how it reads in a terminal."""

from collections.abc import Sequence
from typing import Any, NamedTuple

SILENT_AFTER_S = 1.5
NO_STATUS = "no word from the recorder: start record.launch.py on the robot, or check the network"


class Status(NamedTuple):
    bag: str = ""
    frame_rate_hz: float = 0.0
    free_bytes: float = 0.0
    kinds: Sequence[str] = ()
    samples: Sequence[int] = ()
    targets: Sequence[int] = ()
    problems: Sequence[str] = ()

    @classmethod
    def from_message(cls, message: Any) -> "Status":
        return cls(*(getattr(message, name) for name in cls._fields))

    @property
    def rates(self) -> str:
        return f"{self.frame_rate_hz:.1f} frames/s, {self.free_bytes / 1e9:.1f} GB free"

    @property
    def wanted(self) -> list[str]:
        return [kind for kind, target in zip(self.kinds, self.targets, strict=False) if target]

    @property
    def mix(self) -> str:
        rows = zip(self.kinds, self.samples, self.targets, strict=False)
        return ", ".join(
            f"{kind} {count}/{target}" if target else f"{kind} {count}"
            for kind, count, target in rows
            if count or target
        )


class LatestStatus:
    """The robot's last status. Its silence is a problem too."""

    def __init__(self) -> None:
        self._status = Status()
        self._heard_s = -float("inf")

    def heard(self, status: Status, now_s: float) -> None:
        self._status, self._heard_s = status, now_s

    def get(self, now_s: float) -> Status:
        if now_s - self._heard_s <= SILENT_AFTER_S:
            return self._status
        return self._status._replace(frame_rate_hz=0.0, problems=[NO_STATUS])
