"""Reads a serialised camera message in place. rclpy would copy every pixel of every frame."""

import struct
from typing import NamedTuple

from boxpush_core.images import BadFrame, CompressedImage

_HEADER_BYTES = 4  # Says the byte order. Alignment counts from its end.


class Image(NamedTuple):
    height: int
    width: int
    encoding: str
    is_bigendian: int
    step: int
    data: memoryview


class Frame(NamedTuple):
    stamp_ns: int
    image: Image | CompressedImage


class _Reader:
    def __init__(self, message: bytes) -> None:
        self._word = "<I" if message[1] & 1 else ">I"
        self._view = memoryview(message)
        self._offset = _HEADER_BYTES

    def byte(self) -> int:
        self._offset += 1
        return self._view[self._offset - 1]

    def word(self) -> int:
        self._offset += -self._offset % 4 + 4
        return int(struct.unpack_from(self._word, self._view, self._offset - 4)[0])

    def sequence(self) -> memoryview:
        length = self.word()
        self._offset += length
        return self._view[self._offset - length : self._offset]

    def text(self) -> str:
        return str(self.sequence()[:-1], errors="replace")


def read_frame(message: bytes, compressed: bool) -> Frame:
    """`message` is a sensor_msgs/Image or CompressedImage in CDR."""
    try:
        read = _Reader(message)
        stamp_ns = read.word() * 10**9 + read.word()
        read.sequence()  # frame_id
        if compressed:
            return Frame(stamp_ns, CompressedImage(read.text(), read.sequence()))
        fields = read.word(), read.word(), read.text(), read.byte(), read.word(), read.sequence()
        return Frame(stamp_ns, Image(*fields))
    except (struct.error, IndexError):
        raise BadFrame("a camera message is cut short: check the camera driver.") from None
