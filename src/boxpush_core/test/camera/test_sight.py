import itertools

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from boxpush_core.camera import sight
from boxpush_core.camera.sight import Sight
from boxpush_core.command import STOP, Command

AHEAD, BACK = Command(0.15, 0.0), Command(-0.15, 0.0)
ROOM = cv2.resize(np.random.default_rng(0).integers(30, 220, (9, 60, 3), np.uint8), (600, 72))
VIGNETTE = 1 - np.add.outer(np.linspace(-0.5, 0.5, 72) ** 2, np.linspace(-0.5, 0.5, 96) ** 2)


def view(left):
    return ROOM[:, left : left + 96].copy()


def driving(count=10, start=0):
    return [view(start + 4 * step) for step in range(count)]


def sensed(levels, sigma=3, count=10):
    """Frames of these levels through a sensor's noise."""
    noise = np.random.default_rng(1).normal(0, sigma, (count, 72, 96, 3))
    return list(np.clip(noise + levels, 0, 255).astype(np.uint8))


class Camera:
    def __init__(self):
        self.sight, self._steps = Sight(), itertools.count()

    def show(self, frames, command=AHEAD):
        return [self.sight.look(frame, next(self._steps) / 5, command) for frame in frames]


@pytest.fixture
def camera():
    return Camera()


@pytest.mark.parametrize(
    ("levels", "sigma", "reason"),
    [
        (0, 0, sight.DARK),
        (8, 3, sight.DARK),
        (25, 9, sight.DARK),
        (VIGNETTE[..., None] * 22, 2, sight.DARK),
        (255, 0, sight.WHITE),
        (248, 4, sight.WHITE),
        (VIGNETTE[..., None] * (210, 30, 20), 3, sight.ONE_COLOUR),
        ((0, 135, 0), 0, sight.ONE_COLOUR),
        (128, 70, sight.NOISE),
        (128, 12, sight.NOISE),
    ],
)
@pytest.mark.parametrize("command", [STOP, AHEAD])
def test_a_blank_picture_is_blind_from_its_first_frame(camera, levels, sigma, reason, command):
    camera.show(driving())
    assert set(camera.show(sensed(levels, sigma), command)) == {reason}
    assert camera.sight.blind_since_s == 2.0
    assert camera.show(driving(1, 200), STOP) == [""]
    assert camera.sight.blind_since_s is None


@pytest.mark.parametrize(
    ("levels", "sigma"),
    [(60, 3), (128, 8), (225, 1), ((245, 125, 25), 3), (view(0) * 0.12, 2), (view(0), 20)],
    ids=["dim wall", "grainy wall", "white wall", "orange box", "dim room", "grainy room"],
)
def test_a_plain_wall_or_a_poor_picture_is_not_blind(camera, levels, sigma):
    assert not any(camera.show(sensed(levels, sigma)))


def test_an_overexposed_wall_is_not_blind_while_the_pusher_shows(camera):
    wall = np.full((72, 96, 3), 255, np.uint8)
    wall[-4:, 31:33] = 60, 130, 230
    assert camera.show([wall]) == [""]


@pytest.mark.parametrize("buffers", [1, 2, 3, 8])
def test_a_frozen_picture_stops_the_robot_until_it_thaws(camera, buffers):
    frames = driving()
    camera.show(frames)
    stale = itertools.cycle(frames[-buffers:])
    assert camera.show(itertools.islice(stale, 3))[-1] == sight.FROZEN
    assert set(camera.show(itertools.islice(stale, 50), STOP)) == {sight.FROZEN}
    assert camera.sight.blind_since_s == 2.0
    assert camera.show([view(200)], STOP) == [""]


def test_a_robot_that_creeps_on_its_very_first_picture_is_stopped_too(camera):
    assert camera.show([view(0)] * 10, Command(0.01, 0.0))[-1] == sight.FROZEN


def test_a_noise_free_camera_may_rest_and_its_motors_may_lag(camera):
    assert not any(camera.show([view(0)] * 100, STOP))
    assert not any(camera.show([view(0)] * 2 + driving(start=4)))


def test_a_noise_free_robot_that_settles_at_a_wall_is_stuck_until_it_cannot_back_away(camera):
    frames = driving()
    settled = frames[-1].copy()
    settled[70, :9] += 1
    assert not any(camera.show(frames + [settled] * 30))
    assert camera.sight.unmoved_s == pytest.approx(6.0)
    assert camera.show([settled] * 3, BACK)[-1] == sight.FROZEN


def test_stuck_shows_through_noise_flicker_and_a_passing_robot(camera):
    random = np.random.default_rng(2)
    for step, frame in enumerate(sensed(view(0), count=31)):
        frame[10:60, 3 * step : 3 * step + 20] = 20, 120, 70
        camera.show([(frame * random.uniform(0.9, 1.05)).astype(np.uint8)])
    assert camera.sight.unmoved_s == pytest.approx(6.0)
    camera.show(sensed(view(0)), STOP)
    assert camera.sight.unmoved_s == pytest.approx(6.0)
    camera.show([view(9)])
    assert camera.sight.unmoved_s == 0


def test_slowly_pushing_a_box_that_fills_half_the_view_is_not_stuck(camera):
    for step, noise in enumerate(sensed(9, count=50)):
        frame = view(step // 3)
        frame[18:, 14:82] = ROOM[18:, 400:468]
        assert camera.show([frame + noise]) == [""]
        assert camera.sight.unmoved_s < 4  # Where the alarm is raised.


@given(st.lists(st.tuples(st.integers(1, 130), st.integers(1, 130)), min_size=1, max_size=3))
def test_any_size_is_judged_even_if_it_changes(sizes):
    camera = Camera()
    for size in sizes:
        assert camera.show([cv2.resize(view(0) * 0, size)]) == [sight.DARK]
        assert camera.show([cv2.resize(view(0) // 9 + 99, size)] * 4)[-1] == sight.FROZEN
