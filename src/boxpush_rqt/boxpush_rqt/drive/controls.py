"""A window's keys and a local pad as one device. Unlike a terminal, a window sees keys go up."""

import math

from boxpush_core.command import Limits
from boxpush_teleop.devices.intent import RELEASE, Contact, Intent
from boxpush_teleop.devices.keys import MOVES, key_command
from boxpush_teleop.devices.pad import Layout, Pad


class Controls:
    def __init__(self, layout: Layout, limits: Limits) -> None:
        self.pad = Pad(layout, limits)
        self.held: set[str] = set()
        self._limits = limits
        self._keyed_s = -math.inf

    def intent(self, now_s: float) -> Intent:
        moves = [MOVES[key] for key in self.held if key in MOVES]
        if not moves:
            return self.pad.intent(now_s) or RELEASE
        self._keyed_s = now_s
        forwards, leftwards = (max(-1, min(1, sum(axis))) for axis in zip(*moves, strict=True))
        return Intent(True, key_command(forwards, leftwards, self._limits))

    def contact(self, now_s: float) -> Contact | None:
        """What the keys drove is in no doubt."""
        contact = self.pad.contact(now_s)
        return contact and contact._replace(sure_s=max(contact.sure_s, self._keyed_s))
