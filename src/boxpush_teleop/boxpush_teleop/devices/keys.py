"""Driving by keys, and how to do that safely from a terminal, which reports no key going up."""

import math
import re

from boxpush_core.command import STOP, Command, Limits
from boxpush_teleop.devices.intent import HOLD, RELEASE, Intent, Press

# Forwards and leftwards. A terminal repeats only one key, so the curves have keys of their own.
MOVES = {
    **{"q": (1, 1), "w": (1, 0), "e": (1, -1)},
    **{"a": (0, 1), "d": (0, -1)},
    **{"z": (-1, -1), "s": (-1, 0), "c": (-1, 1)},
    " ": (0, 0),
}
PRESSES = {
    "1": Press.START,
    "2": Press.SAVE,
    "3": Press.DISCARD,
    "4": Press.ERASE,
    "5": Press.KIND,
}
RELEASE_KEY = "r"
MARKS_HELP = "   ".join(f"{key} {press.value}" for key, press in PRESSES.items())

FIRST_PRESS_S = 0.5  # bridges the usual wait before a held key repeats
REPEAT_S = 0.2
_LONGEST_REPEAT_DELAY_S = 0.7
_MOST_KEYS_AT_ONCE = 3
_ARROWS = {"A": "w", "B": "s", "C": "d", "D": "a"}
_KEY = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]?|O.?|.)?|.", re.DOTALL)


def key_command(forwards: float, leftwards: float, limits: Limits) -> Command:
    """Full speed; on a curve half the turn rate, which keeps a box between the fingers."""
    turn = 0.5 if forwards else 1.0
    return Command(forwards * limits.linear, leftwards * turn * limits.angular)


def _split(text: str) -> list[str]:
    return [
        _ARROWS.get(key[-1], key) if len(key) > 2 else key.lower() for key in _KEY.findall(text)
    ]


class TerminalKeys:
    """A key drives for a moment and must repeat to go on.

    Keys that stop coming may mean a dead connection, so only the release key ends a take-over.
    """

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._resting: Intent | None = None
        self._command = STOP
        self._until_s = -math.inf
        self._last_key = ""
        self._last_key_s = -math.inf

    def typed(self, text: str, now_s: float) -> list[Press]:
        """Takes what one read of the terminal gave, and returns the presses in it."""
        keys = _split(text)
        if len(set(keys)) > _MOST_KEYS_AT_ONCE:
            self._until_s = -math.inf  # pasted, or held up on the way: not what is wanted now
            return []
        presses = []
        for key in keys:
            since_s = now_s - self._last_key_s if key == self._last_key else math.inf
            self._last_key, self._last_key_s = key, now_s
            if key in MOVES:
                self._resting = HOLD
                self._command = key_command(*MOVES[key], self._limits)
                self._until_s = now_s + (REPEAT_S if since_s < REPEAT_S else FIRST_PRESS_S)
                continue
            self._until_s = -math.inf
            if key == RELEASE_KEY:
                self._resting = RELEASE
            elif key in PRESSES and since_s > _LONGEST_REPEAT_DELAY_S:
                presses.append(PRESSES[key])
        return presses

    def intent(self, now_s: float) -> Intent | None:
        return Intent(True, self._command) if now_s < self._until_s else self._resting

    def contact(self, now_s: float) -> None:
        """A key's command ends by itself."""
