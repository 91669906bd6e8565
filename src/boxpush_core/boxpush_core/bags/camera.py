"""The frames of a bag's camera topic, however they are stored."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, NamedTuple, TypeVar

from boxpush_core import message_types as types
from boxpush_core.bags.bag import Bag
from boxpush_core.bags.messages import decode, nanoseconds
from boxpush_core.bags.storage import Report, Topic, Wanted
from boxpush_core.errors import UserError

Place = TypeVar("Place")

_HEAVY_BYTES = 10_000  # A JPEG of about 320x240.


class Picture(NamedTuple):
    image: Any  # With the fields of a ROS Image or CompressedImage, but for the header.
    stamp_ns: int  # Zero if the driver sets none.


@dataclass
class Frame(Generic[Place]):
    place: Place  # What `select` said of it.
    unpack: Callable[[], Picture]  # For any thread. It refuses a bad frame with a UserError.
    is_heavy: bool  # Worth a thread.


def read_frames(
    bag: Bag,
    camera: Topic,
    select: Callable[[int], Place | None],
    report: Report,
    wanted: Wanted = lambda _topic, _time_ns: False,
    take: Callable[[Topic, bytes], None] = lambda _topic, _data: None,
) -> Iterator[Frame[Place]]:
    """One pass over the bag, for the frames whose receive time `select` does not answer with None.

    `wanted` is asked about each message on any other topic, and `take` gets those that are.
    Frames come in the order of selection, but perhaps only after later messages have been seen.
    """
    place: Place | None = None

    def is_wanted(topic: Topic, time_ns: int) -> bool:
        nonlocal place
        if topic != camera:
            return wanted(topic, time_ns)
        place = select(time_ns)
        return place is not None

    previous = b""
    for topic, data in bag.messages(is_wanted, report):
        if topic != camera:
            take(topic, data)
        elif place is not None:
            is_heavy = camera.type == types.COMPRESSED_IMAGE and len(data) > _HEAVY_BYTES
            yield Frame(place, partial(_still, data, camera, data == previous), is_heavy)
            previous = data


def _still(data: bytes, camera: Topic, repeated: bool) -> Picture:
    message = decode(data, camera)
    stamp_ns = nanoseconds(message.header.stamp)
    if repeated and stamp_ns:
        raise UserError("the camera repeated a frame, stamp and all")
    return Picture(message, stamp_ns)
