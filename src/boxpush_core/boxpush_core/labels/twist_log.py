"""From the messages on a velocity topic to labels: one episode, with no marks."""

from array import array
from typing import Any

import numpy as np
from numpy.typing import NDArray

from boxpush_core.labels.fates import (
    ROUNDING_S,
    Episode,
    Fate,
    Indices,
    Labels,
    Mask,
    Times,
    is_still,
    is_usable,
    newest_at,
)
from boxpush_core.labels.senders import find_intrusions

_SIDEWAYS_M_PER_S, _SIDEWAYS_SHARE = 0.001, 0.05  # Of the forward speed. Less is a stick's noise.
_SILENT_S, _SILENT_BEATS = 0.5, 3.5  # Most bases that time out do so after 0.5 s.
_LONGEST_WAIT_S = 10.0  # A stock teleop sends one zero when its dead-man is let go, then nothing.
_REPEATED_SHARE, _JITTER_SHARE = 0.1, 0.05
_FEWEST_BEATS, _QUICK_BEAT_S = 5, 0.25
_KEY_HELD_S = 1.5
_SKIPPED_BEATS, _SKIPPED_SHARE = 1.75, 0.05
_RUN_S = 5.0  # A steady sender runs for longer than this between two breaks.
# The view of a robot that heads for something far away may hardly change for two seconds.
_STANDING_S, _SURELY_STANDING_S = 1.0, 3.0
_STANDING_TRAVEL = (0.15, 0.4)  # m, rad. Less need not show in the picture.


class TwistLog:
    """A command holds until the next, since some senders only send changes."""

    def __init__(self) -> None:
        self._rows = array("d")
        self.strays = 0  # Messages of a second sender that `label` passed over.

    def __len__(self) -> int:
        return len(self._rows) // 3

    def add(self, twist: Any) -> None:
        self._rows.extend(
            (twist.linear.x, twist.angular.z, abs(twist.linear.y) + abs(twist.linear.z))
        )

    def forget(self) -> None:
        """Ends the command in force, without a new one."""
        self._rows.extend((np.nan, np.nan, 0.0))

    @property
    def commands(self) -> Times:
        """A row for each message; NaN where it holds no usable command."""
        commands = np.array(self._rows).reshape(-1, 3)[:, :2]
        return np.where(is_usable(commands)[:, None], commands, np.nan)

    def label(
        self, received_s: Times, wall_s: Times, moments_s: Times, heard_since_s: Times, moved: Mask
    ) -> Labels:
        """`wall_s` differs from `received_s` under a simulator's clock.

        No command holds from before `heard_since_s`: the next may have been missed in a pause.
        `moved` tells of each frame whether its view has changed.
        """
        labels = Labels.blank(len(moments_s), [Episode()])
        labels.episode[:] = 0
        if not len(self):
            return labels
        order = np.argsort(wall_s, kind="stable")
        contested, stray = find_intrusions(self.commands[order], wall_s[order])
        self.strays = int(stray.sum())
        order, contested = order[~stray], contested[~stray]
        commands, received_s = self.commands[order], received_s[order]

        newest = newest_at(received_s, moments_s)
        known = (newest >= 0) & (received_s[newest] >= heard_since_s) & is_usable(commands)[newest]
        labels.actions[known] = commands[newest[known]]
        labels.fate[known] = Fate.SAMPLE

        least = np.maximum(_SIDEWAYS_M_PER_S, _SIDEWAYS_SHARE * np.abs(commands[:, 0]))
        sideways = np.array(self._rows)[2::3][order] > least
        labels.withhold(sideways[newest], Fate.SIDEWAYS)
        labels.withhold(contested[newest], Fate.TWO_SENDERS)
        age_s = moments_s - received_s[newest]
        labels.withhold(age_s > _lifetimes_s(commands, received_s)[newest], Fate.SILENT)
        labels.withhold(_timed_out(labels.actions, newest, moments_s, moved), Fate.STANDING)
        return labels


def _lifetimes_s(commands: Times, received_s: Times) -> Times:
    """For how long each command speaks for a person: for ever, unless its sender keeps a beat.

    When such a sender falls silent it has died, and nobody drives, even if the base rolls on. A
    keyboard repeats a held key too, but often falls silent while the robot moves.
    """
    for_ever = np.full(len(commands), np.inf)
    intervals_s, moving = np.diff(received_s), ~is_still(commands) & is_usable(commands)
    if len(intervals_s) < _FEWEST_BEATS:
        return for_ever
    beat_s = float(np.median(intervals_s))
    silent_s = max(_SILENT_S, _SILENT_BEATS * beat_s)
    streaming = intervals_s <= silent_s
    streamed_s = intervals_s[streaming].sum()
    breaks = np.count_nonzero(~streaming & moving[:-1])
    is_quick = beat_s < _QUICK_BEAT_S
    repeats = (commands[1:] == commands[:-1]).all(axis=1)
    skips = intervals_s > _SKIPPED_BEATS * beat_s
    if repeats.mean() >= _REPEATED_SHARE:
        is_regular = np.median(np.abs(intervals_s - beat_s)) < _JITTER_SHARE * beat_s
        is_steady = (is_quick or is_regular) and streamed_s > max(breaks * _RUN_S, _KEY_HELD_S)
        # A keyboard waits before it repeats a new key.
        first_repeats = repeats & np.append(True, ~repeats[:-1]) & moving[:-1]
        is_steady &= 2 * np.count_nonzero(skips & first_repeats) <= first_repeats.sum()
    else:
        # A stick's noise hides that its sender repeats, but not that it hardly skips a beat.
        is_steady = is_quick and not breaks and streamed_s > _RUN_S
        is_steady &= skips.mean() < _SKIPPED_SHARE
    return np.where(moving, silent_s, max(silent_s, _LONGEST_WAIT_S)) if is_steady else for_ever


def _timed_out(
    actions: NDArray[np.float32], newest: Indices, moments_s: Times, moved: Mask
) -> Mask:
    """The frames from where the view came to stand under one moving command, up to the next one.

    The base does not start again by itself, so whatever changes the view later is something else.
    """
    position = np.arange(len(newest))
    commanded = np.diff(newest, prepend=-2) != 0
    first = np.maximum.accumulate(np.where(commanded | moved, position, 0))
    stood_s = moments_s - moments_s[first] + ROUNDING_S
    far = (np.abs(actions) * stood_s[:, None] > _STANDING_TRAVEL).any(axis=1)
    is_last = np.append(commanded[1:], True)
    stops = np.zeros(len(newest), bool)
    stops[first[far & (stood_s > np.where(is_last, _STANDING_S, _SURELY_STANDING_S))]] = True
    # The frame at which the command came is still the person's answer to it.
    last_stop = np.maximum.accumulate(np.where(stops, position, -1))
    last_command = np.maximum.accumulate(np.where(commanded, position, 0))
    return np.asarray((last_stop >= last_command) & ~commanded)
