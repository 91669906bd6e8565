"""What a recording's pictures show: nothing at all, one frozen view, or a view that moves.

A robot must judge each picture as it comes. A reader also has hindsight, and so finds more.
"""

from array import array

import numpy as np

from boxpush_core.camera import sight
from boxpush_core.command import Command, Limits
from boxpush_core.images import Pixels
from boxpush_core.labels.fates import Fate, Labels, Mask, Times

_PLAIN_S = 1.5  # Of driving. No wall fills the view for so long.
_PLAIN_LEVELS, _PLAIN_SHARE = 1.0, 0.04  # Of the brightness. A lens's shading bends less.
_CHANGE_LEVELS, _CHANGE_SHARE = 0.5, 0.025  # Of the brightness. Noise changes a cell less.
_STANDING_SHARE, _RUSHING_SHARE = 0.05, 0.2  # Of the cells. A printed clock changes fewer.
_STANDING_S, _STANDING_TRAVEL = 3.0, (0.3, 0.8)  # m, rad
_TORN_SHARE = 0.05  # Of the rows.
_MOST_TORN_SHARE = 0.6  # Of the frames.
_FILL_LEVELS = 3


class PictureLog:
    """Pictures are not held, and a frame's command is known only once the whole bag is read.

    So each is judged as if the robot drove, and `apply` acquits the repeats of one that stood.
    """

    def __init__(self, rate_hz: float) -> None:
        self._rate_hz = rate_hz
        self._sight = sight.Sight()
        self._fates, self._moved, self._plain = array("B"), array("B"), array("B")
        self._changed, self._filled = array("f"), array("f")
        self._last_view: sight.Floats | None = None

    def add(self, pixels: Pixels | None) -> None:
        """None stands for a picture that is taken on trust."""
        fate, moved, plain, changed, filled = Fate.SAMPLE, True, False, 1.0, 0.0
        if pixels is not None:
            reason = self._sight.look(pixels, len(self._fates) / self._rate_hz, Command(*Limits()))
            moved = self._sight.unmoved_s == 0
            if reason == sight.FROZEN:
                fate = Fate.FROZEN
                self._take_back(round((self._sight.blind_since_s or 0.0) * self._rate_hz))
            elif reason:
                fate = Fate.BLANK
            plain, changed = _is_plain(pixels, self._sight.cells), self._change(self._sight.cells)
            filled = _filled_share(pixels)
        self._fates.append(fate)
        self._moved.append(moved)
        self._plain.append(plain)
        self._changed.append(changed)
        self._filled.append(filled)

    def _take_back(self, first: int) -> None:
        frame = len(self._fates) - 1
        while frame >= first and self._fates[frame] == Fate.SAMPLE:
            self._fates[frame] = Fate.FROZEN
            frame -= 1

    def _change(self, cells: sight.Floats) -> float:
        """The share of the cells that differ from the view as it last came to stand."""
        share = _STANDING_SHARE
        if self._last_view is not None and self._last_view.shape == cells.shape:
            least = _CHANGE_LEVELS + _CHANGE_SHARE * cells.mean()
            share = np.count_nonzero(np.abs(cells - self._last_view) > least) / cells.size
        if share >= _STANDING_SHARE:
            self._last_view = cells
        return share

    @property
    def moved(self) -> Mask:
        """Whether each frame's view differs from that at the last change."""
        return np.array(self._moved, bool)

    def apply(self, labels: Labels, sent: Times) -> None:
        """`sent` is the command that the base was given after each frame."""
        fates, torn = np.array(self._fates), np.array(self._filled) > _TORN_SHARE
        # A picture shows what the command before it did.
        pace = np.minimum((np.abs(sent) / sight.SLOW).max(axis=1), 1)
        driven_s = np.roll(pace, 1) / self._rate_hz
        labels.hide(_spell_sums(fates == Fate.FROZEN, driven_s) >= sight.FROZEN_S, Fate.FROZEN)
        blank = fates == Fate.BLANK
        plain = np.array(self._plain, bool) | blank
        plain[1:-1] |= plain[:-2] & plain[2:]  # Noise may pass for an edge once.
        labels.hide(blank | (_spell_sums(plain, driven_s) > _PLAIN_S), Fate.BLANK)
        # What most pictures have there is the floor, a part of the robot, or a letterbox.
        if np.count_nonzero(self._filled) <= _MOST_TORN_SHARE * len(torn):
            labels.hide(torn, Fate.TORN)

    def halted(self, labels: Labels) -> Mask:
        """The frames that are told to move, in a view that stopped in full motion and stays.

        Either the base no longer obeys, or a frozen picture gets fresh noise on its way.
        """
        changed = np.array(self._changed)
        stands = changed < _STANDING_SHARE
        last_change = np.maximum.accumulate(np.where(stands, 0, np.arange(len(stands))))
        stands &= np.maximum(changed, np.append(0, changed[:-1]))[last_change] > _RUSHING_SHARE
        steps = np.abs(labels.actions) * labels.is_sample[:, None] / self._rate_hz
        told = steps.any(axis=1)
        far = _spell_sums(stands, (steps / _STANDING_TRAVEL).max(axis=1)) > 1
        return np.asarray(told & far & (_spell_sums(stands, told / self._rate_hz) > _STANDING_S))


def _spell_sums(within: Mask, values: Times) -> Times:
    """For each frame `within`, the sum of the values over its unbroken spell. Else zero."""
    spell = np.cumsum(~within)
    return np.asarray(np.bincount(spell, values * within)[spell] * within)


def _is_plain(pixels: Pixels, cells: sight.Floats) -> bool:
    """As paper or cloth over the lens: shading at most. A simulator's wall lacks even that."""
    limit = _PLAIN_LEVELS + _PLAIN_SHARE * cells.mean()
    if _bend(cells) > 4 * limit:  # Spares nearly every picture the rest.
        return False
    rows, columns = (size // 8 for size in pixels.shape[:2])
    blocks = pixels[: 8 * rows, : 8 * columns].reshape(rows, 8, columns, 8, 3)
    grain = blocks.std(axis=(1, 3)).min()
    return bool(0 < _bend(blocks.mean(axis=(1, 3)).astype(np.float32)) < limit + 2 * grain)


def _bend(cells: sight.Floats) -> float:
    return max(float(np.abs(np.diff(cells, 2, axis)).max(initial=0)) for axis in (0, 1))


def _filled_share(pixels: Pixels) -> float:
    """Of the rows, those at the bottom that have a colour which decoders paint for lost data."""
    red, _, blue = colour = pixels[-1, 0].tolist()
    if max(red, blue) > _FILL_LEVELS and max(abs(level - 128) for level in colour) > 1:
        return 0.0  # Neither black, the green of YUV zeros, nor grey.
    is_filled = (np.abs(pixels - np.array(colour, np.int16)) <= _FILL_LEVELS).all(axis=(1, 2))
    rows = int(np.argmin(is_filled[::-1]))
    above = pixels[max(len(pixels) - rows - 12, 0)]  # Clear of a JPEG's ripples.
    return rows / len(pixels) if np.median(above) > 32 else 0.0  # A dark floor fades.
