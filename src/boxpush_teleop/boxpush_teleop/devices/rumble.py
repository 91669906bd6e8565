"""What the pad's motor says. joy rumbles for a second on each message, so we must end each buzz."""

from boxpush_teleop.devices.intent import Press

Pattern = tuple[float, ...]  # seconds on, off, on, ...

ALARM: Pattern = (0.9, 0.2, 0.9)
REFUSED: Pattern = (0.9,)
STILL_THERE: Pattern = (0.4,)


def confirmation(press: Press, done: bool, kind_number: int) -> Pattern:
    if not done:
        return REFUSED
    buzzes = {Press.START: 1, Press.ERASE: 1, Press.SAVE: 2, Press.DISCARD: 3}
    return (0.15, 0.15) * buzzes.get(press, kind_number)


class Rumble:
    def __init__(self) -> None:
        self._switches: list[tuple[float, float]] = []

    def play(self, pattern: Pattern, now_s: float) -> None:
        self._switches = [
            (now_s + sum(pattern[:step]), float(step % 2 == 0 and step < len(pattern)))
            for step in range(len(pattern) + 1)
        ]

    def due(self, now_s: float) -> float | None:
        """The intensity to switch to, if it is time for a switch."""
        if self._switches and self._switches[0][0] <= now_s:
            return self._switches.pop(0)[1]
        return None
