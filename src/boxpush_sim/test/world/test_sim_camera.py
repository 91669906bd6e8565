import ctypes.util
import math

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from boxpush_sim import _native
from boxpush_sim.simulation import Simulation
from boxpush_sim.world.camera import Light
from boxpush_sim.world.conditions import Conditions
from boxpush_sim.world.scene import COLOUR
from boxpush_sim.world.top_view import locate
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
    simulation, cuboids = staged([(0, -1, 1)]), np.array(rows, np.float32)
    camera, light = simulation.pinhole(0), simulation.variation.light
    assert _native.render(cuboids, camera, light, width, height).shape == (height, width, 3)
    assert 0 <= _native.measure(cuboids, camera, width, height).sum() <= width * height + 0.01


def cast_rays(cuboids, camera, width, height):
    """Rows x columns x samples: the first cuboid on each ray, or else one past the last."""
    rows, columns, sample = np.ogrid[:height, :width, :5]
    right = (2 * (columns + (0.1 + 0.4 * sample) % 1) / width - 1) * camera.tan_x
    down = (2 * (rows + 0.1 + 0.2 * sample) / height - 1) * camera.tan_y
    cos, sin = math.cos(camera.tilt), math.sin(camera.tilt)
    level, up = (cos - down * sin - 1j * right) * np.exp(1j * camera.yaw), -sin - down * cos
    first, depth = np.full(level.shape, len(cuboids)), np.full(level.shape, np.inf)
    for number, (x, y, z, yaw, *half_size) in enumerate(cuboids[:, :7].tolist()):
        centre = complex(x - camera.eye_m[0], y - camera.eye_m[1]) * np.exp(-1j * yaw)
        ray, enters, leaves = level * np.exp(-1j * yaw), -np.inf, np.inf
        middles = centre.real, centre.imag, z - camera.eye_m[2]
        for speed, middle, half in zip((ray.real, ray.imag, up), middles, half_size, strict=True):
            enters = np.maximum(enters, middle / speed - half / np.abs(speed))
            leaves = np.minimum(leaves, middle / speed + half / np.abs(speed))
        hit = (camera.near_m <= enters) & (enters <= leaves) & (enters <= depth)
        first[hit], depth[hit] = number, enters[hit]
    return first


@pytest.mark.parametrize(("width", "height"), [(96, 72), (37, 23), (10, 150)])
def test_pictures_and_areas_are_those_that_plain_ray_casting_gives(width, height):
    simulation = Simulation(ARENA, 10, width)
    cuboids, camera = simulation.scene.cuboids, simulation.pinhole(0)
    first = cast_rays(cuboids, camera, width, height)
    assert len(np.unique(first)) > 5

    areas = np.bincount(first.ravel(), minlength=len(cuboids))[: len(cuboids)] / 5
    assert _native.measure(cuboids, camera, width, height) == pytest.approx(areas, abs=0.5)
    flat = Light(ambient=1, sun=(0, 0, 0), background=(0, 0, 255))
    colours = np.vstack([cuboids[:, COLOUR], flat.background]).clip(0, 255).round()
    picture = _native.render(cuboids, camera, flat, width, height)
    # Rounding decides a sample that lies on an edge.
    assert (picture != colours[first].mean(axis=2).round()).any(axis=2).sum() <= 3


def test_a_robot_sees_the_box_ahead_but_not_the_one_beside_it():
    simulation = staged([(0.6, 0, 0)], [(1.1, 0, 0), (0.6, -0.5, 0)])
    ahead, beside = simulation.seen(0)[1:3]
    assert ahead == pytest.approx(is_orange(simulation.pixels(0)).sum(), rel=0.25)
    assert ahead > 20 and beside == 0
