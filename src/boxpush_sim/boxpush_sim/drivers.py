"""Whatever can drive a simulated robot. One driver serves all the robots of one run."""

from typing import TYPE_CHECKING, Protocol

import numpy as np

from boxpush_core.command import STOP, Command, Limits
from boxpush_core.images import Pixels, RawImage
from boxpush_sim.operators.perception import direct_view, onboard_view
from boxpush_sim.operators.view import View
from boxpush_sim.simulation import Simulation

if TYPE_CHECKING:
    from boxpush_policy.policy import Policy


class Driver(Protocol):
    def command(self, simulation: Simulation, robot: int) -> Command:
        """Asked once a control step for each robot."""


def fleet_commands(driver: Driver, simulation: Simulation) -> list[Command]:
    """What to pass to `simulation.step` for a fleet that all drives alike."""
    return [
        STOP if lost else driver.command(simulation, robot)
        for robot, lost in enumerate(simulation.lost)
    ]


_VIEWS = {"onboard": onboard_view, "direct": direct_view}


class ScriptedOperator:
    view = "onboard"  # As a bag's marks name it.
    rules = "plain"  # One of the task's.

    def command(self, simulation: Simulation, robot: int) -> Command:
        operate = simulation.task.rules(self.rules).operate
        return operate(simulation.arena, self._look(simulation, robot))

    def _look(self, simulation: Simulation, robot: int) -> View:
        return _VIEWS[self.view](simulation, robot)


class OnboardOperator(ScriptedOperator):
    """Watches the robot's camera."""


class PrivilegedOperator(ScriptedOperator):
    """Sees the whole arena."""

    view = "direct"


class TrafficOperator(ScriptedOperator):
    """Watches the robot's camera, and keeps to the traffic rules."""

    rules = "traffic"


class MistakenOperator(PrivilegedOperator):
    """Takes each box to a goal that does not accept it."""

    def _look(self, simulation: Simulation, robot: int) -> View:
        view = super()._look(simulation, robot)
        return view._replace(box_goals=~view.box_goals)


class RandomDriver:
    """Drives blindly, mostly forwards, and keeps each command for a second on average."""

    def __init__(self, seed: int) -> None:
        self._rng = np.random.default_rng([seed, 1])  # Not the stream that lays out the arena.
        self._commands: dict[int, Command] = {}

    def command(self, simulation: Simulation, robot: int) -> Command:
        if robot not in self._commands or self._rng.random() < 0.2:
            self._commands[robot] = Command(*self._rng.uniform((-0.3, -1), 1) * Limits())
        return self._commands[robot]


class PolicyDriver:
    """Runs a model as a robot does. Each robot has its own history, fresh in each simulation."""

    def __init__(self, policy: "Policy") -> None:
        self._policy = policy
        self._simulation: Simulation | None = None
        self._forks: list[Policy] = []

    def command(self, simulation: Simulation, robot: int) -> Command:
        return self.answer(simulation, robot, simulation.pixels(robot))

    def answer(self, simulation: Simulation, robot: int, pixels: Pixels) -> Command:
        """For a caller that has drawn the robot's frame already."""
        if simulation is not self._simulation:
            self._simulation = simulation
            self._forks = [self._policy.fork() for _ in range(simulation.robots)]
        return self._forks[robot].step(RawImage.from_rgb(pixels))
