"""Exposure and white balance on a simulated sensor, and the robot file that stores them."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from boxpush_core.errors import UserError
from boxpush_eval.calibration.exposure import Controls, make_readable, rewritten, settle
from boxpush_policy.onboard.robot import load_robot, robot_path

WALL = (240, 240, 236)
WALLS = np.arange(100).reshape(10, 10) < 30
# As strong as a Pi's: it multiplies an error of the white balance by 1.7.
COLOUR_MATRIX = 1.7 * np.eye(3) - 0.7 / 3


def sensor(light, floor=0.4):
    albedo = np.where(WALLS[..., None], np.divide(WALL, 255) ** 2.2, floor)

    def shoot(controls):
        red, blue = controls.colour_gains
        gains = controls.exposure_us * controls.gain * np.array([red, 1.9, blue]) / 76_000
        linear = (albedo * light * gains).clip(0, 1) @ COLOUR_MATRIX
        return (255 * linear.clip(0, 1) ** (1 / 2.2)).round().astype(np.uint8)

    return shoot


def settled(shoot, mains_hz=50):
    return settle(shoot, make_readable(shoot, mains_hz)[0], WALLS, WALL, mains_hz)


@settings(max_examples=40)
@given(st.floats(-2, 4), st.floats(0.65, 1.5), st.floats(0.65, 1.5), st.sampled_from([50, 60]))
def test_the_walls_come_out_alike_in_any_light(stops, red, blue, mains_hz):
    shoot = sensor(2**stops * np.array([red, 1, blue]))
    controls = settled(shoot, mains_hz)
    assert shoot(controls)[0, 0].tolist() == pytest.approx([200, 200, 197], abs=4)
    flickers = controls.exposure_us * 2 * mains_hz / 1e6
    if controls.may_flicker(mains_hz):
        assert controls.gain == pytest.approx(1.2, abs=0.02)
    else:
        assert flickers == pytest.approx(round(flickers), abs=0.011)


def test_a_floor_that_is_brighter_than_the_walls_does_not_burn_out():
    shoot = sensor(1, floor=2.0)
    assert int(shoot(settled(shoot))[-1, -1, 1]) == pytest.approx(225, abs=4)


@pytest.mark.parametrize(
    ("shoot", "cause"),
    [
        (sensor(0.05), "too dark"),
        (sensor(np.array([0.3, 1, 1])), "wall_colour"),
        (lambda _: sensor(1)(Controls(10_000, 4, (1.9, 1.9))), "does not settle"),
    ],
)
def test_what_cannot_be_settled_is_refused(shoot, cause):
    with pytest.raises(UserError, match=cause):
        settled(shoot)


@pytest.mark.parametrize("name", ["pimouse", "turtlebot3"])
@pytest.mark.parametrize(
    "saved", [str.encode, lambda it: it.replace("\n", "\r\n").encode("utf-8-sig")]
)
def test_the_new_robot_file_differs_only_in_its_three_values(tmp_path, name, saved):
    controls, before = Controls(16_667, 2.5, (2.1, 1.6)), robot_path(name).read_text()
    (tmp_path / "old.yaml").write_bytes(saved(before))
    (tmp_path / "new.yaml").write_text(after := rewritten(tmp_path / "old.yaml", controls))
    expected = load_robot(name).model_dump()
    expected["camera"]["parameters"] |= controls.parameters
    assert load_robot(str(tmp_path / "new.yaml")).model_dump() == expected
    pairs = list(zip(before.splitlines(), after.splitlines(), strict=True))
    assert sum(old != new for old, new in pairs) == 3
    assert all(old.partition("#")[2] == new.partition("#")[2] for old, new in pairs)
