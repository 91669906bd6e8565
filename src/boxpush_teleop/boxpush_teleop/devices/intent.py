"""What a person wants, whatever device they hold."""

import math
from enum import Enum, auto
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

    @property
    def service(self) -> str:
        """Through which a window presses this button of a robot's station."""
        return f"operator/{self.value}"


class Doubt(Enum):
    NONE = auto()
    RISING = auto()  # time to ask for a sign of life
    LOST = auto()


class Contact(NamedTuple):
    """Whether a device that repeats its last state by itself still speaks for the person."""

    doubt: Doubt
    sure_s: float  # until when it certainly did


class Device(Protocol):
    def intent(self, now_s: float) -> Intent | None:
        """None when the device cannot tell. Silence neither drives nor releases a robot."""

    def contact(self, now_s: float) -> Contact | None:
        """None when no command rests on a repeated state."""
