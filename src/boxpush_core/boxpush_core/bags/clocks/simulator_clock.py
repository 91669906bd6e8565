"""A simulator's own time, for a bag that holds /clock but was recorded on the wall clock."""

from array import array
from collections import Counter
from contextlib import suppress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from boxpush_core.bags import message_types as types
from boxpush_core.bags.bag import Bag
from boxpush_core.bags.camera import read_frames
from boxpush_core.bags.clocks import timeline
from boxpush_core.bags.clocks.lateness import SAME_CLOCK_S
from boxpush_core.bags.containers.storage import Topic
from boxpush_core.bags.messages import decode, nanoseconds
from boxpush_core.errors import UserError

_FINEST_NS = 5_000_000  # Gazebo sends a thousand ticks a second, and decoding them all is slow.
_SAME_S = 0.1


class SimulatedTime(NamedTuple):
    times_ns: NDArray[np.int64]  # When each of the bag's messages came, in the order of recording.
    speed: float  # Simulated seconds in a real one.


def simulated_time(bag: Bag, counts: Counter[Topic], camera: Topic) -> SimulatedTime | None:
    """Takes a pass over the bag. None if its receive times are already the camera's time."""
    clocks = [topic for topic in counts if topic.type == types.CLOCK]
    if not clocks:
        return None
    survey = _Survey(min(clocks, key=lambda topic: len(topic.name)))
    stamp_lag_s = np.inf
    for frame in read_frames(
        bag, camera, survey.select, lambda _: None, survey.wanted, survey.take
    ):
        with suppress(UserError):
            if survey.needs_frame:
                stamp_lag_s = (frame.place - frame.unpack().stamp_ns) / 1e9
                survey.needs_frame = False
    if len(set(survey.ticks_ns)) < 2:
        return None
    wall_ns, ticks, ticks_ns = map(np.array, (survey.wall_ns, survey.ticks, survey.ticks_ns))
    lags_s = (wall_ns[ticks] - ticks_ns) / 1e9
    if np.quantile(np.abs(lags_s), 0.95) < _SAME_S:
        return None
    # A real robot's recorder may overhear the clock of somebody's simulator.
    if abs(stamp_lag_s) < SAME_CLOCK_S < np.abs(lags_s).min():
        return None
    wall_s = timeline.seconds(survey.wall_ns)
    wall_s = timeline.unwound(wall_s, timeline.clock_steps(wall_s, [ticks]), _SAME_S)
    times_s, speed = _between_ticks(wall_s, wall_s[ticks], timeline.seconds(survey.ticks_ns))
    return SimulatedTime(ticks_ns[0] + np.round(times_s * 1e9).astype(np.int64), speed)


def _between_ticks(
    wall_s: timeline.Times, heard_s: timeline.Times, ticks_s: timeline.Times
) -> tuple[timeline.Times, float]:
    heard_s = np.maximum.accumulate(heard_s)
    # The clock stands until a reset, which is then read like any other step back.
    advances_s = np.maximum(np.diff(ticks_s, prepend=0.0), 0.0)
    elapsed_s = np.cumsum(advances_s)
    speed = float(elapsed_s[-1] / max(heard_s[-1] - heard_s[0], 1e-9))
    rewound_s = (elapsed_s - ticks_s)[np.maximum(np.searchsorted(heard_s, wall_s, "right") - 1, 0)]
    beyond_s = wall_s - np.clip(wall_s, heard_s[0], heard_s[-1])
    return np.interp(wall_s, heard_s, elapsed_s) - rewound_s + speed * beyond_s, speed


class _Survey:
    def __init__(self, clock: Topic) -> None:
        self._clock = clock
        self.wall_ns, self.ticks, self.ticks_ns = array("q"), array("q"), array("q")
        self.needs_frame = True

    def select(self, time_ns: int) -> int | None:
        self.wall_ns.append(time_ns)
        return time_ns if self.needs_frame else None

    def wanted(self, topic: Topic, time_ns: int) -> bool:
        self.wall_ns.append(time_ns)
        if topic != self._clock:
            return False
        return not self.ticks or abs(time_ns - self.wall_ns[self.ticks[-1]]) >= _FINEST_NS

    def take(self, topic: Topic, data: bytes) -> None:
        with suppress(UserError):
            self.ticks_ns.append(nanoseconds(decode(data, topic).clock))
            self.ticks.append(len(self.wall_ns) - 1)
