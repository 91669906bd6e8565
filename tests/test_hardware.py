"""The printed parts, measured on their meshes, against the simulated robot."""

import functools
import math
import subprocess

import numpy as np
import pytest
from pytest import approx

from boxpush_eval import overhead
from boxpush_sim import robot
from programs import ROOT, needs

pytestmark = needs("openscad")

TILT = math.radians(robot.CAMERA_TILT_DEG)
LENS_MM = np.array([0, 0, 1000 * robot.CAMERA_HEIGHT_M])
AHEAD = np.array([math.cos(TILT), 0, -math.sin(TILT)])
UP = np.array([math.sin(TILT), 0, math.cos(TILT)])
LENS_TO_BOARD_MM = 9


@functools.cache
def corners_mm(part, *settings, for_printing="false"):
    settings = f'part="{part}"', f"for_printing={for_printing}", *settings
    command = ["openscad", "--hardwarnings", "--export-format", "asciistl", "-o", "-"]
    command += [f"-D{setting}" for setting in settings]
    mesh = subprocess.check_output([*command, ROOT / "hardware/attachments.scad"], text=True)
    rows = [line.split()[1:] for line in mesh.splitlines() if "vertex" in line]
    return np.unique(np.array(rows, float), axis=0)


def test_the_pusher_is_the_simulated_one():
    x, y, _ = corners_mm("pusher").T / 1000
    assert (y.min(), y.max()) == approx((-robot.WIDTH_M / 2, robot.WIDTH_M / 2))
    assert x[np.abs(y) < robot.FINGER_GAP_M / 2 - 1e-4].max() == approx(robot.PLATE_X_M)
    assert x.max() == approx(robot.PLATE_X_M + robot.FINGER_M)
    assert 2 * np.abs(y[x == x.max()]).min() == approx(robot.FINGER_GAP_M)


@pytest.mark.parametrize("finger_mm", [0, 20])
def test_the_fingers_follow_their_parameter(finger_mm):
    tip_mm = corners_mm("pusher", f"finger_length={finger_mm}")[:, 0].max()
    assert tip_mm == approx(1000 * robot.PLATE_X_M + finger_mm)


def test_the_mast_holds_the_lens_where_the_simulated_camera_is():
    from_lens = corners_mm("mast") - LENS_MM
    on_board = from_lens[np.abs(from_lens @ AHEAD + LENS_TO_BOARD_MM) < 0.01]
    levels = on_board @ UP
    assert levels.max() > 12  # The upper posts are in the same plane, so the tilt is right.
    assert levels[levels < 6].mean() == approx(0, abs=0.05)


def test_the_marker_plate_is_where_the_scorer_expects_the_card():
    corners = corners_mm("marker_plate") / 1000
    low, high = corners.min(axis=0), corners.max(axis=0)
    assert (high - low)[:2] == approx([overhead.ROBOT_CARD_M] * 2)
    assert (high + low)[:2] / 2 == approx([-overhead.ROBOT_MARKER_BEHIND_AXLE_M, 0])
    assert high[2] == approx(overhead.ROBOT_MARKER_HEIGHT_M)
    assert low[2] == approx(corners_mm("mast")[:, 2].max() / 1000)


@pytest.mark.parametrize("part", ["mast", "marker_plate"])
def test_the_camera_does_not_see_its_own_mounting(part):
    from_lens = corners_mm(part) - LENS_MM
    elevations_deg = np.degrees(np.arctan2(from_lens @ UP, from_lens @ AHEAD))
    assert np.abs(elevations_deg).min() > robot.FIELD_OF_VIEW_DEG[1] / 2


@pytest.mark.parametrize("part", ["pusher", "mast", "marker_plate"])
def test_a_part_lies_on_the_printers_bed(part):
    assert corners_mm(part, for_printing="true")[:, 2].min() == approx(0, abs=1e-3)
