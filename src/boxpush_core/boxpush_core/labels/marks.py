"""boxpush_msgs/Operator and boxpush_msgs/Verdict without ROS. The .msg files explain the fields."""

from enum import IntEnum
from typing import Any, NamedTuple

from boxpush_core.command import Command

KINDS = ("single", "static", "dynamic", "recovery")
VIEWS = ("direct", "onboard")
# After this long without a message the gate holds zero, so the last command is no label either.
OPERATOR_TIMEOUT_S = 0.3  # Six messages.
# Samples of each kind in the paper's best dataset, that of pi_static.
STATIC_MIX = {"single": 6000, "static": 12000, "recovery": 2000}


class Action(IntEnum):
    SAVE = 0
    DISCARD = 1
    ERASE = 2


class Verdict(NamedTuple):
    action: int
    episode: int = 0
    from_s: float = 0.0
    to_s: float = 0.0


class OperatorState(NamedTuple):
    session: int
    time_s: float
    driving: bool
    linear: float
    angular: float
    episode: int = 0
    kind: str = ""
    view: str = ""
    verdicts: tuple[Verdict, ...] = ()

    @property
    def command(self) -> Command:
        return Command(self.linear, self.angular)

    @classmethod
    def from_message(cls, message: Any) -> "OperatorState":
        fields = {name: getattr(message, name) for name in cls._fields}
        fields["verdicts"] = tuple(
            Verdict(v.action, v.episode, v.from_s, v.to_s) for v in message.verdicts
        )
        return cls(**fields)
