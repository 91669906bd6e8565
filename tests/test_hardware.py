"""The printed parts, measured on their meshes, against the robot's description."""

import functools
import math
import subprocess

import numpy as np
import pytest
from pytest import approx

from boxpush_core.description import pimouse
from programs import ROOT, needs

pytestmark = needs("openscad")

ROBOT = pimouse()
TILT = math.radians(ROBOT.camera.tilt_deg)
LENS_MM = np.array([0, 0, 1000 * ROBOT.camera.height_m])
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
    assert (y.min(), y.max()) == approx((-ROBOT.pusher.width_m / 2, ROBOT.pusher.width_m / 2))
    assert x[np.abs(y) < ROBOT.pusher.finger_gap_m / 2 - 1e-4].max() == approx(
        ROBOT.pusher.plate_x_m
    )
    assert x.max() == approx(ROBOT.pusher.plate_x_m + ROBOT.pusher.finger_m)
    assert 2 * np.abs(y[x == x.max()]).min() == approx(ROBOT.pusher.finger_gap_m)


@pytest.mark.parametrize("finger_mm", [0, 20])
def test_the_fingers_follow_their_parameter(finger_mm):
    tip_mm = corners_mm("pusher", f"finger_length={finger_mm}")[:, 0].max()
    assert tip_mm == approx(1000 * ROBOT.pusher.plate_x_m + finger_mm)


def test_the_mast_holds_the_lens_where_the_simulated_camera_is():
    from_lens = corners_mm("mast") - LENS_MM
    on_board = from_lens[np.abs(from_lens @ AHEAD + LENS_TO_BOARD_MM) < 0.01]
    levels = on_board @ UP
    assert levels.max() > 12  # The upper posts are in the same plane, so the tilt is right.
    assert levels[levels < 6].mean() == approx(0, abs=0.05)


def test_the_marker_plate_is_where_the_scorer_expects_the_card():
    corners = corners_mm("marker_plate") / 1000
    low, high = corners.min(axis=0), corners.max(axis=0)
    assert (high - low)[:2] == approx([ROBOT.marker.card_m] * 2)
    assert (high + low)[:2] / 2 == approx([-ROBOT.marker.behind_axle_m, 0])
    assert high[2] == approx(ROBOT.marker.height_m)
    assert low[2] == approx(corners_mm("mast")[:, 2].max() / 1000)


@pytest.mark.parametrize("part", ["mast", "marker_plate"])
def test_the_camera_does_not_see_its_own_mounting(part):
    from_lens = corners_mm(part) - LENS_MM
    elevations_deg = np.degrees(np.arctan2(from_lens @ UP, from_lens @ AHEAD))
    assert np.abs(elevations_deg).min() > ROBOT.camera.field_of_view_deg[1] / 2


@pytest.mark.parametrize("part", ["pusher", "mast", "marker_plate"])
def test_a_part_lies_on_the_printers_bed(part):
    assert corners_mm(part, for_printing="true")[:, 2].min() == approx(0, abs=1e-3)
