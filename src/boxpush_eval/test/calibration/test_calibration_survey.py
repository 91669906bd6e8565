"""Simulated robots with known faults, measured without ROS."""

import math

import numpy as np
import pytest

from boxpush_core.arena import load_arena
from boxpush_core.description import pimouse
from boxpush_core.errors import UserError
from boxpush_eval.calibration.advice import Result
from boxpush_eval.calibration.session import Session
from boxpush_eval.calibration.spot import find_spot
from boxpush_eval.calibration.survey import Motion, Mounting
from misbuilt import Misbuilt


def measure(robot, drive=True):
    return Session(robot.arena, pimouse(), mains_hz=None).measure(robot, drive)


@pytest.mark.parametrize(("arena", "seed"), [("collection", 500), ("colour", 501)])
def test_known_faults_are_found_and_the_drive_leads_away_from_the_tower(arena, seed):
    robot = Misbuilt(seed, arena, boxes=3)
    tower_m = robot.arena.goals[0].tower_m
    before_m = math.dist(robot.world.robot_poses[0, :2], tower_m)
    result = measure(robot)
    assert result.problem == ""
    assert (np.abs(np.subtract(result.mounting, robot.mounting)) < [1, 1, 0.01]).all()
    assert (np.abs(np.subtract(result.motion, robot.motion)) < [3, 0.05]).all()
    assert math.dist(robot.world.robot_poses[0, :2], tower_m) > before_m + 0.25


@pytest.mark.parametrize(
    ("arena", "off"),
    [
        ("collection", (0, 0, math.pi)),  # Its back to the hole.
        ("collection", (0, 0.25, 0)),
        ("colour", (0.96, 0, -math.pi / 2)),  # At a block of the other colour.
    ],
)
def test_a_robot_that_is_not_on_the_spot_gets_no_figure_and_is_not_driven(arena, off):
    robot = Misbuilt(502, arena, off=off)
    result = measure(robot)
    assert result.problem
    assert (result.mounting, result.motion, robot.world.time_s) == (None, None, 0)


def test_a_covered_lens_is_refused():
    robot = Misbuilt(500)
    robot.shoot = lambda _: np.zeros((216, 384, 3), np.uint8)
    assert "the tower is not in view" in measure(robot).problem


@pytest.mark.parametrize(("obedience", "cause"), [(0, "hardly moved"), (-1, "drove forwards")])
def test_a_base_that_disobeys_is_driven_no_further(obedience, cause):
    robot = Misbuilt(500)
    drive, legs = robot.drive, []

    def disobey(speed_m_s, for_s):
        legs.append(drive(obedience * speed_m_s, for_s))
        return speed_m_s * for_s

    robot.drive = disobey
    result = measure(robot)
    assert cause in result.problem
    assert (len(legs), result.motion, robot.world.lost[0]) == (1, None, False)
    assert result.mounting.tilt_deg == pytest.approx(robot.mounting.tilt_deg, abs=1)


def test_the_spots_are_where_the_manual_says():
    assert find_spot(load_arena()) == pytest.approx((0, -0.85, math.pi / 2))
    assert find_spot(load_arena("colour")) == pytest.approx((-0.48, 0.52, 3 * math.pi / 4))
    with pytest.raises(UserError, match="no room"):
        find_spot(load_arena().model_copy(update={"size_m": (1.6, 1.6)}))


def test_advice_undoes_each_fault():
    result = Result(Mounting(22.0, 3.0, 0.15), Motion(20.0, 0.8), [1.0, 1.0, 0.85])
    tilt, roll, height, drift, speed, colour = result.adjustments(pimouse())
    assert "up by 4.0 degrees" in tilt
    assert "raise its side on the robot's right by 3.0" in roll
    assert "Raise the camera by 20 mm" in height
    assert "left wheel covers 3.2% less" in drift
    assert "20% too slow" in speed
    assert "15% less blue" in colour
    good = Result(Mounting(18.5, -0.5, 0.172), Motion(-3.0, 1.02), [1.0, 1.02, 0.99])
    assert good.lines(pimouse())[-1] == "Nothing to adjust."
