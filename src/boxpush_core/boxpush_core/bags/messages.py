"""A stored message's bytes as an object with the fields of its type."""

from typing import Any

import zstandard
from rosbags.serde import SerdeError

from boxpush_core.bags import message_types as types
from boxpush_core.bags.containers.storage import MAX_RECORD_BYTES, Topic
from boxpush_core.errors import UserError

_UNREADABLE = b""


def decode(data: bytes, topic: Topic) -> Any:
    try:
        return types.typestore().deserialize_cdr(memoryview(unpacked(data)), topic.type)
    except (SerdeError, MemoryError):
        raise UserError(f"not a {topic.type} message") from None


def unpacked(data: bytes) -> bytes:
    """Undoes the recorder's --compression-mode message."""
    if not data.startswith(zstandard.FRAME_HEADER):
        return data
    try:
        return zstandard.decompress(data, max_output_size=MAX_RECORD_BYTES)
    except (zstandard.ZstdError, MemoryError):
        return _UNREADABLE


def from_ros1(data: bytes, topic: Topic) -> bytes:
    """The same message as ROS 2 stores it, so that only the storage readers know of ROS 1."""
    try:
        return bytes(types.typestore().ros1_to_cdr(memoryview(data), topic.type))
    except (SerdeError, KeyError):
        return _UNREADABLE


def nanoseconds(stamp: Any) -> int:
    return int(stamp.sec * 10**9 + stamp.nanosec)
