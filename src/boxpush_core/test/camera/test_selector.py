import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from boxpush_core.camera.selector import Choice, FrameSelector


def choices(times_s):
    selector = FrameSelector(5.0)
    return [selector.offer(time_s) for time_s in times_s]


def taken(times_s):
    return np.asarray(times_s)[[choice is not Choice.SKIP for choice in choices(times_s)]]


def test_a_camera_at_a_multiple_of_the_rate_gives_evenly_spaced_frames():
    assert (taken(np.arange(90) / 30) * 30).round().tolist() == list(range(0, 90, 6))


@pytest.mark.parametrize("camera_hz", [5, 5.05, 6, 7.5, 9, 12, 15, 29.97, 30, 120])
@pytest.mark.parametrize("jitter", [0, 0.2])
def test_the_rate_holds_on_average(camera_hz, jitter):
    count = round(200 * camera_hz)
    times_s = (
        np.arange(count) + np.random.default_rng(0).uniform(-1, 1, count) * jitter
    ) / camera_hz
    assert len(taken(times_s)) == pytest.approx(1000, abs=2)
    assert choices(times_s).count(Choice.FIRST) == 1


@pytest.mark.parametrize("camera_hz", [2.5, 4, 4.9])
def test_every_frame_of_a_slower_camera_is_taken(camera_hz):
    assert choices(np.arange(50) / camera_hz) == [Choice.FIRST] + [Choice.NEXT] * 49


def test_one_lost_frame_is_bridged_but_a_gap_or_a_clock_step_starts_afresh():
    found = choices([0, 0.2, 0.6, 0.8, 1.4, 1.6, -7, -6.8])
    assert [index for index, choice in enumerate(found) if choice is Choice.FIRST] == [0, 4, 6]
    assert Choice.SKIP not in found


def test_a_stall_is_not_made_up_for_with_a_burst():
    times_s = [time_s for time_s in np.arange(90) / 30 if not 1.01 < time_s < 1.45]
    assert np.diff(taken(times_s)).min() > 0.1


def test_reset_starts_afresh():
    selector = FrameSelector(5.0)
    selector.offer(0.0)
    selector.reset()
    assert selector.offer(0.01) is Choice.FIRST


@given(st.lists(st.floats(0, 0.24), min_size=1, max_size=200))
def test_no_arrival_pattern_gives_more_than_the_rate(intervals_s):
    times_s = np.cumsum(intervals_s)
    assert len(taken(times_s)) <= 5 * (times_s[-1] - times_s[0]) + 2
