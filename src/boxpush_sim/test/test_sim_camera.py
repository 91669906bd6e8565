import ctypes.util
import math

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from boxpush_sim import _native
from boxpush_sim.conditions import Conditions
from boxpush_sim.simulation import Simulation
from boxpush_sim.top_view import locate
from mujoco_camera import reference_frames
from staged import ARENA, staged


def is_orange(pixels):
    red, green, blue = np.moveaxis(pixels.astype(int), -1, 0)
    return (red > 1.5 * green) & (green > 2 * blue)


@pytest.mark.skipif(not ctypes.util.find_library("OSMesa"), reason="needs libosmesa6")
def test_frames_match_those_of_mujoco():
    simulation = Simulation(ARENA, 12, 3)
    references, _ = reference_frames(12, 3, rows=288)
    errors = np.abs([simulation.pixels(robot) for robot in range(12)] - references.astype(int))
    assert errors.mean(axis=(1, 2, 3)).max() < 1.0
    assert np.percentile(errors, 99) < 12


def test_a_small_frame_looks_like_a_large_one_resized():
    simulation = Simulation(ARENA, 10, 1)
    ours = point_sampled = 0
    for robot in range(10):
        large = simulation.pixels(robot, 768, 576)
        resized = cv2.resize(large, (96, 72), interpolation=cv2.INTER_AREA).astype(int)
        point_sampled += np.abs(large[4::8, 4::8] - resized).sum()
        ours += np.abs(simulation.pixels(robot) - resized).sum()
    assert ours < point_sampled / 3


@pytest.mark.parametrize(("bearing_deg", "columns"), [(45, (0, 20)), (-45, (76, 96)), (57, None)])
def test_the_view_is_102_degrees_wide_with_left_on_the_left(bearing_deg, columns):
    bearing = math.radians(bearing_deg)
    box = 0.6 + math.cos(bearing), math.sin(bearing), 0
    _, found = np.nonzero(is_orange(staged([(0.6, 0, 0)], [box]).pixels(0)))
    assert len(found) == 0 if columns is None else columns[0] <= found.mean() < columns[1]


def test_conditions_change_the_picture_but_not_the_layout():
    def run(**conditions):
        return Simulation(ARENA, 3, 0, conditions=Conditions(**conditions))

    assert run(brightness=0.5).pixels(0).mean() == pytest.approx(
        run(brightness=1.0).pixels(0).mean() / 2, rel=0.02
    )
    assert np.array_equal(run(brightness=0.5, tilt_offset_deg=5).box_poses, run().box_poses)

    def floor_rows(tilt_deg):
        conditions = Conditions(floor_colour=(0, 200, 0), tilt_offset_deg=tilt_deg)
        return (staged([(0.6, 0, 0)], conditions=conditions).pixels(0)[:, 48, 0] == 0).sum()

    assert floor_rows(5) > floor_rows(-5) + 8


def test_the_top_view_shows_a_box_where_locate_says():
    picture = staged([(0, -1, 0)], [(1.2, 0.8, 0)]).top_view(400)
    rows, columns = np.nonzero(is_orange(picture)[:, 250:])
    across, down = locate(ARENA, np.array([1.2, 0.8]))
    assert across > 0.75 and down < 0.4
    assert (250 + columns.mean(), rows.mean()) == pytest.approx((400 * across, 400 * down), abs=3)


@given(
    st.lists(
        st.lists(st.floats(-3, 3, width=32), min_size=10, max_size=10), min_size=1, max_size=5
    ),
    st.integers(1, 40),
    st.integers(1, 40),
)
def test_any_cuboids_are_drawn_within_the_picture(rows, width, height):
    simulation, seen = staged([(0, -1, 1)]), np.empty(len(rows), np.float32)
    camera, light = simulation.camera(0), simulation.variation.light
    image = _native.render(np.array(rows, np.float32), camera, light, width, height, seen)
    assert image.shape == (height, width, 3)
    assert 0 <= seen.sum() <= width * height + 0.01
