"""What training sees of a set of bags. Frames stay on disk; the rest is small arrays."""

import hashlib
import os
import resource
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from boxpush_core.bags.topics import TopicChoice
from boxpush_core.camera.mount import UpsideDown
from boxpush_core.camera.yuv import YuvRule
from boxpush_core.command import CONTROL_RATE_HZ
from boxpush_core.errors import UserError
from boxpush_core.images import Pixels
from boxpush_training.data.dataset_file import Source
from boxpush_training.data.dataset_parts import Part, print_skipped, read_parts
from boxpush_training.data.sample_cache import Sampling


class Dataset:
    """Samples, and before them the frames that serve only as their history.

    actions   float32 N x 2: m/s, rad/s; zero where there is no label
    labelled  bool N
    time_s    N: from the start of the frame's bag
    episode   int N: counts from 0 through all bags, and indexes `kind`
    part      int N: indexes `parts`
    frame     int N: the place among that part's frames
    segment   int N, ascending: a run of consecutive frames. No window may span two.
    """

    def __init__(self, parts: Sequence[Part], sampling: Sampling, skipped: Sequence[str]) -> None:
        self.parts, self.sampling, self.skipped = parts, sampling, skipped
        self.upside_down = _any_upside_down(parts)
        self.kind: list[str] = []
        columns = []
        for number, part in enumerate(parts):
            labels, recording = part.labels, part.cache.recording
            frames, starts = labels.segments(recording.fresh)
            present, episode = np.unique(labels.episode[frames], return_inverse=True)
            columns.append(
                {
                    "part": np.full(len(frames), number),
                    "frame": frames,
                    "starts": starts,
                    "labelled": labels.is_sample[frames],
                    "actions": labels.actions[frames],
                    "time_s": recording.frames_s[frames],
                    "episode": episode + len(self.kind),
                }
            )
            self.kind += [labels.episodes[index].kind for index in present]
        joined = {name: np.concatenate([part[name] for part in columns]) for name in columns[0]}
        self.part, self.frame = joined["part"], joined["frame"]
        self.labelled = joined["labelled"]
        self.actions = np.where(self.labelled[:, None], joined["actions"], np.float32(0))
        self.time_s = joined["time_s"]
        self.episode = joined["episode"]
        self.segment = np.cumsum(joined["starts"]) - 1

    def __len__(self) -> int:
        return len(self.labelled)

    def read(self, indices: ArrayLike) -> Pixels:
        """RGB frames, shaped [*indices.shape, height, width, 3]. Threads may call it at once."""
        indices = np.asarray(indices, np.int64)
        out = np.empty((indices.size, self.sampling.height, self.sampling.width, 3), np.uint8)
        places = self.part[indices.ravel()].tolist(), self.frame[indices.ravel()].tolist()
        for part, frame, pixels in zip(*places, out, strict=True):
            self.parts[part].read_into(frame, pixels)
        return out.reshape(*indices.shape, *out.shape[1:])

    @property
    def camera_sizes(self) -> tuple[tuple[int, int], ...]:
        """Each width and height that a camera sent."""
        used = (part for part in self.parts if part.labels.is_sample.any())
        return tuple(sorted({size for part in used for size in part.cache.camera_sizes}))

    @property
    def yuv_rule(self) -> YuvRule:
        """How a robot must read YUV to see what these frames show."""
        used = (part for part in self.parts if part.labels.is_sample.any())
        ranges = {it for part in used for it in part.cache.yuv_ranges}
        return "limited" if ranges == {"limited"} else self.sampling.yuv_range

    @property
    def sources(self) -> list[dict[str, Any]]:
        """For each bag, JSON that says what was taken from it, wherever the bag lies."""
        return [
            {
                "name": os.fsencode(part.path.resolve().name).decode(errors="replace"),
                "fingerprint": _fingerprint(part),
                "samples": int(part.labels.is_sample.sum()),
                "kinds": part.labels.samples_by_kind(),
            }
            for part in self.parts
        ]


def load_dataset(
    bags: Sequence[Source],
    *,
    namespace: str | None = None,
    camera_topic: str | None = None,
    command_topic: str | None = None,
    rate_hz: float = CONTROL_RATE_HZ,
    width: int = 96,
    height: int = 72,
    yuv_range: YuvRule = "camera",
    allow_empty: bool = False,
) -> Dataset:
    """`bags` are the values of --bags, or datasets. Whatever is skipped is told on stderr."""
    # Each bag keeps a file open, and the usual soft limit is 1024.
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    sampling = Sampling(float(rate_hz), width, height, yuv_range)
    parts, skipped = read_parts(bags, TopicChoice(namespace, camera_topic, command_topic), sampling)
    dataset = Dataset(parts, sampling, skipped)
    if len(dataset) or len(parts) > 1 or allow_empty:
        print_skipped(parts, skipped)
    if not len(dataset) and not allow_empty:
        raise UserError(
            f"{parts[0].path} gives no samples (its frames: {parts[0].unlabelled()}): "
            "look at it with 'boxpush inspect', or add bags in which a person drove."
        )
    return dataset


def _any_upside_down(parts: Sequence[Part]) -> UpsideDown:
    """None unless every bag with samples says."""
    paths = {part.upside_down: part.path for part in parts if part.labels.is_sample.any()}
    if True in paths and None in paths:
        raise UserError(
            f"the camera of {paths[True]} was upside down, and {paths[None]} does not say: give "
            "it 'upside_down: true' or 'upside_down: false' in a dataset file."
        )
    return None if None in paths or not paths else True in paths


def _fingerprint(part: Part) -> str:
    digest = hashlib.sha256(part.cache.frames_sha256.encode())
    if part.upside_down:
        digest.update(b"turned")
    for column in (part.labels.actions, part.labels.fate, part.labels.episode):
        digest.update(column.tobytes())
    return digest.hexdigest()[:16]
