"""A stored message's bytes as an object with the fields of its type."""

from typing import Any

import zstandard
from rosbags.serde import SerdeError

from boxpush_core import message_types as types
from boxpush_core.bags.storage import MAX_RECORD_BYTES, Topic
from boxpush_core.errors import UserError


def decode(data: bytes, topic: Topic) -> Any:
    try:
        if data.startswith(zstandard.FRAME_HEADER):  # --compression-mode message
            data = zstandard.decompress(data, max_output_size=MAX_RECORD_BYTES)
        return types.typestore().deserialize_cdr(memoryview(data), topic.type)
    except (SerdeError, zstandard.ZstdError, MemoryError):
        raise UserError(f"not a {topic.type} message") from None


def nanoseconds(stamp: Any) -> int:
    return int(stamp.sec * 10**9 + stamp.nanosec)
