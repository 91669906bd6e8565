"""The simulator as a PettingZoo parallel environment, for multi-agent reinforcement learning."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike
from pettingzoo import ParallelEnv

from boxpush_core.arena import DEFAULT_ARENA, load_arena
from boxpush_core.command import STOP, Command, Limits
from boxpush_core.images import Pixels
from boxpush_sim.simulation import Simulation
from boxpush_sim.world.camera import HEIGHT, WIDTH

_LIMITS = Limits()

Observations = dict[str, Pixels]
Infos = dict[str, dict[str, Any]]


class BoxpushEnv(ParallelEnv[str, Pixels, ArrayLike]):
    """Each robot sees its camera's frame, and acts with (m/s, rad/s) five times a second.

    All share one reward: the boxes delivered in that step. A robot is terminated when it falls
    into a hole, and all are once the arena is clear.
    """

    metadata = {"name": "boxpush_v0", "render_modes": ["rgb_array"]}  # noqa: RUF012

    def __init__(
        self,
        task: str = DEFAULT_ARENA,
        robots: int | None = None,
        seconds: float | None = None,
        steady: bool = False,
        render_mode: str | None = None,
    ) -> None:
        self._arena, self._steady, self.render_mode = load_arena(task), steady, render_mode
        self._seconds = seconds or self._arena.defaults.seconds
        robots = self._arena.defaults.robots[0] if robots is None else robots
        self.simulation = Simulation(self._arena, robots, 0, steady)
        self._seeds = np.random.default_rng()
        self._numbers = {f"robot{number}": number for number in range(robots)}
        self.possible_agents = list(self._numbers)
        self.agents: list[str] = []
        top = np.array(_LIMITS, np.float32)
        self.action_spaces = {name: spaces.Box(-top, top) for name in self._numbers}
        self.observation_spaces = {
            name: spaces.Box(0, 255, (HEIGHT, WIDTH, 3), np.uint8) for name in self._numbers
        }

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observations, Infos]:
        """A seed gives the arena that it gives in `evaluate`, and decides those that follow."""
        if seed is None:
            seed = int(self._seeds.integers(2**62))
        else:
            self._seeds = np.random.default_rng([seed, 2])
        self.simulation = Simulation(self._arena, len(self._numbers), seed, self._steady)
        self.agents = list(self.possible_agents)
        return self._observe()

    def step(
        self, actions: Mapping[str, ArrayLike]
    ) -> tuple[Observations, dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        simulation, commands = self.simulation, [STOP] * len(self._numbers)
        for name in self.agents:
            commands[self._numbers[name]] = _LIMITS.clamp(
                Command(*np.ravel(actions[name]).tolist())
            )
        before = simulation.delivered
        simulation.step(commands)
        cleared = not self._steady and simulation.delivered == self._arena.box_count
        rewards = dict.fromkeys(self.agents, float(simulation.delivered - before))
        ended = {
            name: cleared or bool(simulation.lost[self._numbers[name]]) for name in self.agents
        }
        cut_off = dict.fromkeys(self.agents, simulation.time_s >= self._seconds)
        observations, infos = self._observe()
        self.agents = [name for name in self.agents if not (ended[name] or cut_off[name])]
        return observations, rewards, ended, cut_off, infos

    def render(self) -> Pixels | None:
        return self.simulation.top_view() if self.render_mode else None

    def _observe(self) -> tuple[Observations, Infos]:
        frames = {name: self.simulation.pixels(self._numbers[name]) for name in self.agents}
        return frames, {name: {"delivered": self.simulation.delivered} for name in self.agents}
