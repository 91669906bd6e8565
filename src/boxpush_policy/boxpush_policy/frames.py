"""Any camera frame as the network's input. Training, the simulator and robots all come here."""

import struct
from typing import Any

import numpy as np

from boxpush_core.errors import UserError
from boxpush_core.images import Pixels, RawImage
from boxpush_policy import _frames

_JPEG_START = b"\xff\xd8"
_PNG_START = b"\x89PNG\r\n\x1a\n"
_JPEG_SIZE_MARKERS = set(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}
_DAMAGED = "a compressed frame is damaged or cut short: check the camera and its cable."
# The decoder may shrink a JPEG while this many pixels remain for each of the input's, each way.
_MIN_OVERSAMPLING = 3


class BadFrame(UserError):
    """A frame that cannot be read."""


def to_input(image: Any, width: int = 96, height: int = 72, out: Pixels | None = None) -> Pixels:
    """`image` (the fields of a ROS Image or CompressedImage) squashed to height x width x RGB."""
    if out is None:
        out = np.empty((height, width, 3), np.uint8)
    elif out.shape != (height, width, 3):
        raise ValueError(f"out has the shape {out.shape}, not {(height, width, 3)}")
    raw = image if hasattr(image, "encoding") else _decode(image, width, height)
    _refuse_bayer(raw.encoding)
    big_endian = bool(getattr(raw, "is_bigendian", False))
    try:
        _frames.to_input(
            _bytes(raw.data), raw.width, raw.height, raw.step, raw.encoding, big_endian, out
        )
    except ValueError as error:
        raise BadFrame(str(error)) from None
    return out


def size_of(image: Any) -> tuple[int, int]:
    """The camera's width and height, without decoding."""
    if hasattr(image, "encoding"):
        return int(image.width), int(image.height)
    data = _bytes(image.data).data
    try:
        if data[:2] == _JPEG_START:
            return _jpeg_size(data)
        if data[:8] == _PNG_START:
            return struct.unpack_from(">II", data, 16)
    except struct.error:
        raise BadFrame(_DAMAGED) from None
    what = f"neither JPEG nor PNG (format {image.format!r})" if len(data) else "empty"
    raise BadFrame(f"a compressed frame is {what}: use the camera's raw topic, or set it to JPEG.")


def _bytes(data: Any) -> Pixels:
    if isinstance(data, (np.ndarray, list)):
        return np.ascontiguousarray(data, np.uint8).ravel()
    return np.frombuffer(data, np.uint8)


def _refuse_bayer(encoding: str) -> None:
    if encoding.startswith("bayer"):
        raise BadFrame(
            f"the camera sends raw Bayer frames ({encoding.split(';')[0]}): set camera_ros's "
            "'format' to RGB888, or v4l2_camera's 'output_encoding' to rgb8."
        )


def _jpeg_size(data: memoryview) -> tuple[int, int]:
    offset = len(_JPEG_START)
    while True:
        prefix, marker, length = struct.unpack_from(">BBH", data, offset)
        if prefix != 0xFF:
            raise BadFrame(_DAMAGED)
        if marker in _JPEG_SIZE_MARKERS:
            height, width = struct.unpack_from(">HH", data, offset + 5)
            return width, height
        offset += 1 if marker == 0xFF else 2 + length  # 0xFF may pad a marker.


def _decode(image: Any, width: int, height: int) -> RawImage:
    import cv2  # Here, because a robot with a raw camera is better off without its memory.

    _refuse_bayer(image.format)
    full_width, full_height = size_of(image)
    if full_width * full_height > _frames.MAX_PIXELS:
        raise BadFrame(
            f"a {full_width}x{full_height} frame is too large (the limit is 16 megapixels): "
            "check the camera driver's settings."
        )
    data = _bytes(image.data)
    mode = cv2.IMREAD_COLOR
    if data.data[:2] == _JPEG_START:
        for factor, reduced in (
            (2, cv2.IMREAD_REDUCED_COLOR_2),
            (4, cv2.IMREAD_REDUCED_COLOR_4),
            (8, cv2.IMREAD_REDUCED_COLOR_8),
        ):
            # A factor that leaves a remainder would shift the picture.
            whole = full_width % factor == 0 and full_height % factor == 0
            if (
                whole
                and min(full_width / width, full_height / height) >= factor * _MIN_OVERSAMPLING
            ):
                mode = reduced
    pixels = cv2.imdecode(data, mode | cv2.IMREAD_IGNORE_ORIENTATION)
    if pixels is None:
        raise BadFrame(_DAMAGED)
    return RawImage(pixels.shape[0], pixels.shape[1], "bgr8", 3 * pixels.shape[1], pixels)
