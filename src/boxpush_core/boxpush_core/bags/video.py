"""Pictures from the packets of an H.264 or H.265 topic, and none that rests on a lost packet."""

from collections import deque
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from boxpush_core.bags import message_types as types
from boxpush_core.bags.h264 import PictureCounter
from boxpush_core.bags.messages import nanoseconds
from boxpush_core.cli.extras import how_to_install
from boxpush_core.errors import UserError

_NO_KEY_FRAME = "the video was waiting for a key frame, at its start or after a lost packet"
_MOST_PIXELS = 2**24
# A stream's own numbers wrap around, so a longer silence may hide a loss.
_SILENT_INTERVALS = 3.5
_TAIL = b"\xa5" * 16


class Packet(NamedTuple):
    format: str
    data: Any
    stamp_ns: int
    number: int | None = None  # As the sender counted.

    @classmethod
    def from_message(cls, message: Any) -> "Packet":
        if message.__msgtype__ == types.COMPRESSED_VIDEO:
            return cls(message.format, message.data, nanoseconds(message.timestamp))
        stamp_ns = nanoseconds(message.header.stamp)
        if message.__msgtype__ == types.FFMPEG_PACKET:
            return cls(message.encoding, message.data, stamp_ns, message.pts)
        return cls(message.format, message.data, stamp_ns)


class Decoded(NamedTuple):
    frame: Any  # PyAV's, not yet converted.
    stamp_ns: int


def codec_of(format_name: str) -> str | None:
    """Senders name the codec or its encoder, and may add pixel formats after a semicolon."""
    name = format_name.partition(";")[0].lower()
    if "264" in name or "avc" in name:
        return "h264"
    return "hevc" if "265" in name or "hevc" in name else None


class VideoDecoder[Place]:
    """Answers each packet's place, in order, with a picture or the reason why there is none.

    With B-frames, pictures come out late and in another order than their packets. They then take
    the places in turn, as a camera's frames would have arrived, and each keeps its own stamp.
    """

    def __init__(self) -> None:
        try:
            import av  # Here, because robots do not have it.
        except ModuleNotFoundError:
            raise UserError(f"to read a video topic, {how_to_install('av')}") from None
        self._av = av
        self._codec: Any = None
        # H.265's decoder reads on past the end of a packet that is cut short, without a word. So
        # a twin gets each packet with other bytes behind it, and must give the same pictures.
        self._twin: Any = None
        self._counter = PictureCounter()
        self._places: deque[Place] = deque()
        self._times_ns: deque[int] = deque(maxlen=16)
        self._number: int | None = None

    def feed(
        self, place: Place, packet: Packet, received_ns: int
    ) -> Iterator[tuple[Place, Decoded | str]]:
        name = codec_of(packet.format)
        if name is None or "bayer" in "".join(packet.format.split(";")[:3]):
            yield from self.lose()
            yield place, f"the video is {packet.format!r}, not H.264 or H.265 of finished pictures"
            return
        if self._codec is None or self._codec.name != name:
            yield from self.lose()
            self._codec = self._new_codec(name)
            self._twin = self._new_codec(name) if name == "hevc" else None
        data = bytes(packet.data)
        is_next = name != "h264" or self._counter.follows(data)
        if self._after_silence(packet, received_ns) or not is_next or not data:
            yield from self.lose()
        self._places.append(place)
        if data:  # FFmpeg would take an empty packet for the end.
            yield from self._decode(data, packet.stamp_ns)
        while len(self._places) > self._codec.reorder_depth:
            yield self._places.popleft(), _NO_KEY_FRAME

    def lose(self) -> Iterator[tuple[Place, str]]:
        """Forgets all pictures. The decoder then gives none until it has a whole one again."""
        for codec in filter(None, (self._codec, self._twin)):
            codec.flush_buffers()
        while self._places:
            yield self._places.popleft(), _NO_KEY_FRAME

    def finish(self) -> Iterator[tuple[Place, Decoded | str]]:
        if self._places:
            yield from self._decode(b"", 0)
        yield from self.lose()

    def _new_codec(self, name: str) -> Any:
        codec = self._av.CodecContext.create(name, "r")
        # Decoding several frames at once would report an error at a later packet. Several slices
        # of H.264 at once would report none.
        codec.thread_type = "SLICE" if name == "hevc" else "NONE"
        checks = "crccheck+bitstream+buffer+explode"
        codec.options = {"err_detect": checks, "max_pixels": str(_MOST_PIXELS)}
        return codec

    def _decode(self, data: bytes, stamp_ns: int) -> Iterator[tuple[Place, Decoded | str]]:
        """No data asks for the last pictures."""

        def decode(codec: Any, tail: bytes) -> Any:
            # Made from the bytes, it would lack the zeros behind them that FFmpeg reads too.
            coded = self._av.Packet(len(data + tail))
            coded.update(data + tail)
            coded.pts = stamp_ns
            return codec.decode(coded if data else None)

        try:
            frames = decode(self._codec, b"")
            if self._twin:
                twins = decode(self._twin, _TAIL if _ends_in_h265_slice(data) else b"")
                if list(map(_brightness, frames)) != list(map(_brightness, twins)):
                    frames = None
        except self._av.FFmpegError:
            frames = None
        if frames is None or any(frame.is_corrupt for frame in frames):
            yield from self.lose()
            return
        for frame in frames[: len(self._places)]:
            yield self._places.popleft(), Decoded(frame, frame.pts)

    def _after_silence(self, packet: Packet, received_ns: int) -> bool:
        times_ns, time_ns = self._times_ns, packet.stamp_ns or received_ns
        is_counted_on = self._number is not None and packet.number == self._number + 1
        self._number = packet.number
        is_silence = False
        if len(times_ns) > 2 and not is_counted_on:
            interval_ns = (max(times_ns) - min(times_ns)) / (len(times_ns) - 1)
            most_ns = _SILENT_INTERVALS * (1 + self._codec.reorder_depth) * interval_ns
            is_silence = 0 < most_ns < abs(time_ns - times_ns[-1])
        if is_silence:
            times_ns.clear()
        times_ns.append(time_ns)
        return is_silence


def _ends_in_h265_slice(data: bytes) -> bool:
    _, start, unit = data.rpartition(b"\0\0\1")
    return bool(start and unit) and unit[0] >> 1 < 32


def _brightness(frame: Any) -> bytes:
    """Without the rows' padding, which is undefined."""
    plane = frame.planes[0]
    return np.frombuffer(plane, np.uint8).reshape(plane.height, -1)[:, : plane.width].tobytes()
