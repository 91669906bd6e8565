"""Receive times on one clock that never steps back, and the stretches that were recorded."""

import itertools
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Times = NDArray[np.float64]

# Messages of two publishers on one topic may be stored this far out of order.
DISORDER_S = 0.05


def seconds(times_ns: Sequence[int]) -> Times:
    """Since the first."""
    return np.asarray((np.array(times_ns) - times_ns[0]) / 1e9)


def clock_steps(times_s: Times, streams: list[NDArray[np.int64]]) -> list[int]:
    """The positions at which the clock stepped back. Each stream is one topic's positions.

    Only a step within a topic counts: a converted bag may store one topic after another.
    """
    suspects = [
        (stream[index + 1], stream[index])
        for stream in streams
        for index in np.flatnonzero(np.diff(times_s[stream]) < -DISORDER_S)
    ]
    steps: list[int] = []
    for after, before in sorted(suspects):
        if not steps or steps[-1] <= before:
            # Other topics may have seen the new clock first.
            middle_s = (times_s[before] + times_s[after]) / 2
            steps.append(int(before + np.argmax(times_s[before : after + 1] < middle_s)))
    return steps


def unwound(times_s: Times, steps: list[int], pause_s: float) -> Times:
    """Seconds from the start, in which each step back has become a pause."""
    result = np.empty_like(times_s)
    start_s = 0.0
    for begin, end in itertools.pairwise([0, *steps, len(times_s)]):
        result[begin:end] = times_s[begin:end] - times_s[begin:end].min() + start_s
        start_s = result[begin:end].max() + pause_s
    return result


def stretch_around(moments_s: Times, heard_s: Times, pause_s: float) -> tuple[Times, Times]:
    """For each of `moments_s`, when the recorder last began to hear anything and next ceased to."""
    heard_s = np.sort(heard_s)
    last = np.flatnonzero(np.diff(heard_s, append=np.inf) > pause_s)
    first = np.concatenate([[0], last[:-1] + 1])
    stretch = np.searchsorted(heard_s[last], moments_s)
    return heard_s[first[stretch]], heard_s[last[stretch]]
