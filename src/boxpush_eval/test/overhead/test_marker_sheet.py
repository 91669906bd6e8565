import re
import shutil
import subprocess

import cv2
import numpy as np
import pytest

from boxpush_core.errors import UserError
from boxpush_eval.overhead import marker_id


@pytest.mark.parametrize(("paper", "size_mm"), [("A4", (210, 297)), ("letter", (215.9, 279.4))])
def test_the_sheet_is_at_true_size(boxpush, tmp_path, paper, size_mm):
    assert boxpush.json("markers", "--ids", "0,7-8", "--paper", paper)["pages"] == 6
    pages = re.findall(rb"/MediaBox \[ 0 0 (\S+) (\S+) \]", (tmp_path / "markers.pdf").read_bytes())
    assert np.array(pages, float) / 72 * 25.4 == pytest.approx(np.array(6 * [size_mm]), abs=0.01)
    if not shutil.which("gs"):
        pytest.skip("Ghostscript prints the sheet")
    five_px_a_mm = ["-r127", "-sDEVICE=pnggray", "-dGraphicsAlphaBits=4", "-dTextAlphaBits=4"]
    subprocess.run(["gs", "-q", *five_px_a_mm, "-o", "%d.png", "markers.pdf"], cwd=tmp_path)
    detector = cv2.aruco.ArucoDetector(cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_50))
    sides_mm = {}
    for page in tmp_path.glob("*.png"):
        picture = cv2.imread(str(page))
        assert picture[:50].min() == picture[-50:].min() == picture[:, :50].min() == 255
        squares, ids, _ = detector.detectMarkers(picture)
        for (square,), (marker,) in zip(squares, ids, strict=True):
            # From its first corner to the third, and so also upright.
            sides_mm[marker] = (square[2] - square[0] + 1) / 5
    expected = dict.fromkeys((0, 7, 8), 100) | dict.fromkeys((46, 47, 48, 49), 144)
    assert sides_mm == {marker: pytest.approx([mm] * 2, abs=0.5) for marker, mm in expected.items()}


def test_refusals(boxpush, tmp_path):
    (tmp_path / "markers.pdf").write_text("mine")
    assert "already exists" in boxpush.refusal("markers")
    assert "from 0 to 45" in boxpush.refusal("markers", "--ids", "40-46")


def test_a_namespace_names_its_marker():
    assert [marker_id(name) for name in ("/mouse07", "lab2/robot_45/", "r0")] == [7, 45, 0]
    for name in "/", "mouse", "mouse46":
        with pytest.raises(UserError, match="from 0 to 45"):
            marker_id(name)
