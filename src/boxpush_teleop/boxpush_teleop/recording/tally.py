"""The samples collected so far, by the bag reader's own rules, against the mix that is wanted."""

import contextlib
import hashlib
import json
import time
from collections import Counter
from pathlib import Path
from typing import Any

from boxpush_core.bags.bag import Bag, find_bags
from boxpush_core.bags.copies import find_copies
from boxpush_core.bags.recording import read_recording, reader_digest
from boxpush_core.bags.topics import TopicChoice
from boxpush_core.command import CONTROL_RATE_HZ
from boxpush_core.errors import UserError
from boxpush_core.files.outputs import atomic, cache_folder
from boxpush_core.labels.marks import KINDS, OperatorState
from boxpush_core.labels.sample_counter import SampleCounter
from boxpush_policy.frames import to_input
from boxpush_teleop.recording.picture_watch import PictureWatch
from boxpush_teleop.recording.status import Status

_CPU_SHARE = 0.02


class Tally(SampleCounter):
    def __init__(self, mix: dict[str, int]) -> None:
        super().__init__()
        self.earlier: Counter[str] = Counter()
        self.pictures = PictureWatch()
        self._mix = mix
        self._counts: Counter[str] = Counter()
        self._recount_s = 0.0

    def picture(self, time_s: float, image: Any) -> None:
        """A frame, which counts only if it shows something."""
        self.frame(time_s)
        if (since_s := self.pictures.frame(time_s, image)) is not None:
            self.blind(since_s, time_s)

    def operator(self, time_s: float, state: OperatorState) -> None:
        super().operator(time_s, state)
        self.pictures.operator(time_s, state)

    def status(self) -> Status:
        """Counting takes longer as a recording grows, so it is then done less often."""
        if time.monotonic() >= self._recount_s:
            began_s = time.thread_time()
            self._counts = Counter(self.samples_by_kind())
            self._recount_s = time.monotonic() + (time.thread_time() - began_s) / _CPU_SHARE
        kinds = list(dict.fromkeys([*KINDS, *self._mix, *self.earlier, *self._counts]))
        return Status(
            kinds=kinds,
            samples=[self._counts[kind] + self.earlier[kind] for kind in kinds],
            targets=[self._mix.get(kind, 0) for kind in kinds],
        )


def count_earlier(bag: Path) -> Counter[str]:
    """The samples in the other bags of this one's folder. One that cannot be read has none."""
    others: list[Bag] = []
    for path in sorted(set(bag.parent.iterdir()) - {bag}):
        with contextlib.suppress(UserError, OSError):
            others += find_bags(path)
    copies: dict[Path, Bag] = {}
    with contextlib.suppress(OSError):
        copies = find_copies(others)
    total: Counter[str] = Counter()
    for other in others:
        if other.path not in copies:
            with contextlib.suppress(UserError, OSError):
                total.update(_count(other))
    return total


def _count(bag: Bag) -> dict[str, int]:
    """Remembered, so that a robot does not read hours of bags at each start."""
    files = [(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in bag.files]
    key = repr([files, reader_digest()])
    note = cache_folder("sample_counts") / hashlib.sha256(key.encode()).hexdigest()
    if not note.exists():
        labels = read_recording(bag, TopicChoice(), CONTROL_RATE_HZ, to_input).labels
        labels.trim_idle(CONTROL_RATE_HZ)
        with atomic(note) as partial:
            partial.write_text(json.dumps(labels.samples_by_kind()))
    return dict(json.loads(note.read_text()))
