import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from boxpush_core.command import Command
from boxpush_core.description import pimouse
from boxpush_sim import _native
from boxpush_sim.simulation import Simulation
from boxpush_sim.world.camera import Light
from boxpush_sim.world.conditions import VARIED
from boxpush_sim.world.physics import STEP_S, Materials, PlanarPhysics
from boxpush_sim.world.scene import COLOUR
from boxpush_sim.world.varied import look
from boxpush_sim.world.varied.dice import Dice
from boxpush_sim.world.varied.props import CASTS_SHADOW, PAINT
from staged import ARENA, hold, staged

NONE = 0.0, 0.0, 0.0
SURFACES = look.draw_surfaces(ARENA, Dice(0))._replace(wear=0, shine=0, clutter=0, room=(9, 90, 9))
LIGHTING = look.draw_lighting(ARENA, Dice(0))._replace(
    ambient=1, sun=NONE, uneven=NONE, patch=NONE, shadow=0.5, slant=(-1, 0)
)
SENSOR = look.Sensor(tuple(np.eye(3).ravel()), 0, 0, 0, 0, 0, 0, 0, 0)


def photo(simulation, finishes=PAINT, turn_rad_s=0, size=(96, 72), **flaws):
    cuboids = simulation.scene.cuboids
    packed = look.packed(SURFACES, LIGHTING, SENSOR._replace(**flaws), Dice(0))
    finishes = np.broadcast_to(finishes, len(cuboids)).astype(np.uint8)
    camera = simulation.pinhole(0)
    return _native.photograph(cuboids, finishes, camera, packed, turn_rad_s, 0, *size).astype(int)


def box_ahead(left_m=0.0):
    simulation = staged([(0.6, 0, 0)], [(1.0, left_m, 0)])
    simulation.scene.cuboids[simulation.scene.owners == 1, COLOUR] = 255, 0, 0
    return simulation


def redness(picture):
    return (picture[..., 0] - picture[..., 1] - 30).clip(0)


@pytest.mark.parametrize("size", [(96, 72), (37, 23), (1, 1)])
def test_a_flawless_camera_shows_what_the_plain_one_does(size):
    simulation = Simulation(ARENA, 10, 2)
    light = Light(1, NONE, SURFACES.room)
    plain = _native.render(simulation.scene.cuboids, simulation.pinhole(0), light, *size)
    assert np.percentile(np.abs(photo(simulation, size=size) - plain), 97) <= 1


def test_a_shadow_darkens_the_floor_on_the_side_away_from_the_sun():
    simulation = box_ahead()
    lit, shaded = (
        photo(simulation),
        photo(simulation, CASTS_SHADOW * (simulation.scene.owners == 1)),
    )
    darker = (shaded < 0.6 * lit).all(axis=2)
    assert darker.sum() > 40
    assert np.nonzero(darker)[0].mean() > np.nonzero(redness(lit))[0].max()


def test_a_barrel_lens_enlarges_the_middle():
    simulation = box_ahead()
    areas = [redness(photo(simulation, distortion=bend)).sum() for bend in (0, 0.3)]
    assert areas[1] / areas[0] == pytest.approx(1.3**2, rel=0.08)


def test_turning_smears_sideways_and_noise_has_its_deviation():
    simulation = box_ahead()
    sharp, smeared = (photo(simulation, turn_rad_s=turn, exposure_s=0.035) for turn in (0, 2))
    assert np.abs(np.diff(smeared, axis=1)).max() < 0.6 * np.abs(np.diff(sharp, axis=1)).max()
    assert (photo(simulation, noise=4) - sharp)[50:].std() == pytest.approx(4, rel=0.1)


@settings(max_examples=15)
@given(st.integers(0, 2**31))
def test_a_seed_gives_one_lab_and_keeps_its_layout(seed):
    first, again = (Simulation(ARENA, 3, seed, conditions=VARIED) for _ in range(2))
    assert np.array_equal(first.box_poses, Simulation(ARENA, 3, seed).box_poses)
    assert 0 < first.variation.delay_s <= 0.25
    for simulation in first, again:
        hold(simulation, Command(0.2, 1.0), 0.6)
    assert np.array_equal(first.pixels(2), again.pixels(2))
    assert first.travel_m.max() > 0.02


def test_labs_differ_widely_but_what_is_seen_is_where_it_is():
    simulation, floors = staged([(0.6, 0, 0)], [(1.0, 0.2, 0)], conditions=VARIED), []
    for _ in range(60):
        simulation.draw_new_rooms()
        floors.append(np.median(simulation.pixels(0)[50:62], axis=(0, 1)))
        assert 40 < simulation.seen(0)[1] < 300
    assert set(np.argmax(floors, axis=1)) == {0, 1, 2}
    assert np.ptp(np.mean(floors, axis=1)) > 150


def test_the_robot_carries_the_printed_marker_plate():
    scene = staged([(1, 1, 0)]).scene
    rows, marker = scene.cuboids[scene.owners == 0], pimouse().marker
    widest = max(rows[rows[:, 2] > 0.1].tolist(), key=lambda row: row[4])
    assert widest[:2] == pytest.approx([1 - marker.behind_axle_m, 1])
    assert widest[4:6] == pytest.approx([marker.card_m / 2] * 2)


def driven(materials, x_m, speed_m_s, seconds):
    physics = PlanarPhysics(ARENA, 1, pimouse(), materials)
    physics.place(0, np.array([x_m, 1, 0]))
    physics.drive(np.array([[speed_m_s, 0]]))
    for _ in range(round(seconds / STEP_S)):
        physics.step()
    return physics.poses[0, 0] - x_m


def test_motors_lag_and_mass_changes_no_speed():
    prompt_m = driven(Materials(), 0, 0.1, 1)
    assert driven(Materials(robot_mass=1.25), 0, 0.1, 1) == pytest.approx(prompt_m)
    lost_m = 0.1 * STEP_S / math.expm1(STEP_S / 0.1)
    assert driven(Materials(motor_lag_s=0.1), 0, 0.1, 1) == pytest.approx(
        prompt_m - lost_m, abs=1e-3
    )


def test_the_marker_plate_can_meet_the_wall_before_the_tail_does():
    without, with_plate = (
        driven(Materials(plates_touch=it), -1.6, -0.2, 1) for it in (False, True)
    )
    assert with_plate - without == pytest.approx(0.02, abs=0.004)
