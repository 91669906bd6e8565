"""What no gamepad can do: the operator labels every frame of every robot (DAgger)."""

from collections.abc import Iterator

import numpy as np

from boxpush_core.command import STOP
from boxpush_sim.demonstrations.recorders import Frame, disturbances
from boxpush_sim.drivers import Driver, MistakenOperator, PolicyDriver
from boxpush_sim.simulation import Simulation

_EPISODE_STEPS = 12  # Under varied conditions, each episode is in another lab.
_BY_PUPIL = 0.85  # Of episodes.
_DISTURBED = 0.15


def episodes(
    simulation: Simulation,
    operator: Driver,
    pupil: PolicyDriver | None,
    steps: int,
    rng: np.random.Generator,
) -> Iterator[list[Frame]]:
    """Runs the fleet for about so many steps. A short stretch of one robot's is an episode."""
    robots, mistaken = range(simulation.robots), MistakenOperator()
    for _ in range(0, steps, _EPISODE_STEPS):
        simulation.draw_new_rooms()
        by_pupil, astray, disturbed = rng.random((3, simulation.robots))
        # With no pupil, nothing else would take a robot off the operator's course.
        pushes = [
            disturbances(rng) if chance < (_DISTURBED if pupil else 0.6) else None
            for chance in disturbed
        ]
        stretches: list[list[Frame]] = [[] for _ in robots]
        for _ in range(_EPISODE_STEPS):
            commands = [STOP for _ in robots]
            for robot in np.flatnonzero(~simulation.lost).tolist():
                pixels = simulation.pixels(robot)
                driven = wanted = operator.command(simulation, robot)
                if pupil and by_pupil[robot] < _BY_PUPIL:
                    driven = pupil.answer(simulation, robot, pixels)
                elif astray[robot] < simulation.task.mistaken_share:
                    driven = mistaken.command(simulation, robot)
                push = pushes[robot]
                commands[robot] = (push and next(push)) or driven
                stretches[robot].append(Frame(pixels, wanted, commands[robot]))
            simulation.step(commands)
        yield from stretches
