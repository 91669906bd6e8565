"""Scripted demonstrations, recorded as a bag that training cannot tell from a robot's."""

import itertools
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from boxpush_core.arena import Arena, load_arena
from boxpush_core.bag_writer import BagWriter
from boxpush_core.cli.progress import progress
from boxpush_core.command import CONTROL_RATE_HZ, STOP
from boxpush_core.description import Description
from boxpush_core.errors import UserError
from boxpush_core.files.outputs import claimed_folder
from boxpush_core.images import to_jpeg
from boxpush_core.labels.fates import idle_ends
from boxpush_core.labels.marks import KINDS, Action, OperatorState, Verdict
from boxpush_sim.demonstrations import whole_fleet
from boxpush_sim.demonstrations.protocols import find_protocol
from boxpush_sim.demonstrations.recorders import Frame
from boxpush_sim.drivers import Driver, PolicyDriver
from boxpush_sim.simulation import CONTROL_STEP_S, Simulation
from boxpush_sim.tasks import task_of
from boxpush_sim.world.camera import HEIGHT, WIDTH
from boxpush_sim.world.conditions import named

_JPEG_QUALITY = 95
_VARIED_QUALITY = (85, 100)  # At this small a size, as coarse as a camera's worst.
_PAUSE_S = 1.0
_REACTION_S = 0.01


class Collected(NamedTuple):
    bag: Path
    samples: int
    episodes: int
    delivered: int  # By all robots.


def episode_seed(seed: int, kind: str, episode: int) -> np.random.SeedSequence:
    """A stream that no plain seed gives, so that evaluation never meets a training layout."""
    return np.random.SeedSequence(seed, spawn_key=(KINDS.index(kind), episode))


def _episode(demonstration: Iterable[Frame], samples: int) -> list[Frame]:
    """Up to so many samples. Reading would trim idle ends, and so find fewer than asked for."""
    frames, labelled = [], []
    for frame in demonstration:
        frames.append(frame)
        if frame.wanted is not None:
            labelled.append(len(frames) - 1)
            if len(labelled) == samples:
                break
    actions = np.array([frames[place].wanted for place in labelled], np.float32).reshape(-1, 2)
    kept = list(itertools.compress(labelled, ~idle_ends(actions, CONTROL_RATE_HZ)))
    if not kept:
        return []
    return frames[kept[0] if kept[0] != labelled[0] else 0 : kept[-1] + 1]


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


def _policy_driver(model: Path) -> PolicyDriver:
    from boxpush_policy.policy import Policy

    return PolicyDriver(Policy.load(model, upside_down=False))


def collect(
    kind: str,
    samples: int,
    out: Path | None,
    *,
    robots: int | None = None,
    seed: int = 0,
    view: str = "onboard",
    rules: str = "plain",
    model: Path | None = None,
    pupil: Path | None = None,
    arena: Arena | None = None,
    description: Description | None = None,
    conditions: str = "usual",
    every_robot: bool = False,
    frame_size: tuple[int, int] = (WIDTH, HEIGHT),
) -> Collected:
    """Writes a bag of exactly `samples` labelled frames, as the new or empty folder `out`.

    `pupil` is a model that drives in the operator's place, while the operator says what is right.
    With `rules="traffic"` the operator records as a person would, by take-overs in a fleet.
    With `every_robot` the whole fleet drives, and all its frames are labelled.
    """
    arena = arena or load_arena()
    robots = robots or arena.defaults.demonstration_robots
    if every_robot and model:
        raise UserError("with --every-robot the pupil drives all robots: name it by --pupil.")
    peers = None if every_robot else _peers(kind, robots, model)
    stand_in = _policy_driver(pupil) if pupil else None
    operator, recorder, steady = find_protocol(rules, view)
    task = task_of(arena)
    stage, length = task.rules(rules).stages[kind], task.episode_samples[kind]
    length = samples if every_robot else length
    seen_in = named(conditions)
    fleet = 1 if kind == "single" else robots

    def staged(number: int) -> tuple[Simulation, Iterable[Iterable[Frame]]]:
        world, pushes = episode_seed(seed, kind, number).spawn(2)
        simulation = Simulation(
            arena,
            fleet,
            world,
            steady and kind == "dynamic",
            conditions=seen_in,
            description=description,
            stage=stage,
            frame_size=frame_size,
        )
        rng = np.random.default_rng(pushes)
        if every_robot:
            steps = task.fleet_steps[kind]
            return simulation, whole_fleet.episodes(simulation, operator, stand_in, steps, rng)
        return simulation, [recorder(simulation, operator, peers, stand_in, rng)]

    def demonstrations() -> Iterator[Iterable[Frame]]:
        for number in itertools.count(1):
            simulation, episodes = staged(number)
            counted = int(simulation.on_goal.sum())  # Some boxes start on their goals.
            for each in episodes:
                yield each
                deliveries.append(simulation.delivered - counted)
                counted = simulation.delivered

    operator.command(staged(1)[0], 0)  # Whatever is refused, is refused before a folder is made.
    time_s, written, episode = _PAUSE_S, 0, 0
    deliveries: list[int] = []
    qualities = np.random.default_rng(seed)
    state = OperatorState(seed + 1, time_s, False, *STOP, kind=kind, view=view)
    with (
        claimed_folder(out, "collect") as folder,
        BagWriter(folder) as bag,
        progress(f"collecting {kind}", samples, "samples") as bar,
    ):
        for demonstration in demonstrations():
            if written == samples:
                break
            episode += 1
            quality = int(qualities.integers(*_VARIED_QUALITY)) if seen_in.varied else _JPEG_QUALITY
            for frame in _episode(demonstration, min(length, samples - written)):
                sent_s, driving = time_s + _REACTION_S, frame.wanted is not None
                command = (frame.wanted or STOP)._asdict()
                state = state._replace(time_s=sent_s, driving=driving, episode=episode, **command)
                bag.frame(time_s, to_jpeg(frame.pixels, quality))
                bag.operator(sent_s, state)
                bag.command(sent_s, frame.driven)
                time_s += CONTROL_STEP_S
                written += driving
                bar.update(driving)
            saved = (Verdict(Action.SAVE, episode),)
            state = OperatorState(state.session, time_s, False, *STOP, 0, kind, view, saved)
            bag.operator(time_s, state)
            bag.command(time_s, STOP)
            time_s += _PAUSE_S
    return Collected(folder, written, episode, sum(deliveries))
