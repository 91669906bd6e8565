"""Whatever can drive a simulated robot. One driver serves all the robots of one run."""

from typing import TYPE_CHECKING, Protocol

import numpy as np

from boxpush_core.arena import Arena
from boxpush_core.command import STOP, Command, Limits
from boxpush_core.errors import UserError
from boxpush_sim.operators import dropping, sorting, traffic
from boxpush_sim.perception import View, direct_view, onboard_view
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


def _operate(arena: Arena, view: View) -> Command:
    return (dropping.operate if arena.has_holes else sorting.operate)(arena, view)


class OnboardOperator:
    """A scripted operator who watches the robot's camera."""

    def command(self, simulation: Simulation, robot: int) -> Command:
        return _operate(simulation.arena, onboard_view(simulation, robot))


class PrivilegedOperator:
    """A scripted operator who sees the whole arena."""

    def command(self, simulation: Simulation, robot: int) -> Command:
        return _operate(simulation.arena, direct_view(simulation, robot))


class TrafficOperator:
    """A scripted operator who watches the robot's camera, and keeps to the traffic rules."""

    def command(self, simulation: Simulation, robot: int) -> Command:
        if not simulation.arena.has_holes:
            raise UserError("the traffic rules need goals with holes: use the plain operator here.")
        return traffic.operate(simulation.arena, onboard_view(simulation, robot))


class MistakenOperator:
    """Takes each box to a goal that does not accept it."""

    def command(self, simulation: Simulation, robot: int) -> Command:
        view = direct_view(simulation, robot)
        return _operate(simulation.arena, view._replace(box_goals=~view.box_goals))


# By the name of the view in a bag's marks.
OPERATORS: dict[str, Driver] = {"onboard": OnboardOperator(), "direct": PrivilegedOperator()}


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
        if simulation is not self._simulation:
            self._simulation = simulation
            self._forks = [self._policy.fork() for _ in range(simulation.robots)]
        return self._forks[robot].step(simulation.frame(robot))
