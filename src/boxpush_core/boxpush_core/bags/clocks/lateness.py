"""How long each frame took to reach the recorder, as far as its stamp can show that."""

import itertools
from collections.abc import Callable

import numpy as np

from boxpush_core.bags.clocks.timeline import Times

# A camera's usual delay. A policy meets it too, so it belongs in the samples.
USUAL_S = 0.08
# If even the quickest frame took longer, the stamps are more likely on another clock.
SAME_CLOCK_S = 2.5
_EARLY_S = 0.05  # Two clocks that are kept in step may still differ by this much.
_LONGEST_S = 10.0  # Beyond it, nobody can tell a delay from a step of a clock.
_STUCK_SHARE = 0.2
_TELLING_FIT, _BETTER_FIT = 0.35, 0.12  # As correlations.


def lateness_s(
    received_s: Times, stamps_s: Times, command_offset_s: float, fit: Callable[[Times], float]
) -> Times:
    """Zero for a frame that came in time or has no stamp (NaN), and NaN if it cannot be dated.

    `command_offset_s` is how far the commands' stamps lag behind the recorder's clock, or NaN. A
    lag that the frames share with them is that of the clock, and changes no label.

    Stamps alone cannot tell a steady delay from a clock that is behind. `fit` says how well the
    pictures follow the commands if they were so late, and has the last word where it is clear.
    """
    likeliest, *others = (
        _lateness_s(received_s, stamps_s, command_offset_s, same_clock_s)
        for same_clock_s in (SAME_CLOCK_S, -np.inf, _LONGEST_S)
    )
    for other in others:
        differs = np.mean(np.abs(other - likeliest) > USUAL_S) > 0.5
        if differs and fit(other) > max(_TELLING_FIT, fit(likeliest) + _BETTER_FIT):
            return other
    return likeliest


def _lateness_s(
    received_s: Times, stamps_s: Times, command_offset_s: float, same_clock_s: float
) -> Times:
    late_s = np.zeros(len(received_s))
    stamped = np.flatnonzero(~np.isnan(stamps_s))
    steps_s = np.diff(stamps_s[stamped])
    if not stamped.size or np.count_nonzero(steps_s == 0) > _STUCK_SHARE * len(steps_s):
        return late_s
    delays_s = (received_s - stamps_s)[stamped]
    clock_steps = (np.abs(np.diff(delays_s)) > _LONGEST_S) | (steps_s < -SAME_CLOCK_S)
    for begin, end in itertools.pairwise([0, *np.flatnonzero(clock_steps) + 1, len(stamped)]):
        late_s[stamped[begin:end]] = _on_one_clock(
            delays_s[begin:end], command_offset_s, same_clock_s
        )
    late_s[late_s <= USUAL_S] = 0.0
    late_s[late_s > _LONGEST_S] = np.nan
    return late_s


def _on_one_clock(delays_s: Times, command_offset_s: float, same_clock_s: float) -> Times:
    least_s = delays_s.min()
    offsets_s = [s for s in (0.0, command_offset_s) if -_EARLY_S <= least_s - s <= same_clock_s]
    if offsets_s:
        return delays_s - max(offsets_s)
    # Another clock may drift or run at another speed, so only a delay that passes again counts.
    before_s, after_s = np.minimum.accumulate(delays_s), np.minimum.accumulate(delays_s[::-1])[::-1]
    return np.asarray(delays_s - np.maximum(before_s, after_s))
