"""What the gate made of a person's commands: a label is what it let through to the base."""

from array import array
from typing import Any

import numpy as np
from numpy.typing import NDArray

from boxpush_core.labels.fates import Fate, Indices, Labels, Mask, Times, is_usable, newest_at

_OPERATOR = 2  # GateState.driver
_ROW = np.dtype([("passed", "f8", 2), ("by_person", "f8"), ("emergency", "f8")])
_ANSWER_S = 0.03  # The gate tells of a change at once, so its message is this close behind.
_LAG_S = 0.25  # It obeys no command that took longer to reach it.
_RECENT = 12  # Messages of a teleop that may still be on their way through the gate.
_STATE_GAP_S = 1.0  # It sends its state five times a second,
_TWIST_INTERVAL_S = 0.1  # and cmd_vel at least twenty times.
_EXPLAINED_SHARE = 0.9


class GateLog:
    """Takes either the gate's states, or the messages on a cmd_vel that may be the gate's."""

    def __init__(self) -> None:
        self._rows = array("d")
        self._has_states = False
        self.limited = 0  # Samples whose label `apply` has cut down to the gate's limits.

    def add_state(self, state: Any) -> None:
        # A robot whose teleop went silent is still the operator's, but nobody drives it.
        by_person = state.driver == _OPERATOR and "silent" not in state.reason
        self._rows.extend((state.linear, state.angular, by_person, state.emergency_stopped))
        self._has_states = True

    def add_twist(self, twist: Any) -> None:
        self._rows.extend((twist.linear.x, twist.angular.z, True, False))

    def _table(self) -> NDArray[Any]:
        return np.array(self._rows).view(_ROW)

    def person_drove(self, received_s: Times, moments_s: Times) -> Mask:
        """Whether the gate's own cmd_vel was a person's at each moment."""
        by_person = np.append(self._table()["by_person"] > 0, False)
        now, soon = (by_person[newest_at(received_s, moments_s + s)] for s in (0.0, _ANSWER_S))
        return np.asarray(now & soon)

    def sent(self, labels: Labels, received_s: Times, moments_s: Times) -> Times:
        """What the base was told at each moment. If these messages do not say, it is the label."""
        commands = np.where(labels.is_driven[:, None], labels.actions, 0.0).astype(float)
        if self._rows:
            newest = newest_at(received_s, moments_s)
            known = (newest >= 0) & (moments_s - received_s[newest] < _STATE_GAP_S)
            commands[known] = self._table()["passed"][newest[known]]
        return commands

    def apply(
        self, labels: Labels, moments_s: Times, received_s: Times, asked: Times, asked_s: Times
    ) -> None:
        """`asked` has a row for each of the person's messages; NaN where they did not drive."""
        if not self._rows or not len(asked):
            return
        order = np.argsort(received_s, kind="stable")
        rows, received_s = self._table()[order], received_s[order]
        order = np.argsort(asked_s, kind="stable")
        asked, asked_s = asked[order], asked_s[order]
        passed, by_person = rows["passed"], rows["by_person"] > 0

        last = newest_at(asked_s, received_s)
        earlier = newest_at(asked_s, received_s - _LAG_S)
        rests = np.append(0, np.cumsum(~is_usable(asked) | ~asked.any(axis=1)))
        urged = (earlier >= 0) & (rests[last + 1] == rests[earlier])
        urged &= received_s - asked_s[last] < _LAG_S
        shut = ~by_person | ~passed.any(axis=1)
        echoed, exceeded = _compare(passed, asked, last)
        cut = exceeded & ~echoed & ~shut[:, None]

        interval_s = np.median(np.diff(received_s)) if len(rows) > 1 else np.inf
        if not self._has_states:
            # `collect` writes the pushes that it adds, or a pupil's commands, once for each frame.
            at_limit = cut & (np.abs(passed) == np.abs(np.roll(passed, 1, axis=0)))
            explained = ((echoed | at_limit).all(axis=1) | shut)[urged]
            if interval_s > _TWIST_INTERVAL_S or explained.sum() < _EXPLAINED_SHARE * urged.sum():
                return

        newest = newest_at(received_s, moments_s)
        # A recorder may find the gate's topic later than the others.
        is_steady = interval_s < _STATE_GAP_S / 2
        known, newest = is_steady | (newest >= 0), np.maximum(newest, 0)
        labels.withhold(known & (rows["emergency"][newest] > 0), Fate.EMERGENCY_STOP)
        if is_steady:
            labels.withhold(moments_s - received_s[newest] > _STATE_GAP_S, Fate.BLOCKED)
        since_refusal, refusing = _refusals(shut, shut & urged)
        moves = labels.actions.any(axis=1)
        labels.withhold(known & (since_refusal[newest] | refusing[newest] & moves), Fate.BLOCKED)

        limits = np.column_stack([_limits(np.abs(passed[:, i]) * ~shut, cut[:, i]) for i in (0, 1)])
        following = np.minimum(newest + 1, len(rows) - 1)
        limits = np.where(np.isinf(limits[newest]), limits[following], limits[newest])
        let_through = np.clip(labels.actions, -limits, limits).astype(np.float32)
        self.limited = int((labels.is_sample & (let_through != labels.actions).any(axis=1)).sum())
        labels.actions = let_through


def _compare(passed: Times, asked: Times, last: Indices) -> tuple[Mask, Mask]:
    """For each value passed, whether a recent command held the very same, and a larger one.

    The gate passes a value on exactly, unless it is beyond a limit.
    """
    echoed, exceeded = np.zeros((2, *passed.shape), bool)
    for back in range(-1, _RECENT):
        recent = asked[np.clip(last - back, 0, len(asked) - 1)]
        echoed |= recent == passed
        exceeded |= (np.sign(recent) == np.sign(passed)) & (np.abs(recent) > np.abs(passed))
    return echoed, exceeded


def _refusals(shut: Mask, refused: Mask) -> tuple[Mask, Mask]:
    """Of each stretch in which the gate stayed shut against a command: from then on, and all."""
    stretch = np.cumsum(~shut)
    since = np.maximum.accumulate(np.where(refused, stretch, -1)) == stretch
    return shut & since, shut & np.isin(stretch, stretch[refused])


def _limits(sizes: Times, cut: Mask) -> Times:
    """The limit at each message: the last that showed, while nothing larger has passed since.

    A gate may be restarted with other limits. The first that shows also counts backwards.
    """
    if not cut.any():
        return np.full(len(sizes), np.inf)
    shown = np.maximum.accumulate(np.where(cut, np.arange(len(cut)), cut.argmax()))
    larger = np.cumsum(sizes > sizes[shown])
    return np.where(larger == larger[shown], sizes[shown], np.inf)
