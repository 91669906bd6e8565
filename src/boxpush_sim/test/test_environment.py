import numpy as np
import pytest
from pettingzoo.test import parallel_api_test, parallel_seed_test

from boxpush_core.arena import load_arena
from boxpush_sim.drivers import TrafficOperator
from boxpush_sim.environment import BoxpushEnv
from boxpush_sim.simulation import Simulation


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("task", ["collection", "colour"])
def test_it_passes_pettingzoos_own_tests(task):
    parallel_api_test(BoxpushEnv(task, robots=3, seconds=10), num_cycles=100)
    parallel_seed_test(lambda: BoxpushEnv(task, robots=3))


def test_the_reward_counts_the_deliveries_of_evaluates_arena():
    env, earned = BoxpushEnv(robots=4, seconds=20), 0
    frames, _ = env.reset(seed=3)
    assert np.array_equal(frames["robot2"], Simulation(load_arena(), 4, 3).pixels(2))
    while env.agents:
        actions = {
            name: TrafficOperator().command(env.simulation, int(name[5:])) for name in env.agents
        }
        _, rewards, _, cut_off, _ = env.step(actions)
        earned += rewards["robot0"]
    assert earned == env.simulation.delivered > 0
    assert all(cut_off.values()) and env.simulation.time_s == 20


def test_a_robot_in_the_hole_is_terminated():
    env = BoxpushEnv(robots=2)
    env.reset(seed=0)
    env.simulation._physics.place(0, np.array([*env.simulation.arena.goals[0].centre_m, 0]))
    _, _, ended, _, _ = env.step(dict.fromkeys(env.agents, (0, 0)))
    assert ended == {"robot0": True, "robot1": False} and env.agents == ["robot1"]
