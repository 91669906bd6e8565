"""What the readers of the storage formats share."""

import bz2
from collections.abc import Callable
from pathlib import Path
from typing import IO, NamedTuple

import lz4.frame
import zstandard
from rosbags.typesys.msg import normalize_msgtype

from boxpush_core.errors import UserError

# Far above any camera frame. A length beyond it is damage, and must not be allocated.
MAX_RECORD_BYTES = 2**30

CUT_OFF = "was cut off, as by a crash"
DAMAGED = "is damaged, and was read up to the damage"
DAMAGED_CHUNK = "has a damaged chunk, which was skipped"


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


def check_unpacked_rest(path: Path, stream: IO[bytes]) -> None:
    """Goes on to the end of a compressed file, for its checksum."""
    try:
        while is_packed(path) and stream.read(2**24):
            pass
    except zstandard.ZstdError as error:
        refuse_if_altered(path, error)


def altered(path: Path) -> UserError:
    return UserError(
        f"{path} fails its checksum, which does not tell where it is damaged: "
        "copy it again from the robot, or move it away."
    )


def unpack_chunk(compression: str, packed: bytes, most_bytes: int) -> bytes:
    """As much as `packed` holds, even if its end is missing. A ValueError if it is damaged."""
    most_bytes += 1  # So that a checksum after the last byte is reached.
    try:
        if compression == "zstd":
            return zstandard.ZstdDecompressor().stream_reader(packed).read(most_bytes)
        if compression == "lz4":
            return bytes(lz4.frame.LZ4FrameDecompressor().decompress(packed, most_bytes))
        if compression == "bz2":
            return bz2.BZ2Decompressor().decompress(packed, most_bytes)
    except (zstandard.ZstdError, RuntimeError, OSError) as error:
        raise ValueError("not what was written") from error
    raise ValueError("unknown compression")


def read_exactly(stream: IO[bytes], length: int) -> bytes:
    if not 0 <= length <= MAX_RECORD_BYTES:
        raise ValueError("not a length")
    data = stream.read(length)
    if len(data) < length:
        raise EOFError
    return data


def read_integer(stream: IO[bytes], length: int) -> int:
    return int.from_bytes(read_exactly(stream, length), "little")
