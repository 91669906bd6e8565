"""Decides which of a live camera's frames a policy answers."""

from pathlib import Path

from boxpush_core.command import Command
from boxpush_core.errors import UserError
from boxpush_core.selector import Choice, FrameSelector
from boxpush_policy.frames import BadFrame
from boxpush_policy.policy import Policy
from boxpush_policy.timing import MIN_RATE_HZ
from boxpush_policy.wire import Frame


def load_for_driving(path: Path | str) -> Policy:
    if not path:
        raise UserError("no model given: set the parameter 'model' to a policy.tflite.")
    policy = Policy.load(path)
    if policy.info.rate_hz < MIN_RATE_HZ:
        raise UserError(
            f"{path} acts at {policy.info.rate_hz:g} Hz, too seldom to stop a robot in time: "
            f"train it at {MIN_RATE_HZ:g} Hz or more."
        )
    return policy


def refuse_repeat(frame: Frame, previous_stamp_ns: int) -> None:
    # Zero is no stamp at all. Other stamps are only compared, as they may be on any clock.
    if frame.stamp_ns and frame.stamp_ns == previous_stamp_ns:
        raise BadFrame("the camera repeats one frame (its stamp stays the same): restart it.")


class Pilot:
    """Steps a policy on the frames that a bag of the same camera would give to training."""

    def __init__(self, policy: Policy) -> None:
        self.policy = policy
        self.began_history = False  # With the last frame answered.
        self._selector = FrameSelector(policy.info.rate_hz)
        self._stamp_ns = 0
        self._broken = False

    def offer(self, frame: Frame, time_s: float) -> Command | None:
        """The command, or None for a frame between two steps. Raises BadFrame."""
        refuse_repeat(frame, self._stamp_ns)
        self._stamp_ns = frame.stamp_ns
        choice = self._selector.offer(time_s)
        if choice is Choice.SKIP:
            return None
        self.began_history = choice is Choice.FIRST or self._broken
        if self.began_history:
            self.policy.reset()
        self._broken = True
        command = self.policy.step(frame.image)
        self._broken = False
        return command
