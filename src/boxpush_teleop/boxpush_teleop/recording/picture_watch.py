"""Judges the frames of a recording as they come, as the bag reader will."""

import math
from typing import Any

from boxpush_core.camera.selector import Choice, FrameSelector
from boxpush_core.camera.sight import Sight
from boxpush_core.command import CONTROL_RATE_HZ, STOP
from boxpush_core.images import BadFrame
from boxpush_core.labels.marks import OPERATOR_TIMEOUT_S, OperatorState
from boxpush_policy.frames import to_input

_ALARM_AFTER_S = 0.5  # one torn frame is not worth a buzz


class PictureWatch:
    def __init__(self) -> None:
        self.problems: list[str] = []
        self._selector, self._sight = FrameSelector(CONTROL_RATE_HZ), Sight()
        self._command, self._command_s = STOP, -math.inf
        self._blind_since_s: float | None = None

    def operator(self, now_s: float, state: OperatorState) -> None:
        if state.driving:
            self._command = state.command if state.command.is_finite else STOP
            self._command_s = now_s

    def frame(self, now_s: float, image: Any) -> float | None:
        """If this frame is one of a blind spell, when that began."""
        if self._selector.offer(now_s) is Choice.SKIP:
            return None
        command = self._command if now_s - self._command_s < OPERATOR_TIMEOUT_S else STOP
        try:
            reason = self._sight.look(to_input(image), now_s, command)
            since_s = self._sight.blind_since_s
        except BadFrame as error:
            reason, since_s = str(error), now_s
        if since_s is not None and self._blind_since_s is not None:
            since_s = min(since_s, self._blind_since_s)
        self._blind_since_s = since_s
        lasts = since_s is not None and now_s - since_s >= _ALARM_AFTER_S
        self.problems = [f"camera blind: {reason.rstrip('.')}"] if lasts else []
        return since_s
