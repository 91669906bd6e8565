"""Messages of a ROS 1 bag (wiki.ros.org/Bags/Format/2.0), front to back.

The reader of `rosbags` needs the index, which a killed recorder's .bag.active lacks, and sorts by
time, which mixes up what lies around a step of the clock. So messages are read with its parts.
"""

import contextlib
import io
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from rosbags.rosbag1.reader import Header, Reader, RecordType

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
from boxpush_core.errors import UserError

MAGIC = b"#ROSBAG V2.0\n"


def read_ros1(path: Path, wanted: Wanted, report: Report) -> Iterator[tuple[Topic, bytes]]:
    return read_records(
        path, MAGIC, "ROS 1 bag of version 2.0", _Parser(path, wanted, report), report
    )


def indexed_counts(path: Path) -> Counter[Topic]:
    """The messages on each topic, without unpacking a chunk. Empty if there is no index."""
    counts: Counter[Topic] = Counter()
    for topic, count in _index(path).values():
        counts[topic] += count
    return +counts


def _index(path: Path) -> dict[int, tuple[Topic, int]]:
    # On a damaged index the library raises whatever the bytes lead to.
    with contextlib.suppress(Exception), Reader(path) as reader:
        return {c.id: (Topic.stored(c.topic, c.msgtype), c.msgcount) for c in reader.connections}
    return {}


class _Parser:
    def __init__(self, path: Path, wanted: Wanted, report: Report) -> None:
        self._path, self._wanted, self._report = path, wanted, report
        self._topics: dict[int, Topic] = {}
        self._index_start = 0  # Until the recorder has closed the file.
        self._has_index_been_read = False
        self.has_unchecked = True
        self.complete = False

    def messages(self, stream: IO[bytes], in_chunk: bool = False) -> Iterator[tuple[Topic, bytes]]:
        while not self.complete and (start := stream.read(4)):
            header = _header(read_exactly(stream, int.from_bytes(start, "little")))
            kind, length = RecordType(header.get_uint8("op")), read_integer(stream, 4)
            if kind is RecordType.MSGDATA:
                topic = self._topics.get(header.get_uint32("conn"))
                if topic is None:
                    raise ValueError("not a message")
                if self._wanted(topic, header.get_time("time")):
                    yield topic, from_ros1(read_exactly(stream, length), topic)
                else:
                    stream.seek(length, io.SEEK_CUR)
            elif kind is RecordType.CHUNK and not in_chunk:
                # Of an uncompressed chunk the records follow, like any others.
                if (compression := header.get_string("compression")) != "none":
                    yield from self._chunk(stream, compression, header.get_uint32("size"), length)
            else:
                self._note(kind, header, read_exactly(stream, length))
            self.complete = not in_chunk and stream.tell() == self._index_start

    def _note(self, kind: RecordType, header: Header, body: bytes) -> None:
        if kind is RecordType.CONNECTION:
            topic = Topic.stored(header.get_string("topic"), _header(body).get_string("type"))
            self._topics[header.get_uint32("conn")] = topic
        elif kind is RecordType.BAGHEADER:
            if header.get("encryptor") not in (None, b"", b"rosbag/NoEncryptor"):
                raise UserError(f"{self._path} is encrypted: run 'rosbag decrypt' on it first.")
            self._index_start = header.get_uint64("index_pos")

    def _chunk(
        self, stream: IO[bytes], compression: str, size: int, length: int
    ) -> Iterator[tuple[Topic, bytes]]:
        if not length:  # The recorder fills in both lengths only when the chunk is done.
            size = length = 2**27
        if max(size, length) > storage.MAX_RECORD_BYTES:
            raise ValueError("not a chunk")
        packed = stream.read(length)
        try:
            records = unpack_chunk(compression, packed, size)
            if len(packed) == length and len(records) != size:
                raise ValueError("not what was written")
            yield from self.messages(io.BytesIO(records), in_chunk=True)
        except DAMAGE:
            self._report(DAMAGED_CHUNK)
            if not self._has_index_been_read:  # It repeats the topics that the chunk defined.
                self._has_index_been_read = True
                self._topics |= {number: topic for number, (topic, _) in _index(self._path).items()}


def _header(fields: bytes) -> Any:
    return Header.read(io.BytesIO(len(fields).to_bytes(4, "little") + fields))
