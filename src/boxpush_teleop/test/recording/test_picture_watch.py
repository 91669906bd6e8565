import numpy as np
import pytest

from boxpush_core.bag_writer import BagWriter
from boxpush_core.images import CompressedImage, to_jpeg
from boxpush_core.labels.marks import OperatorState
from boxpush_teleop.recording.picture_watch import PictureWatch
from boxpush_teleop.recording.tally import Tally, count_earlier
from sample_bags import picture


def view(step):
    return to_jpeg(picture(step, 96, 72))


BLIND = {
    "black": to_jpeg(np.zeros((72, 96, 3), np.uint8)),
    "repeats": view(9),
    "damaged": CompressedImage("jpeg", view(9).data[:100]),
}


def watched(frames, linear=0.2):
    watch, spells = PictureWatch(), []
    for step, frame in enumerate(frames):
        watch.operator(step / 5, OperatorState(1, step / 5, True, linear, 0.0))
        spells.append(watch.frame(step / 5, frame))
    return watch.problems, spells


@pytest.mark.parametrize("cause", BLIND)
def test_a_blind_camera_is_named_until_the_picture_returns(cause):
    frames = [*map(view, range(10)), *[BLIND[cause]] * 6]
    (problem,), spells = watched(frames)
    assert problem.startswith("camera blind") and cause in problem
    assert spells[:10] == [None] * 10 and spells[-1] == pytest.approx(2.0)
    assert watched([*frames, view(20), view(21)])[0] == []


@pytest.mark.parametrize("cause", BLIND)
def test_the_live_count_is_the_readers(cause, tmp_path):
    tally = Tally({})
    with BagWriter(tmp_path / "bag") as bag:
        for step, frame in enumerate([*map(view, range(10)), *[BLIND[cause]] * 10, view(30), None]):
            state = OperatorState(1, step / 5, True, 0.2, 0.0, kind="corner")
            bag.operator(1 + step / 5, state)
            tally.operator(1 + step / 5, state)
            if frame:
                bag.frame(1 + step / 5, frame)
                tally.picture(1 + step / 5, frame)
    assert tally.samples_by_kind() == count_earlier(tmp_path / "next") == {"corner": 11}
    assert tally.status().mix == "corner 11"


def test_one_torn_frame_or_a_robot_at_rest_raises_no_alarm():
    assert watched([view(0), view(1), BLIND["damaged"]]) == ([], [None, None, 0.4])
    assert watched([view(0)] * 10, linear=0.0) == ([], [None] * 10)
