"""Messages of an MCAP file (mcap.dev/spec), front to back.

The `mcap` library copies every message and gives up on a chunk that was cut short. This needs no
index, checks every CRC that covers messages, and keeps all that the damage leaves.
"""

import contextlib
import io
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from zlib_ng.zlib_ng import crc32

from boxpush_core.bags.containers import storage
from boxpush_core.bags.containers.records import (
    DAMAGE,
    DAMAGED_CHUNK,
    read_exactly,
    read_integer,
    read_records,
    unpack_chunk,
)
from boxpush_core.bags.containers.storage import Report, Topic, Wanted
from boxpush_core.bags.messages import from_ros1

MAGIC = b"\x89MCAP0\r\n"
_HEADER, _FOOTER, _SCHEMA, _CHANNEL, _MESSAGE, _CHUNK, _MESSAGE_INDEX = range(1, 8)
_ATTACHMENT, _METADATA, _DATA_END, _FIRST_PRIVATE = 0x09, 0x0C, 0x0F, 0x80
_RECORD = struct.Struct("<BQ")  # opcode, length
_MESSAGE_HEAD = struct.Struct("<H4xq8x")  # channel, receive time
_CHUNK_HEAD = struct.Struct("<16xQII")  # unpacked size, its CRC, length of the compression's name
_INDEX_HEAD = struct.Struct("<2xI")  # length of the entries
_FOOTER_BODY = struct.Struct("<Q12x")  # where the summary starts


def read_mcap(path: Path, wanted: Wanted, report: Report) -> Iterator[tuple[Topic, bytes]]:
    return read_records(path, MAGIC, "MCAP file", _Parser(path, wanted, report), report)


