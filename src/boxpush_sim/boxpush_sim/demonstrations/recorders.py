"""Who moves the operator's robot in an episode, and which frames get the operator's label."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from boxpush_core.command import STOP, Command, Limits
from boxpush_core.images import Pixels
from boxpush_sim.drivers import Driver, MistakenOperator
from boxpush_sim.simulation import Simulation

_BY_PUPIL = 0.8  # Of episodes.
_MISTAKE = 0.5  # Of the speed limits: how wrong a policy must be for the operator to step in.
_ANYWAY = 0.05  # The chance, at each step, that it steps in with no mistake.
_TAKE_OVER_STEPS = (4, 9)


class Frame(NamedTuple):
    pixels: Pixels
    wanted: Command | None  # The operator's, and so the label; None with the dead-man released.
    driven: Command


# Takes the operator, what drives the other robots, and a model that may drive the operator's.
Recorder = Callable[
    [Simulation, Driver, Driver | None, Driver | None, np.random.Generator], Iterator[Frame]
]


def _step(simulation: Simulation, driven: Command, peers: Driver | None) -> None:
    others = range(1, simulation.robots)
    simulation.step([driven, *(peers.command(simulation, i) if peers else STOP for i in others)])


def disturbances(rng: np.random.Generator) -> Iterator[Command | None]:
    """Now and then, a command that replaces the operator's for a moment.

    Without them no demonstration would show how to get back on course, or out of a collision.
    Halts keep a policy from just carrying on with the motion that it sees in its last frames.
    """
    while True:
        yield from [None] * rng.integers(0, 12)
        astray = Command(rng.uniform(0.05, 0.22), rng.uniform(-1.8, 1.4))
        yield from [STOP if rng.random() < 0.25 else astray] * rng.integers(1, 5)


def disturbed(
    simulation: Simulation,
    operator: Driver,
    peers: Driver | None,
    pupil: Driver | None,
    rng: np.random.Generator,
) -> Iterator[Frame]:
    """Every frame has the operator's label, also while something else moves the robot."""
    stand_in: Driver | None = None
    if pupil and rng.random() < _BY_PUPIL:
        stand_in = pupil
    elif (share := simulation.task.mistaken_share) and rng.random() < share:
        stand_in = MistakenOperator()
    for disturbance in disturbances(rng):
        wanted = operator.command(simulation, 0)
        chosen = stand_in.command(simulation, 0) if stand_in else wanted
        driven = disturbance or chosen
        yield Frame(simulation.pixels(0), wanted, driven)
        _step(simulation, driven, peers)
        if simulation.lost[0]:
            return


def with_take_overs(
    simulation: Simulation,
    operator: Driver,
    peers: Driver | None,
    pupil: Driver | None,
    rng: np.random.Generator,
) -> Iterator[Frame]:
    """As a gamepad allows: the robot obeys every label, and no other frame has one.

    If a `pupil` drives, the operator takes over one step after seeing it go wrong, and hands back
    a second or so later. In a fleet that drives, the fleet's own model is the pupil.
    """
    pupil, held_steps = pupil or peers, 0
    while not simulation.lost[0]:
        wanted = operator.command(simulation, 0)
        chosen = pupil.command(simulation, 0) if pupil else wanted
        if held_steps or not pupil:
            frame = Frame(simulation.pixels(0), wanted, wanted)
            held_steps = max(held_steps - 1, 0)
        else:
            frame = Frame(simulation.pixels(0), None, chosen)
            mistake = np.abs(np.subtract(chosen, wanted) / Limits()).max()
            if mistake > _MISTAKE or rng.random() < _ANYWAY:
                held_steps = int(rng.integers(*_TAKE_OVER_STEPS))
        yield frame
        _step(simulation, frame.driven, peers)
