"""What the readers of the storage formats share."""

from collections.abc import Callable
from pathlib import Path
from typing import IO, NamedTuple

import zstandard
from rosbags.typesys.msg import normalize_msgtype

from boxpush_core.errors import UserError

# Far above any camera frame. A length beyond it is damage, and must not be allocated.
MAX_RECORD_BYTES = 2**30


class Topic(NamedTuple):
    name: str
    type: str

    @classmethod
    def stored(cls, name: str, type_name: str) -> "Topic":
        """As ROS 2 spells it. ROS 1 allows a relative name, and has no 'msg' in its types."""
        if type_name.count("/") == 1:
            type_name = normalize_msgtype(type_name)
        return cls("/" + name.lstrip("/"), type_name)


# Asked about every message in the order of recording, with its receive time in nanoseconds.
# The bytes of a message that is not wanted are not decoded.
Wanted = Callable[[Topic, int], bool]
# Told, in a few words, of each place where messages were lost.
Report = Callable[[str], None]


def is_packed(path: Path) -> bool:
    """Whether the file was compressed whole."""
    with path.open("rb") as file:
        return file.read(len(zstandard.FRAME_HEADER)) == zstandard.FRAME_HEADER


def open_unpacked(path: Path) -> IO[bytes]:
    """A storage file's bytes, also if it was compressed whole. Seeks then go forward only."""
    if is_packed(path):
        return zstandard.ZstdDecompressor().stream_reader(path.open("rb"), read_across_frames=True)
    return path.open("rb")


def refuse_if_altered(path: Path, error: zstandard.ZstdError) -> None:
    """zstd compares its checksum only after it has given out all the data."""
    if "checksum" in str(error):
        raise altered(path)


def altered(path: Path) -> UserError:
    return UserError(
        f"{path} fails its checksum, which does not tell where it is damaged: "
        "copy it again from the robot, or move it away."
    )