class _Parser:
    def __init__(self, path: Path, wanted: Wanted, report: Report) -> None:
        self._path, self._wanted, self._report = path, wanted, report
        self._types: dict[int, str] = {}
        self._channels: dict[int, tuple[Topic, bool]] = {}  # And whether it is of ROS 1.
        self._has_summary_been_read = False
        self.has_unchecked = False
        self.complete = False

    def messages(self, stream: IO[bytes], in_chunk: bool = False) -> Iterator[tuple[Topic, bytes]]:
        for opcode, length in _records(stream):
            if opcode == _MESSAGE:
                channel, time_ns = _MESSAGE_HEAD.unpack(read_exactly(stream, _MESSAGE_HEAD.size))
                length -= _MESSAGE_HEAD.size
                if channel not in self._channels or length < 0:
                    raise ValueError("not a message")
                topic, is_ros1 = self._channels[channel]
                self.has_unchecked |= not in_chunk
                if self._wanted(topic, time_ns):
                    data = read_exactly(stream, length)
                    yield topic, from_ros1(data, topic) if is_ros1 else data
                else:
                    stream.seek(length, io.SEEK_CUR)
            elif opcode == _CHUNK and not in_chunk:
                yield from self._chunk(stream, length)
            elif opcode in (_SCHEMA, _CHANNEL):
                self._define(opcode, read_exactly(stream, length))
            elif (opcode, length) in ((_DATA_END, 4), (_FOOTER, _FOOTER_BODY.size)):
                if opcode == _DATA_END and self.has_unchecked:
                    self._check_data(stream.tell() - _RECORD.size, read_integer(stream, 4))
                self.complete = True
                return
            elif not _skip(stream, opcode, length):
                self._lose("has a damaged record, which was skipped")

    def _define(self, opcode: int, body: bytes) -> None:
        record = io.BytesIO(body)
        try:
            number = read_integer(record, 2)
            if opcode == _SCHEMA:
                self._types[number] = _text(record)
            else:
                type_name = self._types.get(read_integer(record, 2), "")
                name, encoding = _text(record), _text(record)
                if not encoding:  # As a chunk reads whose opcode was hit.
                    raise ValueError("not a channel")
                self._channels[number] = Topic.stored(name, type_name), encoding == "ros1"
        except (EOFError, ValueError):
            self._lose("has a damaged record, which was skipped")

    def _chunk(self, stream: IO[bytes], length: int) -> Iterator[tuple[Topic, bytes]]:
        size, crc, name_length = _CHUNK_HEAD.unpack(read_exactly(stream, _CHUNK_HEAD.size))
        if not crc and not name_length:
            read_integer(stream, 8)
            return  # Its records follow, like any others, and can be skipped unread.
        length -= _CHUNK_HEAD.size
        if not 0 <= name_length + 8 <= length:
            stream.seek(max(length, 0), io.SEEK_CUR)
            self._lose(DAMAGED_CHUNK)
            return
        compression, stated_length = read_exactly(stream, name_length), read_integer(stream, 8)
        length -= name_length + 8
        records = stream.read(length)
        is_whole = len(records) == length
        try:
            if stated_length != length or size > storage.MAX_RECORD_BYTES:
                raise ValueError("not a chunk")
            if compression:
                records = unpack_chunk(compression.decode(), records, size)
            if is_whole and (len(records) != size or (crc and crc32(records) != crc)):
                raise ValueError("not what was written")
            self.has_unchecked |= not (crc and is_whole)
            yield from self.messages(io.BytesIO(records), in_chunk=True)
        except DAMAGE:
            self._lose(DAMAGED_CHUNK)
        except EOFError:
            if is_whole:
                self._lose(DAMAGED_CHUNK)

    def _check_data(self, length: int, crc: int) -> None:
        """The CRC of all that came before, which few writers set."""
        if not crc:
            return
        found = 0
        with storage.open_unpacked(self._path) as stream:
            for start in range(0, length, 2**20):
                found = crc32(stream.read(min(2**20, length - start)), found)
        if found != crc:
            raise storage.altered(self._path)

    def _lose(self, problem: str) -> None:
        """What was lost may have defined a channel, which the summary of a closed file repeats."""
        self._report(problem)
        if self._has_summary_been_read:
            return
        self._has_summary_been_read = True
        with self._path.open("rb") as file, contextlib.suppress(OSError, EOFError, *DAMAGE):
            file.seek(-_FOOTER_BODY.size - len(MAGIC), io.SEEK_END)
            (start,) = _FOOTER_BODY.unpack(file.read(_FOOTER_BODY.size))
            if file.read() == MAGIC and 0 < start < file.tell():
                file.seek(start)
                for opcode, length in _records(file):
                    if opcode in (_SCHEMA, _CHANNEL):
                        self._define(opcode, read_exactly(file, length))
                    else:
                        file.seek(length, io.SEEK_CUR)


def _records(stream: IO[bytes]) -> Iterator[tuple[int, int]]:
    """Each record's opcode and length. The caller reads or skips its body."""
    while len(head := stream.read(_RECORD.size)) == _RECORD.size:
        opcode, length = _RECORD.unpack(head)
        if opcode == 0 or length > storage.MAX_RECORD_BYTES:
            raise ValueError("not a record")
        yield opcode, length


def _skip(stream: IO[bytes], opcode: int, length: int) -> bool:
    """False if it may be a chunk or message with a damaged opcode: no chunk's CRC covers that."""
    if opcode == _MESSAGE_INDEX and length >= _INDEX_HEAD.size:
        length -= _INDEX_HEAD.size
        is_sound = _INDEX_HEAD.unpack(read_exactly(stream, _INDEX_HEAD.size)) == (length,)
    elif opcode == _HEADER:
        is_sound = stream.tell() == len(MAGIC) + _RECORD.size
    elif opcode >= _FIRST_PRIVATE:
        is_sound = opcode - _FIRST_PRIVATE not in (_MESSAGE, _CHUNK)
    else:
        is_sound = opcode in (_ATTACHMENT, _METADATA)
    stream.seek(length, io.SEEK_CUR)
    return is_sound


def _text(stream: IO[bytes]) -> str:
    return read_exactly(stream, read_integer(stream, 4)).decode()
