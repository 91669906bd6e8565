"""What a person wants, whatever device they hold."""

import math
from enum import Enum
from typing import NamedTuple, Protocol

from boxpush_core.command import STOP, Command


class Intent(NamedTuple):
    driving: bool
    command: Command


RELEASE = Intent(False, STOP)
# The person keeps the robot but gives no command: the gate stops it, and no label is made.
HOLD = Intent(True, Command(math.nan, math.nan))


class Press(Enum):
    START = "start"
    SAVE = "save"
    DISCARD = "discard"
    ERASE = "erase"
    KIND = "kind"


class Device(Protocol):
    def intent(self, now_s: float) -> Intent | None:
        """None when the device cannot tell. Silence neither drives nor releases a robot."""
