"""Whether a camera's pictures can be driven on. Robots and the bag reader both ask here."""

import functools
from collections import deque

import numpy as np
from numpy.typing import NDArray

from boxpush_core.command import Command
from boxpush_core.images import Pixels

DARK = "the picture is black: uncover the lens, or turn on the light."
WHITE = "the picture is white: shade the camera, or shorten its exposure."
FROZEN = "the camera repeats one picture while the robot drives: restart its driver."

FROZEN_S = 0.55  # Of driving on repeats. Longer than motors lag, and the wheels stop within 1 s.

_ROWS, _COLUMNS = 9, 12
_BUFFERS = 4  # A driver that hangs may go round this many old pictures.
SLOW = Command(0.03, 0.15)  # Anything slower need not show in the picture.
_LONGEST_STEP_S = 0.4  # After a gap in the frames, nobody knows what the robot did.

Cells = NDArray[np.float32]


class Sight:
    """Judges the frames of one camera, in order.

    `blind_since_s` is the time of the first frame of the present blind spell. A frozen picture is
    noticed some frames after that. `unmoved_s` is for how long the robot has been told to move
    while its view stood still.
    """

    def __init__(self) -> None:
        self.blind_since_s: float | None = None
        self.unmoved_s = 0.0
        self._time_s: float | None = None
        self._recent: deque[bytes] = deque(maxlen=_BUFFERS)
        self._repeats_since_s: float | None = None
        self._driven_on_repeats_s = 0.0
        self._anchor: Cells | None = None

    def look(self, pixels: Pixels, time_s: float, command: Command) -> str:
        """Why `pixels` (height x width x RGB) cannot be driven on, or "" if they can.

        `command` was in force since the previous frame: STOP if that is unknown.
        """
        step_s = 0.0 if self._time_s is None else time_s - self._time_s
        self._time_s = time_s
        moving = abs(command.linear) >= SLOW.linear or abs(command.angular) >= SLOW.angular
        driven_s = min(max(step_s, 0.0), _LONGEST_STEP_S) if moving else 0.0

        cells = _cells(pixels)
        frozen = self._is_frozen(pixels.tobytes(), time_s, driven_s)
        reason = _blank(cells) or (FROZEN if frozen else "")
        if not reason:
            self.blind_since_s = None
        elif self.blind_since_s is None:
            self.blind_since_s = self._repeats_since_s if reason == FROZEN else time_s

        if self._anchor is None or np.mean(abs(cells - self._anchor) > 4) > 0.1:
            self._anchor, self.unmoved_s = cells, 0.0
        else:
            self.unmoved_s += driven_s
        return reason

    def _is_frozen(self, picture: bytes, time_s: float, driven_s: float) -> bool:
        if picture in self._recent:
            if self._repeats_since_s is None:
                self._repeats_since_s = time_s
            self._driven_on_repeats_s += driven_s
        else:
            self._recent.append(picture)
            self._repeats_since_s, self._driven_on_repeats_s = None, 0.0
        return self._driven_on_repeats_s >= FROZEN_S


def _blank(cells: Cells) -> str:
    if cells.max() < 16:
        return DARK
    return WHITE if cells.min() > 250 else ""


def _cells(pixels: Pixels) -> Cells:
    """Mean brightness on a coarse grid, in which a sensor's noise has averaged out."""
    height, width, _ = pixels.shape
    rows = pixels.reshape(height, -1).astype(np.float32)
    return _averager(_ROWS, height) @ rows @ _averager(_COLUMNS, 3 * width).T


@functools.cache
def _averager(parts: int, length: int) -> Cells:
    member = (
        np.arange(length) * min(parts, length) // length == np.arange(min(parts, length))[:, None]
    )
    return np.asarray(member / member.sum(axis=1, keepdims=True), np.float32)
