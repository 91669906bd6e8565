"""Any camera frame as the network's input. Training, the simulator and robots all come here."""

import re
from typing import Any

import numpy as np

from boxpush_core.camera.yuv import YuvRange
from boxpush_core.images import BadFrame, Pixels
from boxpush_policy import _frames, compressed

# The decoder may shrink a JPEG while this many pixels remain for each of the input's, each way.
_MIN_OVERSAMPLING = 3
_BAYER = re.compile(r"bayer_(rggb|bggr|gbrg|grbg)(8|16)")
# image_transport names a second encoding if it has converted the mosaic, and none if it has not.
_COMPRESSED_MOSAIC = re.compile(_BAYER.pattern + r"(; *\w+ compressed *(bayer\w+)?)?")
_FILE_START = re.compile(rb"\xff\xd8\xff(.\0.(JFIF|AVI1)|\xe1..Exif|\xdb\0[C\x84])|\x89PNG", re.S)
_FIRST_LUMA = {"yuv422_yuy2": 0, "yuyv": 0, "yuv422": 1, "uyvy": 1}  # Which byte of a row.
_PIXEL_BYTES = {"mono8": 1, "rgb8": 3, "bgr8": 3} | dict.fromkeys(_FIRST_LUMA, 2)
_PLANES = {"nv12": 1.5, "nv21": 1.5, "nv24": 3}  # The rows of data for each row of the picture.
_TORN_SHARE = 0.05


