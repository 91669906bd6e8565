"""The frames of a bag's camera topic, however they are stored."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from boxpush_core.bags import message_types as types
from boxpush_core.bags.bag import Bag
from boxpush_core.bags.containers.storage import Report, Topic, Wanted
from boxpush_core.bags.messages import decode, nanoseconds
from boxpush_core.bags.video import Decoded, Packet, VideoDecoder, codec_of
from boxpush_core.errors import UserError
from boxpush_core.images import RawImage

_HEAVY_BYTES = 10_000  # A JPEG of about 320x240.


class Picture(NamedTuple):
    image: Any  # With the fields of a ROS Image or CompressedImage, but for the header.
    stamp_ns: int  # Zero if the driver sets none.


@dataclass
class Frame[Place]:
    place: Place  # What `select` said of it.
    unpack: Callable[[], Picture]  # For any thread. It refuses a bad frame with a UserError.
    is_heavy: bool  # Worth a thread.


def read_frames[Place](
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
    frames: _Frames[Place] = _Frames(camera, select)

    def is_wanted(topic: Topic, time_ns: int) -> bool:
        return frames.wants(time_ns) if topic == camera else wanted(topic, time_ns)

    def damage(problem: str) -> None:
        frames.after_loss = True
        report(problem)

    for topic, data in bag.messages(is_wanted, damage):
        if topic == camera:
            yield from frames.feed(data)
        else:
            take(topic, data)
    yield from frames.finish()


class _Frames[Place]:
    """Of still pictures only the selected are read. Of a video every packet is."""

    def __init__(self, camera: Topic, select: Callable[[int], Place | None]) -> None:
        self._camera, self._select = camera, select
        self._place: Place | None = None
        self._received_ns = 0
        self._previous = b""
        self._video: VideoDecoder[Place | None] | None = None
        # Some drivers send video as a CompressedImage, which only its messages tell.
        self._may_be_video = camera.type != types.IMAGE
        self.after_loss = False

    def wants(self, time_ns: int) -> bool:
        self._place, self._received_ns = self._select(time_ns), time_ns
        return self._place is not None or self._may_be_video

    def feed(self, data: bytes) -> Iterator[Frame[Place]]:
        repeated, self._previous = data == self._previous, data
        if self._may_be_video:
            try:
                packet = Packet.from_message(decode(data, self._camera))
            except UserError as refusal:
                self.after_loss = True
                yield from self._answer([*self._forgotten(), (self._place, str(refusal))])
                return
            if self._video or self._camera.type in types.VIDEOS or codec_of(packet.format):
                self._video = self._video or VideoDecoder()
                if not repeated:
                    yield from self._answer(self._forgotten())
                    yield from self._answer(
                        self._video.feed(self._place, packet, self._received_ns)
                    )
                return
            self._may_be_video = False
        if self._place is not None:
            is_heavy = self._camera.type == types.COMPRESSED_IMAGE and len(data) > _HEAVY_BYTES
            yield Frame(self._place, partial(_still, data, self._camera, repeated), is_heavy)

    def finish(self) -> Iterator[Frame[Place]]:
        if self._video:
            yield from self._answer([*self._forgotten(), *self._video.finish()])

    def _forgotten(self) -> Iterator[tuple[Place | None, str]]:
        if self._video and self.after_loss:
            yield from self._video.lose()
        self.after_loss = False

    def _answer(
        self, answers: Iterable[tuple[Place | None, Decoded | str]]
    ) -> Iterator[Frame[Place]]:
        for place, answer in answers:
            if place is not None:
                yield Frame(place, partial(_from_video, answer), is_heavy=True)


def _from_video(answer: Decoded | str) -> Picture:
    if isinstance(answer, str):
        raise UserError(answer)
    return Picture(RawImage.from_rgb(answer.frame.to_ndarray(format="rgb24")), answer.stamp_ns)


def _still(data: bytes, camera: Topic, repeated: bool) -> Picture:
    message = decode(data, camera)
    stamp_ns = nanoseconds(message.header.stamp)
    if repeated and stamp_ns:
        raise UserError("the camera repeated a frame, stamp and all")
    return Picture(message, stamp_ns)
