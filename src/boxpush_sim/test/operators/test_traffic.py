import itertools
import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from boxpush_core.command import STOP, Limits
from boxpush_policy import Policy
from boxpush_sim.demonstrations.collection import collect
from boxpush_sim.demonstrations.recorders import with_take_overs
from boxpush_sim.drivers import PolicyDriver, TrafficOperator, fleet_commands
from boxpush_sim.operators.perception import onboard_view
from boxpush_sim.simulation import Simulation
from boxpush_sim.tasks.traffic_stages import STAGES
from boxpush_training.data.dataset import load_dataset
from staged import ARENA, hold, staged
from tiny_model import tiny_model

OPERATOR = TrafficOperator()


def drive(simulation, seconds):
    for _ in range(5 * seconds):
        simulation.step(fleet_commands(OPERATOR, simulation))


def test_forty_robots_keep_delivering():
    simulation = Simulation(ARENA, 40, 0, steady=True)
    drive(simulation, 40)
    assert simulation.delivered > 40
    assert not simulation.lost.any()


def test_it_backs_off_from_a_robot_at_the_edge_and_pushes_on_without_one():
    pusher, box = (-0.62, 0, 0), (-0.515, 0, 0)
    assert OPERATOR.command(staged([pusher, (-0.33, 0, 1.5)], [box]), 0).linear < -0.1
    assert OPERATOR.command(staged([pusher], [box]), 0).linear > 0.2


def test_it_backs_off_from_a_robot_behind_two_boxes():
    robots, boxes = [(-0.9, 0, 0), (-0.61, 0, math.pi)], [(-0.795, 0, 0), (-0.715, 0, 0)]
    assert OPERATOR.command(staged(robots, boxes), 0).linear < -0.1
    assert OPERATOR.command(staged(robots[:1], boxes), 0).linear > 0.2


def test_two_with_their_fingers_hooked_come_apart():
    simulation = staged([(1.1, 1.1, 0), (1.27, 0.98, math.pi)])
    drive(simulation, 15)
    assert simulation.travel_m.min() > 2


def test_a_box_against_a_wall_does_not_pin_it():
    simulation = staged([(1.6, 0, 0)], [(1.709, 0.02, 0)])
    drive(simulation, 10)
    assert simulation.delivered == 1


@pytest.mark.parametrize("yaw", [0, 1.5, 3, 4.5])
def test_with_no_work_it_circles_clockwise_by_the_walls(yaw):
    simulation = staged([(0.9, 0.2, yaw)])
    drive(simulation, 15)
    x, y, yaw = simulation.robot_poses[0]
    assert max(abs(x), abs(y)) > 1.1
    assert x * math.sin(yaw) - y * math.cos(yaw) < -0.8


def test_what_is_behind_it_changes_nothing():
    robot, box = (-1.2, 0.3, 0.2), (-0.7, 0.5, 0)
    crowded = staged([robot, (-1.45, 0.25, 0.2)], [box, (-1.3, 0.55, 0)])
    assert OPERATOR.command(crowded, 0) == OPERATOR.command(staged([robot], [box]), 0)


@settings(max_examples=60)
@given(st.sampled_from(["static", "recovery"]), st.integers(1, 30), st.integers(0, 2**31))
def test_it_keeps_the_limits_and_never_reverses_with_the_hole_behind(kind, robots, seed):
    simulation = Simulation(ARENA, robots, seed, stage=STAGES[kind])
    for robot in range(robots):
        command = OPERATOR.command(simulation, robot)
        assert Limits().clamp(command) == pytest.approx(command)
        assert command.linear >= -1e-9 or len(onboard_view(simulation, robot).towers_m)
    hold(simulation, STOP, 0.4)
    assert not simulation.lost.any()


def test_the_robot_obeys_every_label_and_the_pupil_gets_none(tmp_path):
    tiny_model(tmp_path / "pupil.tflite", forward=-1.0)
    pupil = PolicyDriver(Policy.load(tmp_path / "pupil.tflite"))
    simulation, rng = staged([(1, 1, 4)], [(0.7, 0.6, 0)]), np.random.default_rng(0)
    frames = list(itertools.islice(with_take_overs(simulation, OPERATOR, None, pupil, rng), 40))
    assert frames[0].wanted is None
    assert all(frame.wanted in (None, frame.driven) for frame in frames)
    assert 20 < sum(frame.wanted is not None for frame in frames) < 38


@pytest.mark.parametrize(("kind", "flag"), [("dynamic", "--model"), ("recovery", "--pupil")])
def test_only_take_overs_count_as_samples(boxpush, tmp_path, kind, flag):
    tiny_model(tmp_path / "m.tflite")
    options = "--rules", "traffic", "--kind", kind, flag, "m.tflite"
    boxpush.json("collect", *options, "--samples", 163, "--out", "bag")
    dataset = load_dataset([str(tmp_path / "bag")])
    assert dataset.labelled.sum() == 163 < len(dataset)


@pytest.mark.parametrize(
    ("option", "words"), [(("--task", "colour"), "holes"), (("--view", "direct"), "the view")]
)
def test_what_the_rules_do_not_cover_is_refused(boxpush, tmp_path, option, words):
    options = "--rules", "traffic", "--kind", "single", "--samples", 5, "--out", "bag"
    assert words in boxpush.refusal("collect", *options, *option)
    assert not (tmp_path / "bag").exists()


@pytest.mark.parametrize(
    ("kind", "mean"),
    [("single", (0.1707, -0.6908)), ("static", (0.1909, -0.1821)), ("recovery", (0.0371, -1.0371))],
)
def test_the_baselines_demonstrations_stay_as_they_were_frozen(tmp_path, kind, mean):
    dataset = load_dataset([str(collect(kind, 48, tmp_path).bag)])
    assert dataset.actions.mean(axis=0) == pytest.approx(mean, abs=0.01)
