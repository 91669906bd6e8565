"""Whether a camera's pictures can be driven on. Robots and the bag reader both ask here."""

import functools
from collections import deque

import numpy as np
from numpy.typing import NDArray

from boxpush_core.command import Command
from boxpush_core.images import Pixels

DARK = "the picture is black: uncover the lens, or turn on the light."
WHITE = "the picture is white: shade the camera, or shorten its exposure."
ONE_COLOUR = "the picture is one pure colour: uncover the lens, or restart the camera's driver."
NOISE = "the picture is only noise: check the camera and its cable."
FROZEN = "the camera repeats one picture while the robot drives: restart its driver."

FROZEN_S = 0.55  # Of driving on repeats. Longer than motors lag, and the wheels stop within 1 s.
SLOW = Command(0.03, 0.15)  # Time under a slower command counts only in proportion.

_LONGEST_STEP_S = 0.4  # After a gap in the frames, nobody knows what the robot did.
_BUFFERS = 8  # A driver that hangs may go round this many old pictures.
_SETTLED_SHARE = 0.03  # Of a picture's bytes.

_ROWS, _COLUMNS = 18, 24
_EDGE, _CHANGE = 0.08, 0.03  # Of the contrast between two cells, as the logarithm of their ratio.
_MOVED_SHARE = 0.7  # Of the edges. Passing robots hide fewer.
_NEW_EDGE_WEIGHT = 0.2  # Passing robots bring those too.
_CARRIED_WEIGHT = 0.05  # Of the lower middle, where the pusher and its box travel along.

Floats = NDArray[np.float32]


class Sight:
    """Judges the frames of one camera, in order.

    `blind_since_s` is the time of the first frame of the present blind spell. A frozen picture is
    noticed some frames after that. `unmoved_s` is for how long the robot has been told to move
    while its view stood still. `cells` is the last picture's brightness on a coarse grid.
    """

    def __init__(self) -> None:
        self.blind_since_s: float | None = None
        self.unmoved_s = 0.0
        self.cells: Floats = np.zeros((0, 0), np.float32)
        self._time_s: float | None = None
        self._repeats = _Repeats()
        self._landmarks: _Landmarks | None = None

    @property
    def is_repeating(self) -> bool:
        """No new picture for a while, driven or not. Only a noise-free camera may do that."""
        since_s = self._repeats.since_s
        return since_s is not None and (self._time_s or 0.0) - since_s >= FROZEN_S

    def look(self, pixels: Pixels, time_s: float, command: Command) -> str:
        """Why `pixels` (height x width x RGB) cannot be driven on, or "" if they can.

        `command` was in force since the previous frame: STOP if that is unknown.
        """
        step_s = 0.0 if self._time_s is None else time_s - self._time_s
        self._time_s = time_s
        pace = max(abs(command.linear) / SLOW.linear, abs(command.angular) / SLOW.angular)
        driven_s = min(max(step_s, 0.0), _LONGEST_STEP_S) * min(1.0, pace)

        cells = self.cells = _cells(pixels, _ROWS, _COLUMNS)
        frozen = self._repeats.add(pixels, time_s, driven_s, command.linear)
        reason = _blankness(pixels, cells) or (FROZEN if frozen else "")
        if not reason:
            self.blind_since_s = None
        elif self.blind_since_s is None:
            self.blind_since_s = self._repeats.since_s if reason == FROZEN else time_s

        # Ratios, which flicker and exposure leave alone. The offset quietens the noise of shadows.
        contrasts = _steps(np.log(cells + 16))
        if self._landmarks is None or self._landmarks.have_moved(contrasts):
            self._landmarks, self.unmoved_s = _Landmarks(contrasts, cells.shape), 0.0
        else:
            self.unmoved_s += driven_s
        return reason


