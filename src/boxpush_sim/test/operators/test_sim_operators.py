import math

import numpy as np
import pytest

from boxpush_core.arena import Arena
from boxpush_core.command import STOP, Limits
from boxpush_sim.drivers import OnboardOperator, PrivilegedOperator, RandomDriver, fleet_commands
from boxpush_sim.operators.perception import direct_view, onboard_view
from boxpush_sim.simulation import Simulation
from staged import ARENA, staged


def run(simulation, driver, seconds):
    while simulation.time_s < seconds:
        commands = fleet_commands(driver, simulation)
        assert np.allclose(commands, [Limits().clamp(command) for command in commands])
        simulation.step(commands)
    return simulation


def test_the_onboard_view_lacks_what_is_behind_or_hidden():
    in_view, behind, behind_the_tower = (-0.5, 0.5, 0), (-1.5, 0, 0), (0.8, 0, 0)
    simulation = staged([(-1, 0, 0), (1.2, 0, 0)], [in_view, behind, behind_the_tower])
    onboard, direct = onboard_view(simulation, 0), direct_view(simulation, 0)
    assert onboard.boxes_m.tolist() == [[0.5, 0.5]]
    assert (len(onboard.robots_m), len(onboard.towers_m)) == (0, 1)
    assert (len(direct.boxes_m), len(direct.robots_m)) == (3, 1)


def test_only_the_privileged_operator_turns_to_a_box_out_of_view():
    simulation = staged([(1, 0, math.pi / 2)], [(0.7, -0.6, 0)])
    assert OnboardOperator().command(simulation, 0).angular < 0
    assert PrivilegedOperator().command(simulation, 0).angular > 0


@pytest.mark.parametrize("driver", [OnboardOperator(), PrivilegedOperator()])
@pytest.mark.parametrize("box", [(1.2, -0.3, 0), (1.7, 0.5, 0), (0.4, 0.1, 0.5), (-1, -1, 1)])
def test_an_operator_drops_a_box_in_and_backs_away(driver, box):
    simulation = run(staged([(0.9, 0.9, 0)], [box]), driver, 60)
    assert (simulation.delivered, simulation.on_floor[0], simulation.lost[0]) == (1, False, False)


def test_the_operator_steers_round_a_parked_robot():
    simulation = staged([(-1.5, 0, 0), (-0.85, 0, 1)], [(-1.39, 0, 0)])
    while simulation.on_floor[0] and simulation.time_s < 30:
        simulation.step([OnboardOperator().command(simulation, 0), STOP])
    assert simulation.delivered == 1
    assert simulation.travel_m[1] < 0.02


def test_ten_operators_deliver_35_boxes_a_minute_and_random_driving_hardly_any():
    runs = [run(Simulation(ARENA, 10, seed, True), OnboardOperator(), 60) for seed in (0, 1, 2)]
    assert np.mean([simulation.delivered for simulation in runs]) >= 35
    assert sum(simulation.lost.sum() for simulation in runs) <= 2
    assert run(Simulation(ARENA, 10, 0, True), RandomDriver(0), 60).delivered < 6


def test_each_kind_of_box_goes_to_the_goal_that_accepts_it():
    values = ARENA.model_dump()
    (box,), (goal,) = values["boxes"], values["goals"]
    values["boxes"] = [{**box, "name": name, "count": 1} for name in ("a", "b")]
    values["goals"] = [
        {**goal, "accepts": [name], "centre_m": (x, 1.2)} for name, x in (("a", -1.2), ("b", 1.2))
    ]
    simulation = staged([(0, 0, 0)], [(0.8, -0.2, 0), (-0.8, -0.2, 0)], arena=Arena(**values))
    run(simulation, OnboardOperator(), 90)
    assert simulation.delivered == 2
    assert simulation.box_poses[:, 0] == pytest.approx([-1.2, 1.2], abs=0.25)
