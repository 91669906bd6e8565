"""Each bag's decoded frames and labels, in one file that is never served stale.

A file holds the frames, then an .npz index with each frame's checksum, then that index's size and
checksum. Its name stands for the bag's path and the settings; the key inside for the bag's state
and for the code that read it.
"""

import dataclasses
import functools
import hashlib
import io
import json
import os
import struct
import threading
import time
import weakref
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from boxpush_core.bags.bag import Bag
from boxpush_core.bags.mount_reader import says_full_range
from boxpush_core.bags.recording import Facts, Recording, read_recording, reader_digest
from boxpush_core.bags.topics import TopicChoice
from boxpush_core.camera.yuv import YuvRange, YuvRule, range_by
from boxpush_core.errors import UserError
from boxpush_core.files.outputs import atomic, cache_folder
from boxpush_core.images import Pixels
from boxpush_core.labels import fates as labels
from boxpush_policy import _frames, compressed, frames

UNUSED_DAYS = 30
_TRAILER = struct.Struct("<II")


class Sampling(NamedTuple):
    rate_hz: float
    width: int
    height: int
    yuv_range: YuvRule = "camera"


class CachedBag:
    """Keeps its file open, so another process may replace or prune that meanwhile."""

    def __init__(self, path: Path, read_again: Callable[[], "CachedBag"]) -> None:
        self._read_again, self._mending = read_again, threading.Lock()
        self._mended: CachedBag | None = None
        self._descriptor = os.open(path, os.O_RDONLY)
        weakref.finalize(self, os.close, self._descriptor)
        with open(self._descriptor, "rb", closefd=False) as file:
            end = file.seek(-_TRAILER.size, os.SEEK_END)
            size, checksum = _TRAILER.unpack(file.read())
            file.seek(end - size)
            if zlib.crc32(content := file.read(size)) != checksum:
                raise ValueError(f"{path} is damaged")
        index = np.load(io.BytesIO(content), allow_pickle=False)
        self.checksums = index["checksums"]
        details = json.loads(index["details"].tobytes())
        self.key: str = details["key"]
        self.frames_sha256: str = details["frames_sha256"]
        self.camera_sizes = [(width, height) for width, height in details["camera_sizes"]]
        # In which its camera's YUV became RGB, if it sent any.
        self.yuv_ranges: list[YuvRange] = details["yuv_ranges"]
        episodes = [labels.Episode(*episode) for episode in details["episodes"]]
        found = labels.Labels(index["actions"], index["fate"], index["episode"], episodes)
        self.recording = Recording(
            index["frames_s"], index["fresh"], found, Facts(**details["facts"])
        )

    def read_into(self, frame: int, out: Pixels) -> None:
        """Checks each frame as it is read. A damaged one comes from the bag again."""
        if self._intact(frame, out):
            return
        with self._mending:
            self._mended = self._mended or self._read_again()
        if self._mended.frames_sha256 != self.frames_sha256 or not self._mended._intact(frame, out):
            raise UserError("the sample cache was damaged while in use: run the command again.")

    def _intact(self, frame: int, out: Pixels) -> bool:
        # Not a memory map, whose pages would count as the process's own.
        size = os.preadv(self._descriptor, [out.data], frame * out.nbytes)
        return bool(size == out.nbytes and zlib.crc32(out.data) == self.checksums[frame])


def cached(bag: Bag, choice: TopicChoice, sampling: Sampling) -> CachedBag:
    """The bag's samples, which are read now unless the cache has them."""
    path = cache_folder("samples") / _digest([bag.path.resolve(), choice, sampling])
    key = _digest([bag.state_on_disk(), _code_digest()])

    def read_again() -> CachedBag:
        path.unlink(missing_ok=True)
        return cached(bag, choice, sampling)

    try:
        entry = CachedBag(path, read_again)
        if entry.key == key:
            path.touch()
            return entry
    except (OSError, EOFError, ValueError, KeyError, TypeError):
        pass  # Missing, damaged, or from another release.
    _prune(path.parent)
    try:
        with atomic(path) as partial:
            _write(partial, key, bag, choice, sampling)
            return CachedBag(partial, read_again)
    except OSError as error:
        if error.filename not in (None, str(path)):
            raise
        # No UserError, which would pass for a fault of the bag.
        raise OSError(
            f"cannot read {bag.path} into the cache {path.parent}: {error.strerror}. "
            "Free some space, or set BOXPUSH_CACHE to another folder."
        ) from None


def _write(path: Path, key: str, bag: Bag, choice: TopicChoice, sampling: Sampling) -> None:
    sizes: set[tuple[int, int]] = set()
    is_full = says_full_range(bag.topics(), choice)
    yuv_range, yuv_ranges = range_by(sampling.yuv_range, is_full), set[YuvRange]()
    digest, checksums = hashlib.sha256(), []
    with path.open("wb") as file:

        def convert(image: Any) -> Pixels:
            pixels = frames.to_input(image, sampling.width, sampling.height, yuv_range=yuv_range)
            if frames.is_yuv(image):
                yuv_ranges.add(yuv_range)
            elif is_full and not hasattr(image, "encoding"):
                yuv_ranges.add("limited")  # As camera_ros reads YUV, to compress it.
            sizes.add(frames.size_of(image))
            return pixels

        def keep(pixels: Pixels) -> None:
            digest.update(pixels.data)
            checksums.append(zlib.crc32(pixels.data))
            file.write(pixels.data)

        recording = read_recording(bag, choice, sampling.rate_hz, convert, keep)
        details = {
            "key": key,
            "frames_sha256": digest.hexdigest(),
            "camera_sizes": sorted(sizes),
            "yuv_ranges": sorted(yuv_ranges),
            "episodes": recording.labels.episodes,
            "facts": dataclasses.asdict(recording.facts),
        }
        index = io.BytesIO()
        np.savez(
            index,
            details=np.frombuffer(json.dumps(details).encode(), np.uint8),
            checksums=np.array(checksums, np.uint32),
            frames_s=recording.frames_s,
            fresh=recording.fresh,
            actions=recording.labels.actions,
            fate=recording.labels.fate,
            episode=recording.labels.episode,
        )
        content = index.getvalue()
        file.write(content + _TRAILER.pack(len(content), zlib.crc32(content)))


def _prune(folder: Path) -> None:
    for path in folder.iterdir():
        # A hidden file is one that is being written, or that a killed process left.
        days = 1 if path.name.startswith(".") else UNUSED_DAYS
        try:
            if time.time() - path.stat().st_mtime > days * 86400:
                path.unlink()
        except FileNotFoundError:
            continue  # Another process was quicker.


@functools.cache
def _code_digest() -> str:
    paths = [Path(str(module.__file__)) for module in (compressed, frames, _frames)]
    sources = b"".join(path.read_bytes() for path in [*paths, Path(__file__)])
    return hashlib.sha256(reader_digest().encode() + sources).hexdigest()


def _digest(parts: list[object]) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:32]
