"""Decodes JPEG and PNG frames, and raises ValueError for one that is not all there."""

import re
import struct
import zlib
from collections.abc import Iterator

import numpy as np
import simplejpeg

from boxpush_core.images import Pixels

JPEG_START = b"\xff\xd8"
PNG_START = b"\x89PNG\r\n\x1a\n"
DAMAGED = "a compressed frame is damaged or cut short: check the camera and its cable."

_JPEG_END = b"\xff\xd9"
_SEGMENT = re.compile(rb"\xff([\xc0-\xcf\xda-\xfe])(..)", re.DOTALL)
_SIZE_MARKERS = set(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}
_BASELINE_MARKER, _SCAN_MARKER = 0xC0, 0xDA
_REMARK_MARKERS = {*range(0xE0, 0xEE), 0xEF, 0xFE}  # But for 0xEE, which names the colour space.
_MAX_SEGMENTS = 1000
# Webcams leave a few stray bytes before a marker. More are the remains of lost data.
_STRAY = re.compile(r"(\d+) extraneous bytes before marker 0xd[0-79]")
_RESTART = re.compile(rb"\xff([\xd0-\xd7])")
_MAX_STRAY_BYTES = 64


def jpeg_size(data: memoryview) -> tuple[int, int]:
    for marker, segment in _header(data):
        if marker in _SIZE_MARKERS and segment.stop - segment.start >= 9:
            height, width = struct.unpack_from(">HH", data[segment], 5)
            return width, height
    raise ValueError(DAMAGED)


def png_size(data: memoryview) -> tuple[int, int]:
    if len(data) < 24:
        raise ValueError(DAMAGED)
    return struct.unpack_from(">II", data, 16)


def decode_jpeg(data: memoryview, width: int, height: int) -> Pixels:
    """BGR pixels. The size is the picture's own, or a half, a quarter or an eighth of it."""

    def decode(jpeg: memoryview | bytes, strict: bool = True) -> Pixels:
        return np.asarray(
            simplejpeg.decode_jpeg(jpeg, "BGR", min_width=width, min_height=height, strict=strict)
        )

    try:
        return decode(data)
    except ValueError:
        pass  # libjpeg warns alike of lost data and of harmless quirks, and names only the first.
    try:
        header, scan = _without_padding(data)
        try:
            return decode(header + scan)
        except ValueError as warning:
            if not _has_only_strays(str(warning), scan):
                raise
        pixels = decode(header + scan, strict=False)
        if (pixels == 128).all(axis=(1, 2)).any():  # What libjpeg paints where data is missing.
            raise ValueError
        return pixels
    except ValueError:
        raise ValueError(DAMAGED) from None


def decode_png(data: memoryview) -> Pixels:
    """BGR pixels."""
    import cv2  # Here, because most robots are better off without its memory.

    # libpng would find the same damage, and print it for every frame.
    offset, kind = len(PNG_START), b""
    while kind != b"IEND":
        end = offset + 8 + int.from_bytes(data[offset : offset + 4])
        if data[end : end + 4] != zlib.crc32(data[offset + 4 : end]).to_bytes(4):
            raise ValueError(DAMAGED)
        kind, offset = bytes(data[offset + 4 : offset + 8]), end + 4
    mode = cv2.IMREAD_COLOR | cv2.IMREAD_IGNORE_ORIENTATION
    pixels = cv2.imdecode(np.frombuffer(data, np.uint8), mode)
    if pixels is None:
        raise ValueError(DAMAGED)
    return np.asarray(pixels, np.uint8)


def _header(data: memoryview) -> Iterator[tuple[int, slice]]:
    """A JPEG's segments up to its first scan, without any bytes between them."""
    offset = len(JPEG_START)
    for _ in range(_MAX_SEGMENTS):
        found = _SEGMENT.search(data, offset)
        if found is None:
            break
        marker, offset = ord(found[1]), found.start(2) + int.from_bytes(found[2])
        if offset > len(data):
            break
        yield marker, slice(found.start(), offset)
        if marker == _SCAN_MARKER:
            return
    raise ValueError(DAMAGED)


def _without_padding(data: memoryview) -> tuple[bytes, bytes]:
    """The header that decoding needs, and the rest with an end marker."""
    segments = [(marker, part) for marker, part in _header(data) if marker not in _REMARK_MARKERS]
    header = b"".join([JPEG_START, *(data[part] for _, part in segments)])
    if _BASELINE_MARKER in dict(segments):
        header = header[:-3] + b"\0\x3f\0"  # Fields that it does not use, and some leave at zero.
    scan, end, _ = bytes(data[segments[-1][1].stop :]).partition(_JPEG_END)
    if not end and bytes([0xFF, _SCAN_MARKER]) in scan:
        raise ValueError  # Progressive, and its last scans may be missing.
    # Zeros decode, so they would stand in for lost data. The very first may be the picture's own.
    return header, scan[: len(scan.rstrip(b"\0")) + 2] + _JPEG_END


def _has_only_strays(warning: str, scan: bytes) -> bool:
    stray = _STRAY.search(warning)
    if not stray or int(stray[1]) > _MAX_STRAY_BYTES or bytes(_MAX_STRAY_BYTES) in scan:
        return False
    return all(ord(mark) % 8 == number % 8 for number, mark in enumerate(_RESTART.findall(scan)))
