"""Scripted demonstrations, recorded as a bag that training cannot tell from a robot's."""

import itertools
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from boxpush_core.arena import Arena, load_arena
from boxpush_core.bag_writer import BagWriter
from boxpush_core.command import CONTROL_RATE_HZ, STOP, Command
from boxpush_core.errors import UserError
from boxpush_core.images import Pixels, to_jpeg
from boxpush_core.labels import idle_ends
from boxpush_core.marks import KINDS, Action, OperatorState, Verdict
from boxpush_core.outputs import new_folder
from boxpush_core.progress import progress
from boxpush_sim.drivers import OPERATORS, Driver, MistakenOperator, PolicyDriver
from boxpush_sim.robot import FINGER_M
from boxpush_sim.simulation import CONTROL_STEP_S, Simulation
from boxpush_sim.staging import STAGES

# Many short episodes show more lights, layouts and mishaps than a few long ones.
EPISODE_SAMPLES = {"single": 48, "static": 24, "dynamic": 150, "recovery": 5}
SORTING_EPISODE_SAMPLES = EPISODE_SAMPLES | {"single": 16, "static": 16}  # The ways are shorter.
# Shares of episodes. An operator who never heads for the wrong goal never shows how to tell.
_MISTAKEN, _BY_PUPIL = 0.3, 0.8
_JPEG_QUALITY = 95
_PAUSE_S = 1.0
_REACTION_S = 0.01


class Collected(NamedTuple):
    bag: Path
    samples: int
    episodes: int
    delivered: int  # By all robots.


class _Sample(NamedTuple):
    pixels: Pixels
    wanted: Command  # The operator's, and so the label.
    driven: Command


def episode_seed(seed: int, kind: str, episode: int) -> np.random.SeedSequence:
    """A stream that no plain seed gives, so that evaluation never meets a training layout."""
    return np.random.SeedSequence(seed, spawn_key=(KINDS.index(kind), episode))


def _disturbances(rng: np.random.Generator) -> Iterator[Command | None]:
    """Now and then, a command that replaces the operator's for a moment.

    Without them no demonstration would show how to get back on course, or out of a collision.
    Halts keep a policy from just carrying on with the motion that it sees in its last frames.
    """
    while True:
        yield from [None] * rng.integers(0, 12)
        astray = Command(rng.uniform(0.05, 0.22), rng.uniform(-1.8, 1.4))
        yield from [STOP if rng.random() < 0.25 else astray] * rng.integers(1, 5)


def _demonstrate(
    simulation: Simulation,
    operator: Driver,
    peers: Driver | None,
    pupil: Driver | None,
    rng: np.random.Generator,
) -> Iterator[_Sample]:
    stand_in: Driver | None = None
    if pupil and rng.random() < _BY_PUPIL:
        stand_in = pupil
    elif not simulation.arena.has_holes and rng.random() < _MISTAKEN:
        stand_in = MistakenOperator()
    for disturbance in _disturbances(rng):
        wanted = operator.command(simulation, 0)
        chosen = stand_in.command(simulation, 0) if stand_in else wanted
        driven = disturbance or chosen
        yield _Sample(simulation.pixels(0), wanted, driven)
        others = range(1, simulation.robots)
        simulation.step(
            [driven, *(peers.command(simulation, i) if peers else STOP for i in others)]
        )
        if simulation.lost[0]:
            return


def _without_idle_ends(episode: list[_Sample]) -> list[_Sample]:
    """Reading would trim those, and so find fewer samples than were asked for."""
    actions = np.array([sample.wanted for sample in episode], np.float32)
    return list(itertools.compress(episode, ~idle_ends(actions, CONTROL_RATE_HZ)))


def _peers(kind: str, robots: int, model: Path | None) -> Driver | None:
    if kind in ("static", "dynamic") and robots < 2:
        raise UserError(f"{kind} demonstrations need other robots: give --robots 2 or more.")
    if kind != "dynamic":
        if model is not None:
            raise UserError("only --kind dynamic runs a model: leave out --model.")
        return None
    if model is None:
        raise UserError("in dynamic demonstrations the other robots run a policy: give --model.")
    return _policy_driver(model)


def _policy_driver(model: Path) -> Driver:
    from boxpush_policy.policy import Policy

    return PolicyDriver(Policy.load(model))


def collect(
    kind: str,
    samples: int,
    out: Path | None,
    *,
    robots: int | None = None,
    seed: int = 0,
    view: str = "onboard",
    model: Path | None = None,
    pupil: Path | None = None,
    arena: Arena | None = None,
    finger_m: float = FINGER_M,
) -> Collected:
    """Writes a bag of exactly `samples` labelled frames, as the new or empty folder `out`.

    `pupil` is a model that drives in the operator's place, while the operator says what is right.
    """
    arena = arena or load_arena()
    robots = robots or arena.defaults.demonstration_robots
    peers = _peers(kind, robots, model)
    stand_in = _policy_driver(pupil) if pupil else None
    lengths = EPISODE_SAMPLES if arena.has_holes else SORTING_EPISODE_SAMPLES

    def staged(episode: int) -> tuple[Simulation, Iterator[_Sample]]:
        world, pushes = episode_seed(seed, kind, episode).spawn(2)
        fleet = 1 if kind == "single" else robots
        simulation = Simulation(arena, fleet, world, finger_m=finger_m, stage=STAGES[kind])
        rng = np.random.default_rng(pushes)
        return simulation, _demonstrate(simulation, OPERATORS[view], peers, stand_in, rng)

    staged(1)  # Whatever is refused, is refused before a folder is made.
    folder = new_folder(out, "collect")
    time_s, written, episode, delivered = _PAUSE_S, 0, 0, 0
    state = OperatorState(seed + 1, time_s, False, *STOP, kind=kind, view=view)
    with BagWriter(folder) as bag, progress(f"collecting {kind}", samples, "samples") as bar:
        while written < samples:
            episode += 1
            simulation, demonstration = staged(episode)
            if not arena.has_holes:  # Some boxes start on their goals.
                delivered -= int(simulation.on_goal.sum())
            length = min(lengths[kind], samples - written)
            for sample in _without_idle_ends(list(itertools.islice(demonstration, length))):
                sent_s = time_s + _REACTION_S
                state = OperatorState(
                    state.session, sent_s, True, *sample.wanted, episode, kind, view, state.verdicts
                )
                bag.frame(time_s, to_jpeg(sample.pixels, _JPEG_QUALITY))
                bag.operator(sent_s, state)
                bag.command(sent_s, sample.driven)
                time_s += CONTROL_STEP_S
                written += 1
                bar.update()
            saved = (Verdict(Action.SAVE, episode),)
            state = OperatorState(state.session, time_s, False, *STOP, 0, kind, view, saved)
            bag.operator(time_s, state)
            bag.command(time_s, STOP)
            time_s += _PAUSE_S
            delivered += simulation.delivered
    return Collected(folder, written, episode, delivered)
