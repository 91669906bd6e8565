"""One pass over a bag: its selected frames go to the caller, and their labels come back."""

from array import array
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

import numpy as np

from boxpush_core import message_types as types
from boxpush_core.bags import timeline
from boxpush_core.bags.bag import Bag, no_messages
from boxpush_core.bags.camera import Frame, read_frames
from boxpush_core.bags.messages import decode
from boxpush_core.bags.storage import Topic
from boxpush_core.bags.threads import map_in_threads
from boxpush_core.bags.topics import TopicChoice, choose_topics, no_demonstration
from boxpush_core.command import POLICY_FRAME_ID
from boxpush_core.errors import NoDemonstration, UserError
from boxpush_core.labels import Labels, Mask, Times, label_from_twists, label_moments, unrepeated
from boxpush_core.marks import OperatorState
from boxpush_core.operator_log import OperatorLog
from boxpush_core.progress import progress
from boxpush_core.selector import GAP_PERIODS, Choice, FrameSelector

Converted = TypeVar("Converted")


@dataclass
class Facts:
    """What a person would want to know about a bag. Plain data, so that it can be stored."""

    camera_topic: str
    command_topic: str
    duration_s: float
    camera_hz: float
    gaps: list[list[float]]  # From and to, in which the camera was not heard.
    bad_frames: int
    notes: list[str]


@dataclass
class Recording:
    """One row for each frame that was taken. Times count from the start of the bag."""

    frames_s: Times
    fresh: Mask  # The frame follows a gap, so its history starts with it.
    labels: Labels
    facts: Facts


def read_recording(
    bag: Bag,
    choice: TopicChoice,
    rate_hz: float,
    convert: Callable[[Any], Converted],
    keep: Callable[[Converted], object] = lambda _: None,
) -> Recording:
    """Calls `convert` with each selected image, and `keep` with its results in order.

    `convert` may run in several threads at once. It refuses a bad frame with a UserError.
    """
    counts = bag.topics()
    try:
        camera, commands = choose_topics(counts, choice)
    except UserError as error:
        raise type(error)(f"{bag.path} {error}") from None

    def attempt(frame: Frame[_Place]) -> tuple[_Place, Converted | UserError]:
        try:
            return frame.place, convert(frame.unpack().image)
        except UserError as refusal:
            return frame.place, refusal

    reader = _Reader(bag, camera, commands, rate_hz)
    with progress(f"reading {bag.path.name}", counts.total(), "messages") as bar:
        for place, result in map_in_threads(attempt, reader.frames(), lambda f: f.is_heavy):
            if isinstance(result, UserError):
                reader.refuse(result)
            else:
                reader.take(place)
                keep(result)
            bar.update(place.position - bar.n)
    return reader.recording()


class _Place(NamedTuple):
    position: int
    first: bool


