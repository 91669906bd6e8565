"""Counts, while a person drives, the samples that reading the bag will give."""

from array import array
from typing import Any

import numpy as np

from boxpush_core.camera.selector import Choice, FrameSelector
from boxpush_core.command import CONTROL_RATE_HZ
from boxpush_core.labels.fates import Fate, label_moments, touches
from boxpush_core.labels.gate_log import GateLog
from boxpush_core.labels.marks import OperatorState
from boxpush_core.labels.operator_log import OperatorLog


class SampleCounter:
    """Tell it of every frame and message, with receive times on one steady clock."""

    def __init__(self, rate_hz: float = CONTROL_RATE_HZ) -> None:
        self._rate_hz = rate_hz
        self._selector = FrameSelector(rate_hz)
        self._log = OperatorLog()
        self._frames_s = array("d")
        self._received_s = array("d")
        self._gate, self._gate_s = GateLog(), array("d")
        self._blind_until_s: dict[float, float] = {}

    def frame(self, time_s: float) -> None:
        if self._selector.offer(time_s) is not Choice.SKIP:
            self._frames_s.append(time_s)

    def operator(self, time_s: float, state: OperatorState) -> None:
        self._log.add(state)
        self._received_s.append(time_s)

    def gate(self, time_s: float, state: Any) -> None:
        """`state` is a boxpush_msgs/GateState."""
        self._gate.add_state(state)
        self._gate_s.append(time_s)

    def blind(self, from_s: float, to_s: float) -> None:
        """The frames in this span, ends included, show nothing. Call it again as a span grows."""
        self._blind_until_s[from_s] = to_s

    def samples_by_kind(self) -> dict[str, int]:
        """Works through the whole recording, so ask about once a second and not per message."""
        frames_s, received_s = np.array(self._frames_s), np.array(self._received_s)
        moments_s = label_moments(frames_s, self._rate_hz)
        labels = self._log.label(received_s, moments_s)
        self._gate.apply(labels, moments_s, np.array(self._gate_s), self._log.commands, received_s)
        blind_s = np.reshape([*self._blind_until_s.items()], (-1, 2))
        labels.hide(touches(blind_s, frames_s, frames_s), Fate.BLANK)
        end_s = max([*self._frames_s[-1:], *self._received_s[-1:]], default=0.0)
        labels.end_with_recording(moments_s, end_s)
        labels.trim_idle(self._rate_hz)
        return labels.samples_by_kind()
