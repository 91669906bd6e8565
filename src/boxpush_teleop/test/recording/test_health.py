import pytest

from boxpush_teleop.recording.health import CameraHealth


def watched(rate_hz, stamp=lambda number: number, size_bytes=900):
    camera = CameraHealth("/camera")
    for number in range(1, 3 * rate_hz + 1):
        camera.heard(number / rate_hz, stamp(number), size_bytes)
    return camera


@pytest.mark.parametrize("rate_hz", [5, 30])
def test_a_camera_is_well_until_it_stops(rate_hz):
    camera = watched(rate_hz)
    assert (camera.rate_hz(3.1), camera.problems(3.1)) == (pytest.approx(rate_hz), [])
    assert camera.rate_hz(3.7) == 0
    assert camera.problems(3.7) == ["camera stalled: no new frame on /camera"]


def test_one_stamp_for_ever_or_empty_frames_are_a_stall_but_no_stamps_are_not():
    assert watched(30, stamp=lambda _: 7).is_stalled(3.0)
    assert watched(30, size_bytes=0).is_stalled(3.0)
    assert not watched(30, stamp=lambda _: 0).is_stalled(3.0)


def test_a_camera_below_the_control_rate_is_named():
    assert "too slow" in watched(3).problems(3.0)[0]