class _Reader:
    """Notes each message's position in the bag: its time is only known once all steps are."""

    def __init__(self, bag: Bag, camera: Topic, commands: Topic, rate_hz: float) -> None:
        self._bag, self._camera, self._commands, self._rate_hz = bag, camera, commands, rate_hz
        self._selector = FrameSelector(rate_hz)
        self._times_ns = array("q")
        self._offered, self._taken, self._commanded = array("q"), array("q"), array("q")
        self._fresh = array("b")
        self._after_refusal = False
        self._log = OperatorLog()
        self._twists = array("d")
        self._refusals: Counter[str] = Counter()
        self._bad_commands = 0
        self._notes = list(bag.notes)

    def frames(self) -> Iterator[Frame[_Place]]:
        """Goes through the whole bag, and notes the commands on the way."""
        return read_frames(
            self._bag, self._camera, self._select, self._damage, self._wanted, self._command
        )

    def take(self, place: _Place) -> None:
        self._taken.append(place.position)
        self._fresh.append(place.first or self._after_refusal)  # As on the robot.
        self._after_refusal = False

    def refuse(self, refusal: UserError) -> None:
        self._refusals[str(refusal).rstrip(".")] += 1
        self._after_refusal = True

    def _select(self, time_ns: int) -> _Place | None:
        self._times_ns.append(time_ns)
        self._offered.append(len(self._times_ns) - 1)
        choice = self._selector.offer((time_ns - self._times_ns[0]) / 1e9)
        return None if choice is Choice.SKIP else _Place(self._offered[-1], choice is Choice.FIRST)

    def _wanted(self, topic: Topic, time_ns: int) -> bool:
        self._times_ns.append(time_ns)
        return topic == self._commands

    def _command(self, topic: Topic, data: bytes) -> None:
        try:
            message = decode(data, topic)
        except UserError:
            self._bad_commands += 1
            self._forget_twist()
            return
        if self._commands.type == types.OPERATOR:
            self._log.add(OperatorState.from_message(message))
        else:
            stamped = self._commands.type == types.TWIST_STAMPED
            if stamped and message.header.frame_id == POLICY_FRAME_ID:
                cause = no_demonstration("a policy", self._commands)
                raise NoDemonstration(f"{self._bag.path} {cause}")
            twist = message.twist if stamped else message
            self._twists.extend((twist.linear.x, twist.angular.z))
        self._commanded.append(len(self._times_ns) - 1)

    def _damage(self, note: str) -> None:
        if note not in self._notes:
            self._notes.append(note)
        self._forget_twist()

    def _forget_twist(self) -> None:
        """What was lost may have ended the command in force. The operator's ends by itself."""
        if self._twists:
            self._twists.extend((np.nan, np.nan))
            self._commanded.append(len(self._times_ns) - 1)

    def recording(self) -> Recording:
        if not self._times_ns:
            raise no_messages(self._bag, self._notes)
        if not self._taken:
            cause = [*self._refusals, *self._notes, "it has no messages"][0]
            raise UserError(
                f"{self._bag.path} has no usable frame on {self._camera.name}: {cause}."
            )
        offered, commanded = np.array(self._offered), np.array(self._commanded)
        times_s = (np.array(self._times_ns) - self._times_ns[0]) / 1e9
        intervals_s = np.diff(times_s[offered])
        intervals_s = intervals_s[intervals_s > 0]
        gap_s = GAP_PERIODS / self._rate_hz
        # A slow camera's ordinary silence is no pause.
        pause_s = max(gap_s, GAP_PERIODS * np.median(intervals_s) if intervals_s.size else 0)
        steps = timeline.clock_steps(times_s, [offered, commanded])
        times_s = timeline.unwound(times_s, steps, 2 * pause_s)

        frames_s = np.maximum.accumulate(times_s[self._taken])
        moments_s = label_moments(frames_s, self._rate_hz)
        since_s, until_s = timeline.stretch_around(frames_s, times_s, pause_s)
        if self._commands.type == types.OPERATOR:
            labels = self._log.label(times_s[commanded], moments_s)
        else:
            twists = np.array(self._twists).reshape(-1, 2)
            labels = label_from_twists(twists, times_s[commanded], moments_s, since_s)
            self._note_silence(frames_s[unrepeated(labels, twists, times_s[commanded], moments_s)])
        labels.end_with_recording(moments_s, until_s)
        # The selector misses a clock step that is shorter than the camera's interval.
        fresh = np.array(self._fresh, bool) | (np.diff(frames_s, prepend=-np.inf) > gap_s + 1e-6)

        camera_s = times_s[offered]
        is_gap = np.diff(camera_s) > pause_s
        running_s = np.diff(camera_s)[~is_gap]
        camera_hz = float(len(running_s) / running_s.sum()) if running_s.sum() > 0 else 0.0
        facts = Facts(
            camera_topic=self._camera.name,
            command_topic=self._commands.name,
            duration_s=float(times_s.max()),
            camera_hz=camera_hz,
            gaps=np.column_stack([camera_s[:-1], camera_s[1:]])[is_gap].tolist(),
            bad_frames=self._refusals.total(),
            notes=self._notes + self._last_notes(len(steps), camera_hz),
        )
        return Recording(frames_s, fresh, labels, facts)

    def _note_silence(self, frames_s: Times) -> None:
        if frames_s.size:
            self._notes.append(
                f"{self._commands.name} fell silent for {frames_s.size} frames, first at "
                f"{frames_s[0]:.1f} s, and its last command was taken to hold: if nobody drove "
                "then, leave those spans out in a dataset file"
            )

    def _last_notes(self, steps: int, camera_hz: float) -> list[str]:
        notes = []
        if len(self._times_ns) < (listed := self._bag.listed.total()):
            notes.append(f"only {len(self._times_ns)} of its {listed} messages are there")
        if self._refusals:
            ((cause, _),) = self._refusals.most_common(1)
            notes.append(f"bad frames skipped: {self._refusals.total()} ({cause})")
        if self._bad_commands:
            notes.append(f"unreadable commands skipped: {self._bad_commands}")
        if steps:
            notes.append(f"steps back of the clock, each read as a pause: {steps}")
        if 0 < camera_hz < 0.9 * self._rate_hz:
            notes.append(
                f"the camera ran at {camera_hz:.1f} Hz, below the model's {self._rate_hz:g} Hz, "
                "so motion looks faster than it was"
            )
        return notes
