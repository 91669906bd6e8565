"""The emergency stop on disk, where it outlasts the gate and a power cut."""

import os
from pathlib import Path


class Latch:
    def __init__(self, namespace: str) -> None:
        ros_home = Path(os.environ.get("ROS_HOME") or "~/.ros").expanduser()
        self.path = ros_home / "boxpush" / namespace.strip("/") / "emergency-stop"

    def is_set(self) -> bool:
        return self.path.exists()

    def set(self) -> None:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self.path.open("w") as file:
            os.fsync(file.fileno())

    def clear(self) -> None:
        if self.is_set():
            self.path.unlink()
