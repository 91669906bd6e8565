"""One pass over a file that is a row of records, as MCAP files and ROS 1 bags are."""

import bz2
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Protocol

import lz4.frame
import zstandard
from rosbags.rosbag1 import ReaderError

from boxpush_core.bags.containers import storage
from boxpush_core.bags.containers.storage import Report, Topic

DAMAGE = (ValueError, struct.error, ReaderError, zstandard.ZstdError)
DAMAGED_CHUNK = "has a damaged chunk, which was skipped"


class Parser(Protocol):
    complete: bool  # It came to the end of the messages.
    has_unchecked: bool  # Messages that no chunk's checksum covers.

    def messages(self, stream: IO[bytes]) -> Iterator[tuple[Topic, bytes]]: ...


def read_records(
    path: Path, magic: bytes, format_name: str, parser: Parser, report: Report
) -> Iterator[tuple[Topic, bytes]]:
    with storage.open_unpacked(path) as stream:
        try:
            if read_exactly(stream, len(magic)) != magic:
                report(f"is no {format_name}")
                return
            yield from parser.messages(stream)
            if not parser.complete:
                raise EOFError
        except EOFError:
            report("was cut off, as by a crash")
        except DAMAGE as error:
            if isinstance(error, zstandard.ZstdError) and parser.has_unchecked:
                storage.refuse_if_altered(path, error)
            report("is damaged, and was read up to the damage")
        if parser.has_unchecked and storage.is_packed(path):
            try:
                while stream.read(2**24):  # On to the checksum.
                    pass
            except zstandard.ZstdError as error:
                storage.refuse_if_altered(path, error)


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
    if not 0 <= length <= storage.MAX_RECORD_BYTES:
        raise ValueError("not a length")
    data = stream.read(length)
    if len(data) < length:
        raise EOFError
    return data


def read_integer(stream: IO[bytes], length: int) -> int:
    return int.from_bytes(read_exactly(stream, length), "little")
