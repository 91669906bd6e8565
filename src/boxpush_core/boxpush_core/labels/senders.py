"""Spots a second sender on a velocity topic. Bags do not say who sent a message.

Two senders show as a command that jumps away and straight back. So does a tapped key, but no
quicker than a finger, not by the clock, and on its one sender's beat.
"""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from boxpush_core.labels.fates import Indices, Mask, Times, touches

_LEVER_M = 0.2  # Makes a rate of turn comparable with a speed.
_JUMP_M_PER_S = 0.04
_JUMP_FROM_ZERO_M_PER_S = 0.01  # An idle sender's zeros are exact.
_NEAR_SHARE = 0.35  # Of a jump: so near to where it began, the command has come back.
_NOISE_TIMES = 5
_NEIGHBOURS = 16  # The messages on either side from which noise and beat are taken.
_BEAT_TOLERANCE = 0.4
_TURNS = 16  # As many jumps in a row are no accident.
_QUICKEST_HAND_S = 0.065  # From press to release or back: eight taps a second.
_QUICKEST_STEADY_HAND_S = 0.13  # With each press and release seen in just one message.
_SLOWEST_TIMER_S = 1.25  # `ros2 topic pub` sends once a second.
_TIMER_JITTER_SHARE, _EVEN_SHARE = 0.02, 0.05  # Of its period.
_STRAYS, _STRAYS_WITHIN_S = 3, 3.5  # So many, so close together, are a sender that runs.
_MARGIN_S = 0.6  # The first and last turns of a span may have gone unnoticed.


class Intrusions(NamedTuple):
    contested: Mask  # Sent while two senders took turns.
    stray: Mask  # A lone message, which the usual sender overruled on its next beat.


def find_intrusions(commands: Times, received_s: Times) -> Intrusions:
    """A row for each message. `received_s` ascends, on the wall clock, by which people tap."""
    count = len(commands)
    if count < 5:
        return Intrusions(np.zeros(count, bool), np.zeros(count, bool))
    jump, from_second, from_third = (_distance(commands, back) for back in (1, 2, 3))
    is_zero = (commands == 0).all(axis=1)
    least = np.where(is_zero | np.roll(is_zero, 1), _JUMP_FROM_ZERO_M_PER_S, _JUMP_M_PER_S)
    jumps = jump > least
    returns = jumps & (from_second < _NEAR_SHARE * jump)

    ends = np.flatnonzero(returns)
    noise = np.fmin(jump, from_second)
    stray = ends[_is_inserted(ends, received_s, jump, noise)] - 1
    spans = [_chains(stray, received_s[stray], _STRAYS, _STRAYS_WITHIN_S)]

    alternating = _chains(ends, ends, _TURNS, _TURNS - 1)
    holds_s = np.diff(received_s[alternating[:, :1] + np.arange(_TURNS)])
    quickest_s = np.minimum(holds_s[:, ::2].mean(axis=1), holds_s[:, 1::2].mean(axis=1))
    is_quick = (holds_s.mean(axis=1) < _QUICKEST_STEADY_HAND_S) | (quickest_s < _QUICKEST_HAND_S)
    spans.append(alternating[is_quick | _are_two_timers(holds_s)] - (2, 0))

    # With more senders, or messages that come in bursts, the command returns a little later.
    large = np.flatnonzero(jump > _JUMP_M_PER_S)
    rank = np.flatnonzero((np.fmin(from_second, from_third) < _NEAR_SHARE * jump)[large])
    rattling = large[_chains(rank, rank, _TURNS, _TURNS - 1)]
    spans.append(rattling[np.diff(received_s[rattling])[:, 0] < _QUICKEST_HAND_S * (_TURNS - 1)])

    spans_s = received_s[np.concatenate(spans)]
    spans_s += np.minimum(np.diff(spans_s), _MARGIN_S) * (-1, 1)
    contested = touches(spans_s, received_s, received_s)
    return Intrusions(contested, np.isin(np.arange(count), stray) & ~contested)


def _distance(commands: Times, back: int) -> Times:
    """From each command to the one so many messages before it; NaN if there is none."""
    change = np.abs(commands[back:] - commands[:-back]) * (1.0, _LEVER_M)
    return np.append(np.full(back, np.nan), np.maximum(*change.T))


def _is_inserted(ends: Indices, received_s: Times, jump: Times, noise: Times) -> Mask:
    """Whether the message before each of `ends` came between two beats of another sender."""
    interval_s = np.diff(received_s, prepend=np.nan)
    result = np.zeros(len(ends), bool)
    intervals_s, jumps, noises = map(_neighbourhoods, (interval_s, jump, noise))
    for part in np.array_split(np.arange(len(ends)), len(ends) // 10_000 + 1):  # To save memory.
        end = ends[part]
        size = jump[end]
        is_calm = jumps[end] < _NEAR_SHARE * size[:, None]
        beat_s = _medians(np.where(is_calm, intervals_s[end], np.nan))
        on_beat = np.abs(received_s[end] - received_s[end - 2] - beat_s) < _BEAT_TOLERANCE * beat_s
        result[part] = on_beat & (size > _NOISE_TIMES * _medians(noises[end]))
    return result


def _are_two_timers(holds_s: Times) -> Mask:
    """Whether each row of turns is too regular for a hand, and too uneven for one timer."""
    periods_s = holds_s[:, 1:] + holds_s[:, :-1]
    period_s = periods_s.mean(axis=1)
    is_regular = periods_s.std(axis=1) < _TIMER_JITTER_SHARE * period_s
    is_uneven = np.abs(np.diff(holds_s)).mean(axis=1) > _EVEN_SHARE * period_s
    return np.asarray(is_regular & is_uneven & (period_s < _SLOWEST_TIMER_S))


def _neighbourhoods(values: Times) -> Times:
    padded = np.pad(values, _NEIGHBOURS, constant_values=np.nan)
    return sliding_window_view(padded, 2 * _NEIGHBOURS + 1)


def _medians(rows: Times) -> Times:
    """As `np.nanmedian`, which is slow and warns of a row that is all NaN."""
    middle = (~np.isnan(rows)).sum(axis=1) // 2
    return np.asarray(np.sort(rows)[np.arange(len(rows)), middle])


def _chains(items: Indices, places: Times | Indices, length: int, reach: float) -> Indices:
    """The first and last of every `length` consecutive items whose places lie within `reach`."""
    first = np.arange(len(items) - length + 1)
    first = first[places[first + length - 1] - places[first] <= reach]
    return np.column_stack([items[first], items[first + length - 1]])
