import os
import subprocess
import sys

import cv2
import numpy as np
import pytest

from boxpush_core.errors import UserError
from boxpush_eval.results.video import video_writer

ORANGE = np.full((48, 64, 3), (250, 120, 10), np.uint8)


def film(path, frames):
    with video_writer(path, (64, 48), 12.5) as write:
        for _ in range(frames):
            write(ORANGE)


def test_every_frame_keeps_its_colour_and_rate(tmp_path):
    film(tmp_path / "-a: b.mp4", 7)

    video = cv2.VideoCapture(str(tmp_path / "-a: b.mp4"))
    assert (video.get(cv2.CAP_PROP_FRAME_COUNT), video.get(cv2.CAP_PROP_FPS)) == (7, 12.5)
    assert video.read()[1][..., ::-1] == pytest.approx(ORANGE, abs=6)


@pytest.mark.parametrize("frames", [1, 2000])
def test_a_full_disk_is_named_and_leaves_no_video(tmp_path, frames, capfd):
    (tmp_path / f".{os.getpid()}.partial.run.mp4").symlink_to("/dev/full")

    with pytest.raises(UserError, match=r"run\.mp4: .*No space left on device"):
        film(tmp_path / "run.mp4", frames)
    assert list(tmp_path.iterdir()) == []
    assert capfd.readouterr().err == ""


def test_a_process_that_dies_within_a_frame_leaves_the_terminal_clean(tmp_path):
    code = """
import os, pathlib, numpy
from boxpush_eval.results.video import video_writer
with video_writer(pathlib.Path("run.mp4"), (640, 480), 5) as write:
    write(numpy.zeros((240, 640, 3), "u1"))
    os._exit(7)
"""
    ended = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True)

    assert (ended.returncode, ended.stderr) == (7, b"")
