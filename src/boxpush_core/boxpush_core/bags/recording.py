"""A pass over a bag: its selected frames go to the caller, and their labels come back."""

import hashlib
from array import array
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import boxpush_core
from boxpush_core.bags import message_types as types
from boxpush_core.bags.bag import Bag, no_messages
from boxpush_core.bags.camera import Frame, read_frames
from boxpush_core.bags.clocks import timeline
from boxpush_core.bags.clocks.lateness import lateness_s
from boxpush_core.bags.clocks.simulator_clock import simulated_time
from boxpush_core.bags.commands import CommandReader, MessageTimes
from boxpush_core.bags.containers.storage import Topic
from boxpush_core.bags.mount_reader import MountReader
from boxpush_core.bags.threads import map_in_threads
from boxpush_core.bags.topics import TopicChoice, choose_topics
from boxpush_core.camera.selector import GAP_PERIODS, Choice, FrameSelector
from boxpush_core.cli.progress import progress
from boxpush_core.errors import UserError
from boxpush_core.labels.fates import Fate, Labels, Mask, Times, label_moments
from boxpush_core.labels.panning import Panning
from boxpush_core.labels.picture_log import PictureLog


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
    said_upside_down: list[bool]  # Each answer that the robot gave about its camera.


@dataclass
class Recording:
    """One row for each frame that was taken. Times count from the start of the bag."""

    frames_s: Times
    fresh: Mask  # The frame follows a gap, so its history starts with it.
    labels: Labels
    facts: Facts


def read_recording[Converted](
    bag: Bag,
    choice: TopicChoice,
    rate_hz: float,
    convert: Callable[[Any], Converted],
    keep: Callable[[Converted], object] = lambda _: None,
) -> Recording:
    """Calls `convert` with each selected image, and `keep` with its results in order.

    `convert` may run in several threads at once. It refuses a bad frame with a UserError. If it
    returns an array of RGB pixels, the labels also depend on what those show.
    """
    counts = bag.topics()
    try:
        camera, commands = choose_topics(counts, choice)
    except UserError as error:
        raise type(error)(f"{bag.path} {error}") from None

    def attempt(frame: Frame[_Place]) -> tuple[_Place, int, Converted | UserError]:
        try:
            picture = frame.unpack()
            return frame.place, picture.stamp_ns, convert(picture.image)
        except UserError as refusal:
            return frame.place, 0, refusal

    reader = _Reader(bag, counts, camera, commands, rate_hz)
    attempts = map_in_threads(attempt, reader.frames(), lambda frame: frame.is_heavy)
    with progress(f"reading {bag.path.name}", counts.total(), "messages") as bar:
        for place, stamp_ns, result in attempts:
            if isinstance(result, UserError):
                reader.refuse(result)
            else:
                reader.take(place, stamp_ns, result)
                keep(result)
            bar.update(place.position - bar.n)
    return reader.recording()


