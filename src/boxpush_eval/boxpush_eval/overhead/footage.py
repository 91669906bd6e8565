"""The frames to score, from a video file or a bag."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import zstandard

from boxpush_core import message_types as types
from boxpush_core.bags.bag import Bag
from boxpush_core.bags.storage import MAX_RECORD_BYTES, Topic
from boxpush_core.bags.topics import CAMERAS
from boxpush_core.errors import UserError
from boxpush_core.images import Pixels
from boxpush_core.selector import Choice, FrameSelector
from boxpush_eval.overhead import RATE_HZ
from boxpush_policy import frames, wire

Frames = Iterator[tuple[float, Pixels]]


@dataclass
class Footage:
    path: Path
    read: Callable[[], Frames]  # About RATE_HZ a second, each with its time from the start.
    seconds: float | None = None  # Where the file says.
    notes: list[str] = field(default_factory=list)  # Filled as it is read.


class Pace:
    """Picks RATE_HZ frames a second, and times them on a clock that never steps back."""

    def __init__(self) -> None:
        self._selector = FrameSelector(RATE_HZ)
        self._latest_s: float | None = None
        self.time_s = 0.0

    def takes(self, stamp_s: float) -> bool:
        if self._latest_s is not None:
            self.time_s += max(stamp_s - self._latest_s, 0)
        self._latest_s = stamp_s
        return self._selector.offer(self.time_s) is not Choice.SKIP


def to_rgb(image: Any) -> Pixels:
    """A ROS Image or CompressedImage at its own size."""
    return frames.to_input(image, *frames.size_of(image))


def from_video(path: Path) -> Footage:
    if not path.is_file():
        raise UserError(f"{path}: no such video file. Check the path, or give a bag with --bags.")

    def opened() -> cv2.VideoCapture:
        capture = cv2.VideoCapture(str(path.absolute()), cv2.CAP_FFMPEG)
        capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)  # As a player shows a phone's video.
        return capture

    probe = opened()
    if not probe.grab():
        raise UserError(f"{path} is no video that can be read: convert it to H.264 in an .mp4.")
    fps, count = probe.get(cv2.CAP_PROP_FPS), probe.get(cv2.CAP_PROP_FRAME_COUNT)

    def read() -> Frames:
        capture, pace = opened(), Pace()
        while capture.grab():
            if pace.takes(capture.get(cv2.CAP_PROP_POS_MSEC) / 1000):
                decoded, bgr = capture.retrieve()
                if decoded:
                    yield pace.time_s, np.asarray(cv2.cvtColor(bgr, cv2.COLOR_BGR2RGB))
        if footage.seconds and pace.time_s < footage.seconds - 2:
            footage.notes.append(
                f"only {pace.time_s:.0f} of its {footage.seconds:.0f} s can be read"
            )

    footage = Footage(path, read, count / fps if count > 0 and fps > 0 else None)
    return footage


def from_bag(bag: Bag, camera_topic: str | None = None) -> Footage:
    camera = _overhead_camera(bag, camera_topic)

    def read() -> Frames:
        pace, bad = Pace(), []

        def wanted(topic: Topic, time_ns: int) -> bool:
            return topic == camera and pace.takes(time_ns / 1e9)

        for _, data in bag.messages(wanted, footage.notes.append):
            try:
                if data.startswith(zstandard.FRAME_HEADER):  # --compression-mode message
                    data = zstandard.decompress(data, max_output_size=MAX_RECORD_BYTES)
                rgb = to_rgb(wire.read_frame(data, camera.type == types.COMPRESSED_IMAGE).image)
            except (frames.BadFrame, zstandard.ZstdError) as error:
                bad.append(str(error).rstrip("."))
            else:
                yield pace.time_s, rgb
        if bad:
            footage.notes.append(f"bad frames skipped: {len(bad)} ({bad[0]})")

    footage = Footage(bag.path, read, notes=list(bag.notes))
    return footage


def _overhead_camera(bag: Bag, name: str | None) -> Topic:
    counts = bag.topics()
    cameras = sorted(topic for topic in counts if topic.type in CAMERAS)
    if not cameras:
        raise UserError(f"{bag.path} has no camera: record the overhead camera's topic.")
    if name:
        chosen = [topic for topic in cameras if topic.name.strip("/") == name.strip("/")]
    else:
        readable = [t for t in cameras if not t.name.endswith(("/compressedDepth", "/zstd"))]
        chosen = [topic for topic in readable if "overhead" in topic.name] or readable
    if len({topic.name.removesuffix("/compressed") for topic in chosen}) != 1:
        names = ", ".join(topic.name for topic in cameras[:8]) + (" ..." if cameras[8:] else "")
        raise UserError(f"{bag.path}: name the overhead camera with --camera-topic, from {names}.")
    return max(chosen, key=counts.__getitem__)