class _Repeats:
    """Tells a frozen camera from a noise-free one whose robot rests, or is held fast.

    A camera freezes in full motion. A robot that runs into something settles: its last change of
    view is tiny. A real sensor's noise changes most bytes, so there every repeat counts.
    """

    def __init__(self) -> None:
        self.since_s: float | None = None
        self._pictures: deque[bytes] = deque(maxlen=_BUFFERS)
        self._driven_s = 0.0
        self._previous: Pixels | None = None
        self._largest_change = 0.0
        self._settled_linear: float | None = None  # The speed that it was told when it settled.

    def add(self, pixels: Pixels, time_s: float, driven_s: float, linear: float) -> bool:
        """Whether the camera is frozen."""
        picture = pixels.tobytes()
        change = self._change(np.frombuffer(picture, np.uint8))
        if change:
            settled = driven_s and change < min(_SETTLED_SHARE, self._largest_change / 2)
            self._settled_linear = linear if settled else None
        if picture not in self._pictures:
            self._pictures.append(picture)
            self.since_s, self._driven_s = None, 0.0
            return False
        if self.since_s is None:
            self.since_s = time_s
        # Whatever holds a robot lets it back away.
        if driven_s and (self._settled_linear is None or self._settled_linear * linear < 0):
            # No lag of the motors jumps back to an older picture.
            self._driven_s += FROZEN_S if change >= _SETTLED_SHARE else driven_s
        return self._driven_s >= FROZEN_S

    def _change(self, picture: Pixels) -> float:
        previous, self._previous = self._previous, picture
        if previous is None or previous.size != picture.size:
            return 0.0
        change = np.count_nonzero(previous != picture) / picture.size
        self._largest_change = max(self._largest_change, change)
        return change


class _Landmarks:
    """The edges of the view as it last stood. Slow motion adds up until they are gone."""

    def __init__(self, contrasts: Floats, grid: tuple[int, ...]) -> None:
        self._contrasts = contrasts
        weights, is_edge = _weights(grid), np.abs(contrasts) > _EDGE
        self._weights = np.where(is_edge, weights, _NEW_EDGE_WEIGHT * weights)
        self._enough = _MOVED_SHARE * float(weights @ is_edge) + 1

    def have_moved(self, contrasts: Floats) -> bool:
        if contrasts.shape != self._contrasts.shape:
            return True
        return float(self._weights @ (np.abs(contrasts - self._contrasts) > _CHANGE)) > self._enough


def _blankness(pixels: Pixels, cells: Floats) -> str:
    """A plain wall has no edges either, so a picture must also be unlike any lit surface."""
    brightest = float(cells.max())
    if brightest < 12:
        return DARK
    if brightest > 235 and cells.min() > 235 and pixels.min() > 180:
        return WHITE
    if brightest < 40:
        return DARK if _sharpest_edge(pixels) < 2 + 0.6 * _grain(pixels) else ""
    height, width, _ = pixels.shape
    # One pixel and two rows clear nearly every frame.
    if _is_pure(pixels[height // 2, width // 2]) and _is_pure(pixels.mean(axis=(0, 1))):
        return ONE_COLOUR if _sharpest_edge(pixels) < 0.2 * brightest else ""
    if _grain(pixels[:2]) > 10 and (grain := _grain(pixels)) > 11:
        return NOISE if _sharpest_edge(pixels) < 0.6 * grain else ""
    return ""


def _is_pure(colour: NDArray[np.generic]) -> bool:
    """As light through a finger, or a YUV buffer of zeros."""
    _, second, first = sorted(colour.tolist())
    return bool(first > 3 * second)


def _grain(pixels: Pixels) -> float:
    """The mean difference between a pixel and the one below."""
    steps = np.abs(np.subtract(pixels[1:], pixels[:-1], dtype=np.float32))
    return float(steps.sum()) / max(steps.size, 1)


def _sharpest_edge(pixels: Pixels) -> float:
    return float(np.abs(_steps(_cells(pixels, _ROWS // 2, _COLUMNS // 2))).max(initial=0))


def _cells(pixels: Pixels, rows: int, columns: int) -> Floats:
    """Mean brightness on about this grid, in which a sensor's noise has averaged out."""
    height, width, _ = pixels.shape
    down, across = max(height // rows, 1), max(width // columns, 1)
    rows, columns = height // down, width // across
    whole = pixels[: rows * down, : columns * across].astype(np.float32)
    sums = (_ones(down) @ whole.reshape(rows, down, -1)).reshape(-1, 3 * across) @ _ones(3 * across)
    return np.asarray(sums.reshape(rows, columns) / (3 * down * across), np.float32)


def _steps(cells: Floats) -> Floats:
    """From each cell to the one on its right, and then to the one below."""
    return np.concatenate((cells[:, 1:] - cells[:, :-1], cells[1:] - cells[:-1]), axis=None)


@functools.cache
def _ones(length: int) -> Floats:
    return np.ones(length, np.float32)


@functools.cache
def _weights(grid: tuple[int, int]) -> Floats:
    """What each of `_steps` says about the robot's own motion."""
    rows, columns = grid
    weights = np.ones(grid, np.float32)
    weights[rows // 4 :, columns // 6 : columns - columns // 6] = _CARRIED_WEIGHT
    return np.concatenate((weights[:, 1:], weights[1:]), axis=None)