def to_input(
    image: Any,
    width: int = 96,
    height: int = 72,
    out: Pixels | None = None,
    yuv_range: YuvRange = "limited",
) -> Pixels:
    """`image` (the fields of a ROS Image or CompressedImage) squashed to height x width x RGB."""
    if out is None:
        out = np.empty((height, width, 3), np.uint8)
    elif out.shape != (height, width, 3):
        raise ValueError(f"out has the shape {out.shape}, not {(height, width, 3)}")
    data = _bytes(image.data)
    try:
        if not hasattr(image, "encoding"):
            _squash(_decode(image, data, width, height), out)
        elif _FILE_START.match(data.data):
            raise ValueError(
                f"a frame that is called {image.encoding} holds a JPEG or PNG file: "
                "have the camera driver publish it as a CompressedImage."
            )
        elif bayer := _BAYER.fullmatch(image.encoding):
            _squash(_demosaic(_mosaic(image, data, int(bayer[2]) // 8, out), bayer[1]), out)
        else:
            _read_raw(image, image.encoding, data, out, yuv_range == "full")
    except ValueError as error:
        raise BadFrame(str(error)) from None
    return out


def size_of(image: Any) -> tuple[int, int]:
    """The camera's width and height, without decoding."""
    if hasattr(image, "encoding"):
        return int(image.width), int(image.height)
    data = _bytes(image.data).data
    try:
        if data[:2] == compressed.JPEG_START:
            return compressed.jpeg_size(data)
        if data[:8] == compressed.PNG_START:
            return compressed.png_size(data)
    except ValueError as error:
        raise BadFrame(str(error)) from None
    what = f"neither JPEG nor PNG (format {image.format!r})" if len(data) else "empty"
    raise BadFrame(f"a compressed frame is {what}: use the camera's raw topic, or set it to JPEG.")


def is_yuv(image: Any) -> bool:
    return getattr(image, "encoding", "") in (*_FIRST_LUMA, *_PLANES)


def _bytes(data: Any) -> Pixels:
    if isinstance(data, (np.ndarray, list)):
        return np.ascontiguousarray(data, np.uint8).ravel()
    return np.frombuffer(data, np.uint8)


def _squash(bgr: Pixels, out: Pixels) -> None:
    height, width, _ = bgr.shape
    _frames.to_input(bgr.ravel(), width, height, 3 * width, "bgr8", False, False, out)


def _read_raw(image: Any, encoding: str, data: Pixels, out: Pixels, full_range: bool) -> None:
    width, height, step = image.width, image.height, image.step
    big_endian = bool(getattr(image, "is_bigendian", False))
    _frames.to_input(data, width, height, step, encoding, big_endian, full_range, out)
    if _ends_in_zeros(data[: int(height * _PLANES.get(encoding, 1)) * step], step):
        raise ValueError(
            "the lower part of a frame is missing (it is all zeros): "
            "check the camera and its cable."
        )
    if _has_wider_pixels(data, width, step, _PIXEL_BYTES.get(encoding)):
        raise ValueError(
            f"a frame that is called {encoding} has {step // width} bytes to a pixel: "
            "check the camera driver's settings."
        )
    if encoding in _FIRST_LUMA and _has_luma_for_chroma(
        data[: height * step].reshape(height, step)[:, : width // 2 * 4], _FIRST_LUMA[encoding]
    ):
        other = "yuv422_yuy2" if _FIRST_LUMA[encoding] else "yuv422"
        raise ValueError(
            f"a frame that is called {encoding} has the byte order of {other}: "
            "check the camera driver's settings."
        )


def _has_luma_for_chroma(rows: Pixels, first_luma: int) -> bool:
    """Two neighbours' brightness rises and falls together, and far more than their colour does."""
    pairs = rows.reshape(len(rows), -1, 4)[:: len(rows) // 12 + 1, :: rows.shape[1] // 48 + 1]
    if not pairs.size:
        return False
    values = pairs.reshape(-1, 4).astype(np.float32)
    values -= values.mean(axis=0)
    spread = values.T @ values / len(values)
    luma, u, v = first_luma, 1 - first_luma, 3 - first_luma
    shared = float(spread[u, v])
    return bool(
        shared > 0.4 * (spread[u, u] + spread[v, v]) and shared > 25 + 2 * spread[luma, luma]
    )


def _ends_in_zeros(data: Pixels, step: int) -> bool:
    """Whether a lit picture breaks off. A dark one fades, and a letterbox is black above too."""
    start = len(data) - max(int(_TORN_SHARE * len(data)), 2 * step)
    if start < step or data[start] or data[start:].any() or not data[:step].any():
        return False
    end = start - int(np.argmax(data[:start][::-1] != 0))
    last_row = data[max(end - step, 0) : end]
    return bool(np.mean(last_row > 16) > 0.25)


def _has_wider_pixels(data: Pixels, width: int, step: int, pixel_bytes: int | None) -> bool:
    """Whether what passes for the rows' padding is more channels, which only the bytes show."""
    wider, rest = divmod(step, width)
    if pixel_bytes is None or rest or not pixel_bytes < wider <= 8 or width < 16:
        return False
    rows = data[: len(data) // step * step].reshape(-1, step)[::8, : width * pixel_bytes]

    def roughness(apart: int) -> int:
        return int(np.abs(rows[:, apart:].astype(np.int16) - rows[:, :-apart]).sum())

    # Two pixels apart, where YUV and Bayer repeat too.
    claimed = roughness(2 * pixel_bytes)
    return 1.5 * min(roughness(wider), roughness(2 * wider)) < claimed


def _mosaic(image: Any, data: Pixels, sample_bytes: int, scratch: Pixels) -> Pixels:
    """The high byte of each sample of a raw Bayer frame."""
    grey = f"mono{8 * sample_bytes}"
    try:
        _read_raw(image, grey, data, scratch, False)  # For its checks.
    except ValueError as error:
        raise ValueError(str(error).replace(grey, image.encoding)) from None
    high = 0 if getattr(image, "is_bigendian", False) else sample_bytes - 1
    shape, strides = (image.height, image.width), (image.step, sample_bytes)
    return np.lib.stride_tricks.as_strided(data[high:], shape, strides)


def _demosaic(mosaic: Pixels, pattern: str) -> Pixels:
    import cv2  # Here, because most robots are better off without its memory.

    code = getattr(cv2, f"COLOR_Bayer{pattern.upper()}2BGR")
    return np.asarray(cv2.cvtColor(np.ascontiguousarray(mosaic), code), np.uint8)


def _decode(image: Any, data: Pixels, width: int, height: int) -> Pixels:
    full_width, full_height = size_of(image)
    if full_width * full_height > _frames.MAX_PIXELS:
        raise BadFrame(
            f"a {full_width}x{full_height} frame is too large (the limit is 16 megapixels): "
            "check the camera driver's settings."
        )
    bayer = _COMPRESSED_MOSAIC.fullmatch(image.format)
    if data.data[:2] == compressed.JPEG_START:
        spare = 1 if bayer else min(full_width / width, full_height / height) / _MIN_OVERSAMPLING
        # A factor that leaves a remainder would shift the picture.
        whole = [n for n in (2, 4, 8) if full_width % n == 0 and full_height % n == 0]
        factor = max((n for n in whole if n <= spare), default=1)
        bgr = compressed.decode_jpeg(data.data, full_width // factor, full_height // factor)
    else:
        bgr = compressed.decode_png(data.data)
    return _demosaic(bgr[..., 0], bayer[1]) if bayer else bgr
