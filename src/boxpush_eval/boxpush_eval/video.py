"""An H.264 video, written frame by frame."""

import contextlib
from collections.abc import Callable, Iterator
from pathlib import Path

import imageio_ffmpeg
import numpy as np

from boxpush_core.images import Pixels
from boxpush_core.outputs import atomic


@contextlib.contextmanager
def video_writer(
    path: Path, size: tuple[int, int], fps: float
) -> Iterator[Callable[[Pixels], None]]:
    """Yields the function that takes each RGB frame, of `size` (width, height)."""
    with atomic(path) as partial:
        encoder = imageio_ffmpeg.write_frames(
            str(partial.absolute()),
            size,
            fps=fps,
            quality=None,
            macro_block_size=2,
            output_params=["-preset", "superfast", "-crf", "24", "-threads", "1"],
        )
        with contextlib.closing(encoder):
            next(encoder)
            yield lambda frame: encoder.send(np.ascontiguousarray(frame))
