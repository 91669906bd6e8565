"""Messages of an MCAP file (mcap.dev/spec), front to back.

The `mcap` library copies every message and gives up on a chunk that was cut short. This needs no
index, seeks past what is not wanted, and keeps everything before the damage.
"""

import io
import struct
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO

import lz4.frame
import zstandard

from boxpush_core.bags.storage import MAX_RECORD_BYTES, Report, Topic, Wanted, open_unpacked

_MAGIC = b"\x89MCAP0\r\n"
_FOOTER, _SCHEMA, _CHANNEL, _MESSAGE, _CHUNK, _DATA_END = 0x02, 0x03, 0x04, 0x05, 0x06, 0x0F
_RECORD = struct.Struct("<BQ")  # opcode, length
_MESSAGE_HEAD = struct.Struct("<H4xq8x")  # channel, receive time
_CHUNK_HEAD = struct.Struct("<16xQII")  # unpacked size, its CRC, length of the compression's name
_DAMAGE = (ValueError, RuntimeError, struct.error, zstandard.ZstdError)


def read_mcap(path: Path, wanted: Wanted, report: Report) -> Iterator[tuple[Topic, bytes]]:
    parser = _Parser(wanted, report)
    with open_unpacked(path) as stream:
        try:
            if _read(stream, len(_MAGIC)) != _MAGIC:
                report("is no MCAP file")
                return
            yield from parser.messages(stream)
            if not parser.complete:
                raise EOFError
        except EOFError:
            report("was cut off, as by a crash")
        except _DAMAGE:
            report("is damaged, and was read up to the damage")


class _Parser:
    def __init__(self, wanted: Wanted, report: Report) -> None:
        self._wanted, self._report = wanted, report
        self._types: dict[int, str] = {}
        self._topics: dict[int, Topic] = {}
        self.complete = False

    def messages(self, stream: IO[bytes], in_chunk: bool = False) -> Iterator[tuple[Topic, bytes]]:
        while len(head := stream.read(_RECORD.size)) == _RECORD.size:
            opcode, length = _RECORD.unpack(head)
            if opcode == 0 or length > MAX_RECORD_BYTES:
                raise ValueError("not a record")
            if opcode == _MESSAGE:
                channel, time_ns = _MESSAGE_HEAD.unpack(_read(stream, _MESSAGE_HEAD.size))
                length -= _MESSAGE_HEAD.size
                topic = self._topics.get(channel)
                if topic is None or length < 0:
                    raise ValueError("not a message")
                if self._wanted(topic, time_ns):
                    yield topic, _read(stream, length)
                else:
                    stream.seek(length, io.SEEK_CUR)
            elif opcode == _CHUNK and not in_chunk:
                yield from self._chunk(stream)
            elif opcode in (_SCHEMA, _CHANNEL):
                self._define(opcode, io.BytesIO(_read(stream, length)))
            elif opcode in (_DATA_END, _FOOTER):
                self.complete = True
                return
            else:
                stream.seek(length, io.SEEK_CUR)

    def _define(self, opcode: int, record: IO[bytes]) -> None:
        number = _integer(record, 2)
        if opcode == _SCHEMA:
            self._types[number] = _text(record)
        else:
            type_name = self._types.get(_integer(record, 2), "")
            self._topics[number] = Topic(_text(record), type_name)

    def _chunk(self, stream: IO[bytes]) -> Iterator[tuple[Topic, bytes]]:
        size, crc, name_length = _CHUNK_HEAD.unpack(_read(stream, _CHUNK_HEAD.size))
        compression = _read(stream, name_length)
        packed_size = _integer(stream, 8)
        if not compression:
            return  # Its records follow, like any others.
        if max(size, packed_size) > MAX_RECORD_BYTES:
            raise ValueError("not a chunk")
        packed = stream.read(packed_size)
        whole = len(packed) == packed_size
        try:
            records = _unpack(compression, packed, size)
            if whole and (len(records) != size or (crc and zlib.crc32(records) != crc)):
                raise ValueError("not what was written")
            yield from self.messages(io.BytesIO(records), in_chunk=True)
        except _DAMAGE:
            self._report("has a damaged chunk, which was skipped")


def _unpack(compression: bytes, packed: bytes, size: int) -> bytes:
    """As much as `packed` holds, even if its end is missing."""
    if compression == b"zstd":
        return zstandard.ZstdDecompressor().stream_reader(packed).read(size)
    if compression == b"lz4":
        return bytes(lz4.frame.LZ4FrameDecompressor().decompress(packed, max_length=size))
    raise ValueError("unknown compression")


def _read(stream: IO[bytes], length: int) -> bytes:
    if length > MAX_RECORD_BYTES:
        raise ValueError("not a length")
    data = stream.read(length)
    if len(data) < length:
        raise EOFError
    return data


def _integer(stream: IO[bytes], length: int) -> int:
    return int.from_bytes(_read(stream, length), "little")


def _text(stream: IO[bytes]) -> str:
    return _read(stream, _integer(stream, 4)).decode()
