"""An H.264 video, written frame by frame."""

import contextlib
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import cv2
import imageio_ffmpeg

from boxpush_core.errors import UserError
from boxpush_core.files.outputs import atomic
from boxpush_core.images import Pixels


@contextlib.contextmanager
def video_writer(
    path: Path, size: tuple[int, int], fps: float, preset: str = "superfast"
) -> Iterator[Callable[[Pixels], None]]:
    """Yields the function that takes each RGB frame, of an even `size` (width, height)."""
    # Not imageio's writer, which ignores FFmpeg's exit status and lets it print to our terminal.
    command = [imageio_ffmpeg.get_ffmpeg_exe(), "-y", "-xerror", "-v", "error", "-f", "rawvideo"]
    command += ["-pix_fmt", "yuv420p"]  # OpenCV converts several times as fast as FFmpeg.
    command += ["-s", f"{size[0]}x{size[1]}", "-r", str(fps), "-i", "-", "-vcodec", "libx264"]
    command += ["-preset", preset, "-crf", "24", "-threads", "1"]
    with atomic(path) as partial, tempfile.TemporaryFile("w+") as log:
        # In its own process group, so that Ctrl-C reaches us alone.
        encoder = subprocess.Popen(
            [*command, partial.absolute()], stdin=subprocess.PIPE, stderr=log, process_group=0
        )
        try:
            with encoder:
                yield lambda frame: _send(encoder, frame)
        except BrokenPipeError:
            if encoder.returncode == 0:
                raise
        if encoder.returncode:
            log.seek(0)
            cause = log.readline().rpartition("] ")[2].strip() or f"status {encoder.returncode}"
            raise UserError(f"FFmpeg could not write {path}: {cause}.")


def _send(encoder: "subprocess.Popen[bytes]", frame: Pixels) -> None:
    assert encoder.stdin
    encoder.stdin.write(cv2.cvtColor(frame, cv2.COLOR_RGB2YUV_I420).data)
