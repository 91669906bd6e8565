"""What the readers of the two storage formats share."""

from collections.abc import Callable
from pathlib import Path
from typing import IO, NamedTuple

import zstandard

# Far above any camera frame. A length beyond it is damage, and must not be allocated.
MAX_RECORD_BYTES = 2**30


class Topic(NamedTuple):
    name: str
    type: str


# Asked about every message in the order of recording, with its receive time in nanoseconds.
# The bytes of a message that is not wanted are never read.
Wanted = Callable[[Topic, int], bool]
# Told, in a few words, of each place where messages were lost.
Report = Callable[[str], None]


def open_unpacked(path: Path) -> IO[bytes]:
    """A storage file's bytes, also if the recorder compressed it whole. Seeks go forward only."""
    if path.suffix == ".zstd":
        return zstandard.ZstdDecompressor().stream_reader(path.open("rb"), read_across_frames=True)
    return path.open("rb")
