"""What a recording's pictures show: nothing at all, one frozen view, or a view that moves."""

from array import array

import numpy as np

from boxpush_core.camera import sight
from boxpush_core.command import Command, Limits
from boxpush_core.images import Pixels
from boxpush_core.labels.fates import Fate, Labels, Mask, Times


class PictureLog:
    """Pictures are not held, and a frame's command is known only once the whole bag is read.

    So each is judged as if the robot drove, and `apply` acquits the repeats of one that stood.
    """

    def __init__(self, rate_hz: float) -> None:
        self._rate_hz = rate_hz
        self._sight = sight.Sight()
        self._fates, self._moved = array("B"), array("B")

    def add(self, pixels: Pixels | None) -> None:
        """None stands for a picture that is taken on trust."""
        fate, moved = Fate.SAMPLE, True
        if pixels is not None:
            reason = self._sight.look(pixels, len(self._fates) / self._rate_hz, Command(*Limits()))
            moved = self._sight.unmoved_s == 0
            if reason == sight.FROZEN:
                fate = Fate.FROZEN
                self._take_back(round((self._sight.blind_since_s or 0.0) * self._rate_hz))
            elif reason:
                fate = Fate.BLANK
        self._fates.append(fate)
        self._moved.append(moved)

    def _take_back(self, first: int) -> None:
        frame = len(self._fates) - 1
        while frame >= first and self._fates[frame] == Fate.SAMPLE:
            self._fates[frame] = Fate.FROZEN
            frame -= 1

    @property
    def moved(self) -> Mask:
        """Whether each frame's view differs from that at the last change."""
        return np.array(self._moved, bool)

    def apply(self, labels: Labels, sent: Times) -> None:
        """`sent` is the command that the base was given after each frame."""
        fates = np.array(self._fates)
        repeats = fates == Fate.FROZEN
        spell = np.cumsum(~repeats)
        driven = (np.abs(sent) >= sight.SLOW).any(axis=1)
        # A picture shows what the command before it did.
        driven_s = np.bincount(spell, repeats & np.roll(driven, 1)) / self._rate_hz
        labels.hide(repeats & (driven_s[spell] >= sight.FROZEN_S), Fate.FROZEN)
        labels.hide(fates == Fate.BLANK, Fate.BLANK)
