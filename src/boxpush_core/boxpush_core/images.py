"""Camera frames with the fields of the ROS messages, so that either can be passed."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from boxpush_core.errors import UserError

Pixels = NDArray[np.uint8]


class BadFrame(UserError):
    """A frame that cannot be read."""


class RawImage(NamedTuple):
    """As sensor_msgs/Image. `data` is any buffer of bytes."""

    height: int
    width: int
    encoding: str
    step: int
    data: Any

    @classmethod
    def from_rgb(cls, pixels: Pixels) -> "RawImage":
        height, width, _ = pixels.shape
        return cls(height, width, "rgb8", 3 * width, pixels.reshape(-1))


class CompressedImage(NamedTuple):
    """As sensor_msgs/CompressedImage."""

    format: str
    data: Any


def to_jpeg(pixels: Pixels, quality: int = 90) -> CompressedImage:
    """RGB pixels as image_transport would publish them."""
    import cv2  # Here, so that a robot which only passes frames on does not load OpenCV.

    bgr = cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR)
    _, data = cv2.imencode(".jpg", bgr, [cv2.IMWRITE_JPEG_QUALITY, quality])
    return CompressedImage("rgb8; jpeg compressed bgr8", data.tobytes())
