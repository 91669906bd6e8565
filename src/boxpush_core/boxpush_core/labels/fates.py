"""What becomes of each selected frame: a sample, history for one, or nothing, and why."""

from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

UNSPECIFIED = "unspecified"
NO_EPISODE = -1
# As many frames before a sample are kept as the longest history that a recipe may ask for.
HISTORY_FRAMES = 32
# A shorter stop at an episode's end is the stick passing through zero.
IDLE_S = 0.5
_STILL = (0.001, 0.005)  # m/s, rad/s
# Keeps a command sent exactly half a step after its frame from being decided by rounding.
ROUNDING_S = 1e-6

Times = NDArray[np.float64]
Indices = NDArray[np.int64]
Mask = NDArray[np.bool_]


class Fate(IntEnum):
    """The numbers never change: a checkpoint knows its samples by a digest of them."""

    SAMPLE = 0
    # These may still be a sample's history.
    NO_COMMAND = 1
    NOT_DRIVEN = 2
    CONTESTED = 3
    RECORDING_ENDED = 4
    IDLE = 5
    # These are never seen.
    OUTSIDE = 6
    DISCARDED = 7
    ERASED = 8
    LEFT_OUT = 9
    BEYOND_MIX = 10
    BLANK = 11
    FROZEN = 12
    LATE = 13
    EMERGENCY_STOP = 14
    BLOCKED = 15
    TWO_SENDERS = 16
    SILENT = 17
    STANDING = 18
    SIDEWAYS = 19
    TORN = 20


REASONS = {
    Fate.NO_COMMAND: "with no command in force",
    Fate.NOT_DRIVEN: "in which no person drove",
    Fate.CONTESTED: "with two operators at once",
    Fate.RECORDING_ENDED: "just before a pause or the end",
    Fate.IDLE: "idle at an episode's ends",
    Fate.OUTSIDE: "driven with no episode open",
    Fate.DISCARDED: "discarded",
    Fate.ERASED: "erased",
    Fate.LEFT_OUT: "left out by the dataset file",
    Fate.BEYOND_MIX: "beyond the mix",
    Fate.BLANK: "with a blank picture, as from a covered lens",
    Fate.FROZEN: "with a frozen picture",
    Fate.TORN: "whose picture lacks its lower part",
    Fate.LATE: "that came out of order or too late",
    Fate.EMERGENCY_STOP: "during an emergency stop",
    Fate.BLOCKED: "whose command the gate did not let through",
    Fate.TWO_SENDERS: "while two senders took turns on the command topic",
    Fate.SILENT: "after the commands' sender fell silent",
    Fate.STANDING: "whose view stood still although the robot was told to move",
    Fate.SIDEWAYS: "with a sideways command (only differential bases are supported)",
}


class Episode(NamedTuple):
    kind: str = UNSPECIFIED
    view: str = UNSPECIFIED
    ending: str = "unmarked"  # Or saved, discarded, or open if it got no verdict.


