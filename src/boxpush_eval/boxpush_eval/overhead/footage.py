"""The frames to score, from a video file or a bag."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from boxpush_core.bags.bag import Bag
from boxpush_core.bags.camera import read_frames
from boxpush_core.bags.copies import copy_note, find_copies
from boxpush_core.bags.topics import choose_camera
from boxpush_core.camera.selector import Choice, FrameSelector
from boxpush_core.errors import UserError
from boxpush_core.images import Pixels
from boxpush_eval.overhead import RATE_HZ
from boxpush_policy import frames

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
        with path.open("rb") as file:  # OpenCV crashes on a name that is not UTF-8.
            capture = cv2.VideoCapture(f"/dev/fd/{file.fileno()}", cv2.CAP_FFMPEG)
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


def from_bags(bags: Sequence[Bag], camera_topic: str | None = None) -> list[Footage]:
    """One for each recording, however many copies there are of it."""
    originals = find_copies(bags)
    footages = {bag.path: from_bag(bag, camera_topic) for bag in bags if bag.path not in originals}
    for copy, original in originals.items():
        footages[original.path].notes.append(copy_note(copy, original))
    return list(footages.values())


def from_bag(bag: Bag, camera_topic: str | None = None) -> Footage:
    counts = bag.topics()
    try:
        camera = choose_camera(counts, camera_topic, hint="overhead")
    except UserError as error:
        raise UserError(f"{bag.path} {error}") from None

    def read() -> Frames:
        pace, bad = Pace(), []

        def select(time_ns: int) -> float | None:
            return pace.time_s if pace.takes(time_ns / 1e9) else None

        for frame in read_frames(bag, camera, select, footage.notes.append):
            try:
                rgb = to_rgb(frame.unpack().image)
            except UserError as error:
                bad.append(str(error).rstrip("."))
            else:
                yield frame.place, rgb
        if bad:
            footage.notes.append(f"bad frames skipped: {len(bad)} ({bad[0]})")

    footage = Footage(bag.path, read, notes=list(bag.notes))
    return footage
