import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from boxpush_core.errors import UserError
from boxpush_core.images import BadFrame, RawImage
from boxpush_policy import Policy
from boxpush_policy.driving.pilot import Pilot, Unfit, load_for_driving
from boxpush_policy.driving.timing import STUCK_STOP_S
from boxpush_policy.health.fitness import pace_problem
from boxpush_ros.robot.wire import Frame
from ros_harness import image_message, pan
from tiny_model import tiny_model


def moving(*description, **size):
    image = image_message(*description, **size)
    while True:
        pan(image)
        yield image


def standing():
    """One view, through a sensor's noise."""
    random, pixels = np.random.default_rng(0), np.reshape(image_message().data, (72, 96, 3))
    while True:
        yield RawImage.from_rgb(pixels + random.integers(0, 4, pixels.shape, np.uint8))


def answers(pilot, images, times_s):
    """For each frame, its command or the reason why there is none."""
    results = []
    for time_s, image in zip(times_s, images, strict=False):
        try:
            results.append(pilot.offer(Frame(0, image), time_s))
        except Unfit as problem:
            results.append(str(problem))
    return results


@pytest.fixture
def pilot(model):
    return Pilot(Policy.load(model))


def test_it_starts_afresh_after_a_bad_frame(pilot):
    answers(pilot, moving(), [0.0])
    with pytest.raises(BadFrame) as kept:  # Its traceback must not lock the interpreter.
        pilot.offer(Frame(0, RawImage(72, 96, "rgb8", 288, b"")), 0.2)
    assert answers(pilot, moving((0, 255, 0)), [0.4])[0].linear == pytest.approx(0.125)
    assert "bytes" in str(kept.value)


@pytest.mark.parametrize(
    ("rate_hz", "size", "forward", "words"),
    [
        (1, (96, 72), 0.5, "too slow"),
        (4, (96, 72), 0.5, "too slow"),
        (5, (128, 72), 0.5, "another shape"),
        (5, (96, 72), np.nan, "NaN"),
    ],
)
def test_what_makes_driving_wrong_never_gives_a_command(tmp_path, rate_hz, size, forward, words):
    policy = Policy.load(tiny_model(tmp_path / "m", forward, camera_sizes=((640, 480),)))
    images = moving(width=size[0], height=size[1])
    first, *others = answers(Pilot(policy), images, np.arange(9) / rate_hz)
    assert not isinstance(first, tuple) and all(words in other for other in others)


@given(st.lists(st.floats(0.18, 0.22), min_size=8, max_size=8), st.floats(0.2, 60))
def test_jitter_and_a_stall_or_two_are_no_slow_camera(intervals_s, stall_s):
    assert not pace_problem([*intervals_s, stall_s, stall_s], 5)
    assert pace_problem([*intervals_s[1:], 1, 1, 1], 5)


def test_it_stops_pushing_at_what_does_not_give_until_the_view_moves(pilot):
    times_s = np.arange(100) / 5
    stuck = ["stuck" in str(answer) for answer in answers(pilot, standing(), times_s)]
    assert stuck == sorted(stuck)
    assert times_s[stuck.index(True)] == pytest.approx(STUCK_STOP_S, abs=1)
    assert answers(pilot, moving(), 20 + np.arange(3) / 5)[-1].linear > 0


def test_a_robot_that_the_gate_holds_is_neither_frozen_nor_stuck(pilot):
    pilot.obeyed = False
    results = answers(pilot, itertools.repeat(image_message()), np.arange(100) / 5)
    assert all(result.linear > 0 for result in results[1:])


def test_a_real_sensor_that_repeats_at_rest_is_frozen_until_it_has_noise_again(model):
    pilot = Pilot(Policy.load(model), real_sensor=True)
    pilot.obeyed = False
    results = answers(pilot, itertools.repeat(image_message()), np.arange(10) / 5)
    assert all("no real sensor" in result for result in results[4:])
    assert all(result.linear > 0 for result in answers(pilot, standing(), 2 + np.arange(50) / 5))


def test_a_model_too_slow_to_drive_is_refused(tmp_path):
    with pytest.raises(UserError, match="acts at 1 Hz"):
        load_for_driving(tiny_model(tmp_path / "m", rate_hz=1.0))