@dataclass
class Labels:
    """One row for each selected frame."""

    actions: NDArray[np.float32]  # m/s, rad/s
    fate: NDArray[np.uint8]
    episode: Indices  # Into `episodes`, or NO_EPISODE.
    episodes: list[Episode]

    @classmethod
    def blank(cls, frames: int, episodes: list[Episode]) -> "Labels":
        fate = np.full(frames, Fate.NO_COMMAND, np.uint8)
        return cls(np.zeros((frames, 2), np.float32), fate, np.full(frames, NO_EPISODE), episodes)

    @property
    def is_sample(self) -> Mask:
        return np.asarray(self.fate == Fate.SAMPLE)

    @property
    def is_driven(self) -> Mask:
        """The samples, and what `keep_outside_episodes` would add to them."""
        return np.isin(self.fate, (Fate.SAMPLE, Fate.OUTSIDE))

    def withhold(self, frames: Mask, fate: Fate) -> None:
        """Takes the label from those of `frames` that have one. The first reason given stands."""
        self.fate[frames & self.is_driven] = fate

    def hide(self, frames: Mask, fate: Fate) -> None:
        """Keeps `frames` out of every history too."""
        self.fate[frames & (self.fate <= Fate.OUTSIDE)] = fate

    def keep_outside_episodes(self) -> None:
        """Makes each stretch that was driven with no episode open an episode, after the others."""
        outside = self.fate == Fate.OUTSIDE
        stretch = np.cumsum(np.diff(outside.astype(int), prepend=0) > 0)[outside]
        self.fate[outside] = Fate.SAMPLE
        self.episode[outside] = len(self.episodes) + stretch - 1
        self.episodes += [Episode()] * int(stretch.max(initial=0))

    def frames_by_episode(self, among: Mask | None = None) -> list[Indices]:
        """For each of `episodes`, its frames in order."""
        frames = np.arange(len(self.fate)) if among is None else np.flatnonzero(among)
        frames = frames[np.argsort(self.episode[frames], kind="stable")]
        starts = np.searchsorted(self.episode[frames], np.arange(len(self.episodes)))
        return np.split(frames, starts)[1:]

    def samples_by_kind(self) -> dict[str, int]:
        counts = np.bincount(self.episode[self.is_sample], minlength=len(self.episodes))
        totals: dict[str, int] = {}
        for episode, count in zip(self.episodes, counts.tolist(), strict=True):
            if count:
                totals[episode.kind] = totals.get(episode.kind, 0) + count
        return totals

    def end_with_recording(self, moments_s: Times, ends_s: Times | float) -> None:
        """Takes the label from frames whose command may have come after the recording ended."""
        self.withhold(moments_s > ends_s + ROUNDING_S, Fate.RECORDING_ENDED)

    def trim_idle(self, rate_hz: float) -> None:
        """Takes the label from standing still at an episode's ends. Waiting inside it stays."""
        for samples in self.frames_by_episode(self.is_sample):
            self.fate[samples[idle_ends(self.actions[samples], rate_hz)]] = Fate.IDLE

    def segments(self, fresh: Mask) -> tuple[Indices, Mask]:
        """The frames that training sees, and which of them start a run of consecutive ones.

        `fresh` marks the frames that follow a gap.
        """
        position = np.arange(len(self.fate))
        visible = self.fate < Fate.OUTSIDE
        edge = fresh | ~visible | ~np.roll(visible, 1) | (self.episode != np.roll(self.episode, 1))
        run = np.append(np.cumsum(edge), -1)
        next_sample = np.where(self.is_sample, position, len(position))
        next_sample = np.minimum.accumulate(next_sample[::-1])[::-1]
        needed = (run[next_sample] == run[:-1]) & (next_sample - position <= HISTORY_FRAMES)
        frames = np.flatnonzero(needed)
        return frames, edge[frames] | (np.diff(frames, prepend=-2) > 1)


def idle_ends(actions: NDArray[np.float32], rate_hz: float) -> Mask:
    """Which of one episode's samples are a long standstill at either of its ends."""
    moving = np.flatnonzero(~is_still(actions))
    idle = np.full(len(actions), not moving.size)
    if moving.size:
        for end in (idle[: moving[0]], idle[moving[-1] + 1 :]):
            end[:] = len(end) / rate_hz > IDLE_S
    return idle


def label_moments(frames_s: Times, rate_hz: float) -> Times:
    """Half a step after each frame: the command in force then is the one a policy would replace."""
    return frames_s + 0.5 / rate_hz


def newest_at(received_s: Times, moments_s: Times) -> Indices:
    """For each moment, the index of the newest message; -1 before the first."""
    order = np.argsort(received_s, kind="stable")
    newer = np.searchsorted(received_s[order], moments_s + ROUNDING_S, side="right")
    return np.asarray(np.append(-1, order)[newer])


def touches(spans_s: Times, from_s: Times, to_s: Times) -> Mask:
    """Whether each interval meets any of the spans, which are rows of a start and an end."""
    begun = np.searchsorted(np.sort(spans_s[:, 0]), to_s, side="right")
    return np.asarray(begun > np.searchsorted(np.sort(spans_s[:, 1]), from_s))


def is_still(actions: NDArray[np.float32] | Times) -> Mask:
    return np.asarray((np.abs(actions) < _STILL).all(axis=1))


def is_usable(commands: Times) -> Mask:
    """False for NaN, and for what would be infinite as a label."""
    return np.asarray((np.abs(commands) <= np.finfo(np.float32).max).all(axis=1))
