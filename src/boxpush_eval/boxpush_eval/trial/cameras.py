"""Where a trial's overhead pictures come from: a webcam on this computer, or a ROS topic."""

import time
from collections.abc import Generator
from pathlib import Path
from typing import Any

import cv2

from boxpush_core.camera.stamps import is_repeat
from boxpush_core.errors import UserError
from boxpush_core.images import CompressedImage, RawImage, to_jpeg
from boxpush_eval.overhead.footage import to_rgb
from boxpush_ros.node.link import Link
from boxpush_ros.robot.camera import Camera
from boxpush_ros.robot.wire import Frame

WEBCAM_SIZE = (1280, 720)
_POLL_S = 0.02
_SEARCH_S = 0.5

# Each yields at least several times a second: a frame, or None for no news.
Pictures = Generator[Any, None, None]


def as_jpeg(image: Any) -> CompressedImage:
    if hasattr(image, "encoding"):
        return to_jpeg(to_rgb(image))
    return CompressedImage(image.format, bytes(image.data))


def from_webcam(device: Path) -> Pictures:
    """A Video4Linux device, or a named pipe into which another program streams."""
    capture = cv2.VideoCapture(str(device), cv2.CAP_FFMPEG if device.is_fifo() else cv2.CAP_V4L2)
    try:
        if not capture.isOpened():
            raise UserError(
                f"cannot open the webcam {device}: close the program that uses it, "
                "and check that you are in the group 'video'."
            )
        # Uncompressed, USB 2 carries only a few such frames a second.
        capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
        capture.set(cv2.CAP_PROP_FRAME_WIDTH, WEBCAM_SIZE[0])
        capture.set(cv2.CAP_PROP_FRAME_HEIGHT, WEBCAM_SIZE[1])
        while (bgr := capture.read()[1]) is not None:
            height, width, _ = bgr.shape
            yield RawImage(height, width, "bgr8", 3 * width, bgr)
        raise UserError(f"the webcam {device} gives no more frames: check its cable.")
    finally:
        capture.release()


def from_topic(topic: str) -> Pictures:
    link, stamp_ns, heard_s = Link("trial_camera"), 0, time.monotonic()
    frames: list[Frame] = []
    camera = Camera(link.node, topic, frames.append, lambda problem: None)
    try:
        while True:
            time.sleep(_POLL_S)
            link.drain()
            frame = frames.pop() if frames else None
            frames.clear()
            # A hung driver may repeat one picture for ever, or send empty ones.
            if frame and len(frame.image.data) and not is_repeat(frame.stamp_ns, stamp_ns):
                stamp_ns, heard_s = frame.stamp_ns, time.monotonic()
                yield frame.image
                continue
            if time.monotonic() - heard_s > _SEARCH_S:
                camera.search()
                heard_s = time.monotonic()
            yield None
    finally:
        link.close()
