"""An H.264 video, written frame by frame."""

import contextlib
from collections.abc import Callable, Iterator
from pathlib import Path

import cv2
import imageio_ffmpeg

from boxpush_core.images import Pixels
from boxpush_core.outputs import atomic


@contextlib.contextmanager
def video_writer(
    path: Path, size: tuple[int, int], fps: float, preset: str = "superfast"
) -> Iterator[Callable[[Pixels], None]]:
    """Yields the function that takes each RGB frame, of an even `size` (width, height)."""
    with atomic(path) as partial:
        encoder = imageio_ffmpeg.write_frames(
            str(partial.absolute()),
            size,
            pix_fmt_in="yuv420p",  # OpenCV converts several times as fast as FFmpeg.
            fps=fps,
            quality=None,
            macro_block_size=2,
            output_params=["-preset", preset, "-crf", "24", "-threads", "1"],
        )
        with contextlib.closing(encoder):
            next(encoder)
            yield lambda frame: encoder.send(cv2.cvtColor(frame, cv2.COLOR_RGB2YUV_I420))
