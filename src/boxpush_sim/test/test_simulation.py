import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from boxpush_core.arena import MAX_BOXES
from boxpush_core.command import STOP, Command
from boxpush_core.description import pimouse
from boxpush_core.errors import UserError
from boxpush_sim import MAX_ROBOTS
from boxpush_sim.drivers import RandomDriver, fleet_commands
from boxpush_sim.simulation import Simulation
from boxpush_sim.world.conditions import Conditions
from boxpush_sim.world.physics import PlanarPhysics
from staged import ARENA, hold, staged

FORWARDS = Command(0.2, 0.0)


def pushing(**options):
    return staged([(-0.9, 0, 0)], [(-0.79, 0, 0)], **options)


def test_a_robot_drives_as_commanded_but_not_exactly():
    simulation = staged([(-1, -1, 0), (1, 1, 0)])
    for _ in range(25):
        simulation.step([FORWARDS, Command(0, 1)])
    assert simulation.time_s == 5
    assert simulation.travel_m == pytest.approx([0.98, 0], abs=0.04)
    assert simulation.robot_poses[1, 2] == pytest.approx(4.9, abs=0.15)
    assert 0 < abs(simulation.robot_poses[0, 2]) < 0.6


def test_commands_act_late_and_later_still_with_extra_delay():
    def first_movement_s(conditions):
        simulation = staged([(1, 1, 0)], conditions=conditions)
        while simulation.travel_m[0] == 0:
            simulation.step([FORWARDS], seconds=0.02)
        return simulation.time_s

    usual_s = first_movement_s(Conditions())
    assert 0.06 <= usual_s <= 0.14
    assert first_movement_s(Conditions(extra_delay_s=0.1)) == pytest.approx(usual_s + 0.1)


def test_a_box_counts_on_the_carpet_and_stays_until_it_drops():
    simulation = pushing()
    while simulation.box_poses[0, 0] < -0.5:
        assert simulation.delivered == 0
        simulation.step([FORWARDS])
    hold(simulation, STOP, 2)
    assert (simulation.delivered, simulation.on_floor[0]) == (1, True)
    while simulation.on_floor[0]:
        assert simulation.box_poses[0, 0] < -0.25
        simulation.step([FORWARDS])
    hold(simulation, STOP, 1)
    assert (simulation.delivered, simulation.on_floor[0], simulation.lost[0]) == (1, False, False)


def test_a_robot_that_drives_on_falls_in_for_good():
    simulation = pushing()
    hold(simulation, FORWARDS, 4)
    travel_m = simulation.travel_m[0]
    hold(simulation, Command(-0.2, 0), 2)
    assert simulation.lost[0]
    assert simulation.travel_m[0] == travel_m == pytest.approx(0.67, abs=0.04)


def test_in_steady_state_a_dropped_box_comes_back_off_the_carpet():
    simulation = pushing(steady=True)
    hold(simulation, FORWARDS, 4)
    assert simulation.on_floor.tolist() == [True] + [False] * 27
    assert np.abs(simulation.box_poses[0, :2]).max() > 0.5
    assert simulation.delivered == 1


@pytest.mark.parametrize(("finger_m", "kept"), [(0.05, True), (0.0, False)])
def test_fingers_keep_a_box_in_a_turn(finger_m, kept):
    simulation = staged([(1, 1, 0)], [(1.106, 1, 0)], description=pimouse(finger_m))
    hold(simulation, Command(0.15, -1.0), 4)
    assert (math.dist(simulation.robot_poses[0, :2], simulation.box_poses[0, :2]) < 0.13) == kept


def test_a_wall_stops_a_robot_and_its_box():
    simulation = staged([(1.2, 1, 0)], [(1.31, 1, 0)])
    hold(simulation, Command(0.5, 0), 3)
    assert simulation.box_poses[0, 0] == pytest.approx(1.71, abs=0.005)
    assert simulation.robot_poses[0, 0] == pytest.approx(1.605, abs=0.01)


def test_a_seed_decides_the_whole_run():
    def last_frame(seed):
        simulation, driver = Simulation(ARENA, 5, seed), RandomDriver(0)
        for _ in range(20):
            simulation.step(fleet_commands(driver, simulation))
        return simulation.pixels(0)

    assert np.array_equal(last_frame(1), last_frame(1))
    assert not np.array_equal(last_frame(1), last_frame(2))


@settings(max_examples=15)
@given(st.integers(0, 2**31), st.integers(1, MAX_ROBOTS), st.floats(), st.floats())
def test_no_command_sends_anything_through_a_wall(seed, robots, linear, angular):
    simulation = Simulation(ARENA, robots, seed, steady=True)
    assert simulation.delivered == 0
    hold(simulation, Command(linear, angular), 4)
    assert np.abs(simulation.robot_poses[:, :2]).max() < 1.7
    assert np.abs(simulation.box_poses[:, :2]).max() < 1.73


def test_the_fullest_arena_can_be_drawn():
    boxes = (ARENA.boxes[0].model_copy(update={"count": MAX_BOXES}),)
    arena = ARENA.model_copy(update={"size_m": (8.0, 8.0), "boxes": boxes})
    assert Simulation(arena, MAX_ROBOTS, 0).top_view(1080).shape == (1080, 1080, 3)


def test_a_fleet_that_does_not_fit_is_refused():
    with pytest.raises(UserError, match="do not fit"):
        Simulation(ARENA.model_copy(update={"size_m": (2.0, 2.0)}), 40, 0)


def test_physics_and_camera_can_be_replaced():
    class Ice(PlanarPhysics):
        def drive(self, speeds):
            super().drive(0 * speeds)

    def numbered(simulation, robot, width, height):
        return np.full((height, width, 3), robot, np.uint8)

    simulation = Simulation(ARENA, 2, 0, physics=Ice, camera=numbered)
    hold(simulation, Command(0.2, 0), 1)
    assert simulation.travel_m.max() == 0
    assert set(simulation.frame(1).data) == {1}