def reader_digest() -> str:
    """Changes with the code that reads bags. Whatever remembers a reading keys it by this."""
    paths = sorted(Path(boxpush_core.__file__).parent.rglob("*.py"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()


class _Place(NamedTuple):
    position: int
    first: bool


class _Reader:
    """Notes each message's position in the bag: its time is only known once all steps are."""

    def __init__(
        self, bag: Bag, counts: Counter[Topic], camera: Topic, commands: Topic, rate_hz: float
    ) -> None:
        self._bag, self._camera, self._rate_hz = bag, camera, rate_hz
        self._simulated = simulated_time(bag, counts, camera)
        self._commands = CommandReader(bag, counts, commands)
        self._mount = MountReader(counts, camera, commands)
        self._pictures, self._panning = PictureLog(rate_hz), Panning()
        self._selector = FrameSelector(rate_hz)
        self._wall_ns, self._times_ns = array("q"), array("q")
        self._offered, self._taken, self._stamps_ns = array("q"), array("q"), array("q")
        self._fresh = array("b")
        self._after_refusal = False
        self._refusals: Counter[str] = Counter()
        self._notes = list(bag.notes)
        if self._simulated is None:
            self._times_ns = self._wall_ns

    def frames(self) -> Iterator[Frame[_Place]]:
        """Goes through the whole bag, and notes the commands on the way."""
        return read_frames(
            self._bag, self._camera, self._select, self._damage, self._wanted, self._command
        )

    def take(self, place: _Place, stamp_ns: int, converted: object) -> None:
        self._taken.append(place.position)
        self._stamps_ns.append(stamp_ns)
        pixels = converted if isinstance(converted, np.ndarray) else None
        self._pictures.add(pixels)
        self._panning.add(pixels)
        self._fresh.append(place.first or self._after_refusal)  # As on the robot.
        self._after_refusal = False

    def refuse(self, refusal: UserError) -> None:
        self._refusals[str(refusal).rstrip(".")] += 1
        self._after_refusal = True

    def _hear(self, time_ns: int) -> None:
        self._wall_ns.append(time_ns)
        if self._simulated:
            # A bag that is still being recorded has grown since its clock was read.
            known_ns = self._simulated.times_ns
            self._times_ns.append(known_ns[min(len(self._times_ns), len(known_ns) - 1)])

    def _select(self, time_ns: int) -> _Place | None:
        self._hear(time_ns)
        self._offered.append(len(self._times_ns) - 1)
        choice = self._selector.offer((self._times_ns[-1] - self._times_ns[0]) / 1e9)
        return None if choice is Choice.SKIP else _Place(self._offered[-1], choice is Choice.FIRST)

    def _wanted(self, topic: Topic, time_ns: int) -> bool:
        self._hear(time_ns)
        return topic in self._commands.topics or topic == self._mount.topic

    def _command(self, topic: Topic, data: bytes) -> None:
        if topic == self._mount.topic:
            self._mount.take(topic, data)
        else:
            self._commands.take(topic, data, len(self._times_ns) - 1, self._times_ns[-1])

    def _damage(self, note: str) -> None:
        if note not in self._notes:
            self._notes.append(note)
        self._commands.lose(len(self._times_ns) - 1)

    def recording(self) -> Recording:
        if not self._times_ns:
            raise no_messages(self._bag, self._notes)
        if not self._taken:
            cause = [*self._refusals, *self._notes, "it has no messages"][0]
            raise UserError(
                f"{self._bag.path} has no usable frame on {self._camera.name}: {cause}."
            )
        offered = np.array(self._offered)
        streams = [offered, np.array(self._commands.positions)]
        times_s = timeline.seconds(self._times_ns)
        intervals_s = np.diff(times_s[offered])
        intervals_s = intervals_s[intervals_s > 0]
        gap_s = GAP_PERIODS / self._rate_hz
        # A slow camera's ordinary silence is no pause.
        pause_s = max(gap_s, GAP_PERIODS * np.median(intervals_s) if intervals_s.size else 0)
        steps = timeline.clock_steps(times_s, streams)
        wall_s = times_s = timeline.unwound(times_s, steps, 2 * pause_s)
        if self._simulated:
            wall_s = timeline.seconds(self._wall_ns)
            wall_s = timeline.unwound(wall_s, timeline.clock_steps(wall_s, streams), 2 * pause_s)

        label = partial(self._label, MessageTimes(times_s, wall_s), pause_s)
        frames_s, labels = label(self._lateness_s(lambda s: self._panning.fit(label(s)[1])))
        # The selector misses a clock step that is shorter than the camera's interval.
        fresh = np.array(self._fresh, bool) | (np.diff(frames_s, prepend=-np.inf) > gap_s + 1e-6)

        camera_s = times_s[offered]
        is_gap = np.diff(camera_s) > pause_s
        running_s = np.diff(camera_s)[~is_gap]
        camera_hz = float(len(running_s) / running_s.sum()) if running_s.sum() > 0 else 0.0
        facts = Facts(
            camera_topic=self._camera.name,
            command_topic=self._commands.topic.name,
            duration_s=float(times_s.max()),
            camera_hz=camera_hz,
            gaps=np.column_stack([camera_s[:-1], camera_s[1:]])[is_gap].tolist(),
            bad_frames=self._refusals.total(),
            notes=self._notes + self._last_notes(len(steps), camera_hz),
            said_upside_down=sorted(self._mount.said),
        )
        return Recording(np.maximum(frames_s, 0.0), fresh, labels, facts)

    def _lateness_s(self, fit: Callable[[Times], float]) -> Times:
        stamps_ns = np.array(self._stamps_ns)
        stamps_s = np.where(stamps_ns, stamps_ns / 1e9, np.nan)
        clock_s = np.array(self._times_ns)[self._taken] / 1e9
        late_s = lateness_s(clock_s, stamps_s, self._commands.stamp_offset_s, fit)
        if (late := late_s > 0).any():
            self._notes.append(
                f"frames that came late, by up to {late_s[late].max():.2f} s, and were labelled "
                f"by their stamps: {late.sum()}"
            )
        return late_s

    def _label(self, times: MessageTimes, pause_s: float, late_s: Times) -> tuple[Times, Labels]:
        """When each frame was taken, ascending, and the labels."""
        taken_s = times.robot_s[self._taken] - late_s
        frames_s = np.fmax.accumulate(np.nan_to_num(taken_s, nan=-1.0))
        moments_s = label_moments(frames_s, self._rate_hz)
        since_s, until_s = timeline.stretch_around(frames_s, times.robot_s, pause_s)
        labels = self._commands.label(times, moments_s, since_s, self._pictures.moved)
        self._pictures.apply(labels, self._commands.sent(labels, times, moments_s))
        # Our own teleop shows its operator the picture, and counts a push that is stuck.
        if self._commands.topic.type != types.OPERATOR:
            labels.withhold(self._pictures.halted(labels), Fate.STANDING)
        labels.end_with_recording(moments_s, until_s)
        labels.hide(~(frames_s - taken_s <= timeline.DISORDER_S), Fate.LATE)
        return frames_s, labels

    def _last_notes(self, steps: int, camera_hz: float) -> list[str]:
        notes = []
        if len(self._times_ns) < (listed := self._bag.listed.total()):
            notes.append(f"only {len(self._times_ns)} of its {listed} messages are there")
        if self._refusals:
            ((cause, _),) = self._refusals.most_common(1)
            notes.append(f"bad frames skipped: {self._refusals.total()} ({cause})")
        notes += self._commands.notes()
        if self._simulated:
            notes.append(
                f"times are those of /clock, which ran at {self._simulated.speed:.2g} times the "
                "speed of the recorder's clock"
            )
        if steps:
            notes.append(f"steps back of the clock, each read as a pause: {steps}")
        if 0 < camera_hz < 0.9 * self._rate_hz:
            notes.append(
                f"the camera ran at {camera_hz:.1f} Hz, below the model's {self._rate_hz:g} Hz, "
                "so motion looks faster than it was"
            )
        return notes
