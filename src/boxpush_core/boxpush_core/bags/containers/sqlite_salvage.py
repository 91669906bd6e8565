"""Rows of a sqlite3 bag that SQLite cannot reach (sqlite.org/fileformat2.html).

A table's inner pages may lie after its rows, so a file that lacks its last tenth can look empty.
This finds the leaf pages by going through all pages instead.
"""

import os
from collections.abc import Iterator
from typing import IO, NamedTuple

from boxpush_core.bags.containers.storage import MAX_RECORD_BYTES, Report, Topic, Wanted

_TABLE_LEAF = b"\x0d"
_INTEGER_BYTES = (0, 1, 2, 3, 4, 6, 8, 8, 0, 0, 0, 0)  # By serial type. Blobs and text follow.


class _Row(NamedTuple):
    number: int
    page: int
    offset: int


def page_bytes(file: IO[bytes]) -> int:
    """Zero if the file is no database."""
    header = os.pread(file.fileno(), 18, 0)
    size = int.from_bytes(header[16:], "big") if header.startswith(b"SQLite format 3\0") else 0
    return 2**16 if size == 1 else size if size >= 512 else 0


def salvage(
    file: IO[bytes], after_row: int, wanted: Wanted, report: Report
) -> Iterator[tuple[Topic, bytes]]:
    pages = _Pages(file)
    topics: dict[int, Topic] = {}
    messages: dict[int, tuple[_Row, int, int]] = {}
    for row, values in pages.rows():
        match values:
            case [None, str(name), str(type_name), "cdr", *_]:
                topics[row.number] = Topic.stored(name, type_name)
            case [None, int(topic), int(time_ns), bytes()] if row.number > after_row:
                messages[row.number] = row, topic, time_ns
    for number in sorted(messages):
        row, topic, time_ns = messages[number]
        if number > after_row + 1:
            report("has lost messages")
        after_row = number
        if topic in topics and wanted(topics[topic], time_ns):
            try:
                data = _values(pages.payload(pages.read(row.page), row.offset, whole=True))[-1]
            except EOFError:
                report("has lost messages")
            else:
                assert isinstance(data, bytes)
                yield topics[topic], data


class _Pages:
    def __init__(self, file: IO[bytes]) -> None:
        self._descriptor = file.fileno()
        self._size = page_bytes(file)
        self._count = os.fstat(self._descriptor).st_size // self._size

    def read(self, number: int) -> bytes:
        if not 1 <= number <= self._count:
            raise EOFError
        return os.pread(self._descriptor, self._size, (number - 1) * self._size)

    def rows(self) -> Iterator[tuple[_Row, list[object]]]:
        """The rows of all tables, with as much of their values as lies in the leaf."""
        for number in range(2, self._count + 1):
            page = self.read(number)
            if not page.startswith(_TABLE_LEAF):
                continue
            try:
                for cell in range(int.from_bytes(page[3:5], "big")):
                    offset = _big_endian(page, 8 + 2 * cell, 2)
                    row_number, _ = _varint(page, _varint(page, offset)[1])
                    values = _values(self.payload(page, offset, whole=False))
                    yield _Row(row_number, number, offset), values
            except (IndexError, EOFError):
                continue  # A damaged page.

    def payload(self, page: bytes, offset: int, whole: bool) -> bytes:
        size, offset = _varint(page, offset)
        _, offset = _varint(page, offset)
        if size > MAX_RECORD_BYTES:
            raise EOFError
        local = size
        if size > self._size - 35:
            least = (self._size - 12) * 32 // 255 - 23
            local = least + (size - least) % (self._size - 4)
            local = local if local <= self._size - 35 else least
        data = bytearray(page[offset : offset + local])
        link = offset + local
        while whole and len(data) < size:
            page, link = self.read(int.from_bytes(page[link : link + 4], "big")), 0
            data += page[4 : 4 + size - len(data)]
        return bytes(data)


def _values(record: bytes) -> list[object]:
    header_bytes, place = _varint(record, 0)
    start = header_bytes
    values: list[object] = []
    while place < header_bytes:
        kind, place = _varint(record, place)
        length = _INTEGER_BYTES[kind] if kind < 12 else (kind - 12) // 2
        data, start = record[start : start + length], start + length
        if kind >= 12:
            values.append(data.decode(errors="replace") if kind % 2 else data)
        elif kind in (8, 9):
            values.append(kind - 8)
        else:
            values.append(int.from_bytes(data, "big", signed=True) if kind else None)
    return values


def _big_endian(data: bytes, offset: int, length: int) -> int:
    if offset + length > len(data):
        raise IndexError
    return int.from_bytes(data[offset : offset + length], "big")


def _varint(data: bytes, offset: int) -> tuple[int, int]:
    """The value, and the offset after it. No bag needs the format's ninth byte."""
    value = 0
    for place in range(offset, offset + 8):
        value = value << 7 | data[place] & 0x7F
        if data[place] < 0x80:
            return value, place + 1
    raise IndexError
