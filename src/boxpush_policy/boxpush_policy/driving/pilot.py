"""Decides which of a live camera's frames a policy answers, and when it must not drive."""

import time
from collections import deque
from pathlib import Path

from boxpush_core.camera.mount import UpsideDown
from boxpush_core.camera.selector import Choice, FrameSelector
from boxpush_core.camera.sight import Sight
from boxpush_core.camera.stamps import is_repeat
from boxpush_core.command import STOP, Command
from boxpush_core.errors import UserError
from boxpush_core.images import BadFrame
from boxpush_policy.driving.timing import MIN_RATE_HZ, STUCK_STOP_S
from boxpush_policy.frames import size_of
from boxpush_policy.health import fitness
from boxpush_policy.health.board import Level
from boxpush_policy.policy import Policy
from boxpush_ros.robot.wire import Frame

_STUCK = "stuck: driving does not change the picture, so free the robot."


class Unfit(UserError):
    """Driving would be wrong. One BadFrame is bridged, but this stops the wheels at once."""


def load_for_driving(
    path: Path | str, upside_down: UpsideDown = False, full_range_yuv: bool = False
) -> Policy:
    if not path:
        raise UserError("no model given: set the parameter 'model' to a policy.tflite.")
    policy = Policy.load(path, upside_down, full_range_yuv)
    if policy.info.rate_hz < MIN_RATE_HZ:
        raise UserError(
            f"{path} acts at {policy.info.rate_hz:g} Hz, too seldom to stop a robot in time: "
            f"train it at {MIN_RATE_HZ:g} Hz or more."
        )
    return policy


def refuse_repeat(frame: Frame, previous_stamp_ns: int) -> None:
    if is_repeat(frame.stamp_ns, previous_stamp_ns):
        raise BadFrame("the camera repeats one frame (its stamp stays the same): restart it.")


class Pilot:
    """Steps a policy on the frames that a bag of the same camera would give to training.

    A `simulated` world waits for each command, so there it does not matter how long one takes.
    A `real_sensor` has noise, so it is frozen if it repeats a picture, even at rest.
    """

    def __init__(self, policy: Policy, simulated: bool = False, real_sensor: bool = False) -> None:
        self.policy = policy
        self.sight = Sight()
        self.obeyed = True  # Its commands reach the wheels.
        self.began_history = False  # With the last frame stepped on.
        self.setup_problem = ""  # One that no frame shows.
        self._simulated, self._real_sensor = simulated, real_sensor
        self._selector = FrameSelector(policy.info.rate_hz)
        self._stamp_ns = 0
        self._broken = False
        self._sent = STOP
        self._selected_s: float | None = None
        self._intervals_s: deque[float] = deque(maxlen=10)
        self._latencies_s: deque[float] = deque([0.0], maxlen=3)

    def offer(self, frame: Frame, time_s: float) -> Command | None:
        """The command, or None for a frame that gets none. Raises BadFrame or Unfit."""
        refuse_repeat(frame, self._stamp_ns)
        self._stamp_ns = frame.stamp_ns
        choice = self._selector.offer(time_s)
        if choice is Choice.SKIP:
            return None
        if self._selected_s is not None and time_s > self._selected_s:
            self._intervals_s.append(time_s - self._selected_s)
        self._selected_s = time_s
        self.began_history = choice is Choice.FIRST or self._broken
        if self.began_history:
            self.policy.reset()
        self._broken = True
        began_s = time.perf_counter()
        command = self.policy.step(frame.image)
        self._latencies_s.append(0.0 if self._simulated else time.perf_counter() - began_s)
        if problem := self._problem(frame, time_s):
            self._sent = STOP
            raise Unfit(problem)
        self._broken = False
        if not self._intervals_s and not self._simulated:
            return None  # One frame does not show whether the camera is quick enough.
        self._sent = command
        return command

    def _problem(self, frame: Frame, time_s: float) -> str:
        policy, info = self.policy, self.policy.info
        blindness = self.sight.look(policy.last_input, time_s, self._sent if self.obeyed else STOP)
        if not self.obeyed:
            self.sight.unmoved_s = 0.0  # Whoever lets it drive again gives it a new try.
        fit = fitness.camera_fit(info, size_of(frame.image))
        return (
            blindness
            or (fitness.REPEATING if self._real_sensor and self.sight.is_repeating else "")
            or self.setup_problem
            or (fit.text if fit.level is Level.ERROR else "")
            or fitness.pace_problem(self._intervals_s, info.rate_hz)
            or fitness.latency_problem(min(self._latencies_s), info.rate_hz)
            or (fitness.NAN if policy.gave_nan else "")
            or (_STUCK if self.sight.unmoved_s >= STUCK_STOP_S else "")
        )
