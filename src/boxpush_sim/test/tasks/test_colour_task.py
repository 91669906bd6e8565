import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from boxpush_core.arena import Arena, load_arena
from boxpush_core.command import STOP, Command
from boxpush_sim.drivers import OnboardOperator, PrivilegedOperator, fleet_commands
from boxpush_sim.simulation import Simulation
from boxpush_sim.tasks.sorting_stages import STAGES
from staged import hold, staged

COLOUR = load_arena("colour")
ABSENT = (math.nan,) * 3
FORWARDS = Command(0.2, 0.0)


def with_one_box(robot, box, name="red", arena=COLOUR, **options):
    return staged([robot], [box] if name == "red" else [ABSENT] * 5 + [box], arena=arena, **options)


def operate(simulation, driver, seconds):
    while simulation.time_s < seconds and simulation.delivered < simulation.arena.box_count:
        simulation.step(fleet_commands(driver, simulation))
    return simulation


@pytest.mark.parametrize(("name", "count"), [("red", 1), ("yellow", 0)])
def test_a_block_stops_a_box_which_counts_if_it_is_of_its_colour(name, count):
    simulation = with_one_box((-0.88, 0.3, math.pi / 2), (-0.88, 0.41, math.pi / 2), name)
    hold(simulation, FORWARDS, 4)
    assert simulation.box_poses[simulation.on_floor, 1] == pytest.approx([0.8], abs=0.02)
    assert simulation.delivered == count


def test_a_box_that_is_pushed_off_its_goal_counts_no_longer():
    simulation = with_one_box((-0.85, 0.76, 0), (-0.74, 0.76, 0))
    hold(simulation, STOP, 1)
    assert simulation.delivery_times_s == [0.2]
    hold(simulation, FORWARDS, 2)
    assert (simulation.delivered, simulation.delivery_times_s) == (0, [])


def test_steady_takes_a_box_away_after_three_seconds_and_keeps_its_count():
    simulation = with_one_box((0, 0, 0), (-0.74, 0.76, 0), steady=True)
    hold(simulation, STOP, 3)
    assert simulation.on_goal[0]
    hold(simulation, STOP, 0.2)
    assert not simulation.on_goal[0]
    assert simulation.delivery_times_s == [0.2]


def test_the_camera_tells_the_blocks_apart():
    for yaw, is_yellow in ((3 * math.pi / 4, False), (math.pi / 4, True)):
        robot = 0.6 * math.cos(yaw), 0.6 * math.sin(yaw), yaw
        red, green, blue = staged([robot], arena=COLOUR).pixels(0)[30, 48].astype(int)
        assert red > 2 * blue
        assert (green > 2 * blue) == is_yellow


@pytest.mark.parametrize("driver", [OnboardOperator(), PrivilegedOperator()])
@pytest.mark.parametrize("name", ["red", "yellow"])
@pytest.mark.parametrize("box", [(0.5, 0.5, 0), (-0.5, 0.4, 1), (0.1, -0.7, 0.4)])
def test_an_operator_sets_a_box_down_at_its_colour_and_backs_off(driver, name, box):
    simulation = operate(with_one_box((0, 0, 0), box, name), driver, 30)
    assert simulation.delivered == 1
    assert simulation.delivery_times_s[0] < 25
    assert (
        math.dist(simulation.robot_poses[0, :2], simulation.box_poses[simulation.on_goal][0, :2])
        > 0.2
    )


@pytest.mark.parametrize("robots", [3, 6])
def test_onboard_operators_sort_nine_boxes_in_ten(robots):
    runs = [operate(Simulation(COLOUR, robots, seed), OnboardOperator(), 90) for seed in range(3)]
    assert np.mean([simulation.delivered for simulation in runs]) >= 9


def test_a_goal_may_be_a_carpet_in_the_open():
    goal = {"accepts": ["red", "yellow"], "centre_m": (0, 0), "size_m": (0.5, 0.5)}
    goal |= {"colour": (0, 0, 255)}
    goal |= {"tower": {"size_m": (0.2, 0.2), "height_m": 0.2, "colours": [(0, 255, 0)]}}
    arena = Arena(**COLOUR.model_dump() | {"goals": [goal]})
    simulation = with_one_box((0.7, 0.7, 0), (0.6, -0.3, 0), arena=arena)
    assert (simulation.top_view(100) @ [-1, -1, 1] > 200).sum() > 200
    assert operate(simulation, OnboardOperator(), 40).delivered == 1


@settings(max_examples=40, deadline=None)
@given(st.sampled_from(list(STAGES)), st.integers(0, 10_000))
def test_no_scene_starts_with_a_body_inside_a_block_or_another(kind, seed):
    simulation = Simulation(COLOUR, 5, seed, stage=STAGES[kind])
    before = np.vstack([simulation.robot_poses, simulation.box_poses])
    hold(simulation, STOP, 0.4)
    after = np.vstack([simulation.robot_poses, simulation.box_poses])
    assert np.abs(after - before)[:, :2].max() < 0.04
