"""`boxpush collect`: scripted demonstrations as a bag."""

import argparse
from pathlib import Path

from boxpush_core.cli import Outcome
from boxpush_core.cli.arguments import between, seed
from boxpush_core.files.outputs import refuse_taken
from boxpush_core.labels.marks import KINDS, VIEWS
from boxpush_sim import MAX_ROBOTS
from boxpush_sim.arguments import add_arena_arguments, add_conditions_argument


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--kind",
        required=True,
        choices=KINDS,
        help="alone, among parked robots, among robots that run --model, or out of trouble",
    )
    add("--samples", required=True, type=between(1, 2_000_000), help="frames, at 5 a second")
    add(
        "--robots",
        type=between(1, MAX_ROBOTS),
        help="the operator's and the others (default 10; 5 for colour; single has no others)",
    )
    add("--seed", type=seed, default=0, help="never gives an arena that evaluate uses (default 0)")
    add(
        "--view",
        choices=VIEWS,
        default="onboard",
        help="what the operator sees: the whole arena, or the robot's camera (default)",
    )
    add(
        "--rules",
        default="plain",
        help="plain (default), or the traffic rules for large fleets, with take-overs if dynamic",
    )
    add("--model", type=Path, help="the policy that the other robots run, for --kind dynamic")
    add(
        "--pupil", type=Path, help="a policy that mostly drives while the operator gives the labels"
    )
    add(
        "--every-robot",
        action="store_true",
        help="all robots drive, by the pupil if there is one, and all their frames are labelled",
    )
    add_arena_arguments(parser)
    add_conditions_argument(parser)
    add("--out", type=Path, help="the bag's folder, new or empty (default runs/collect-N)")


def run(options: argparse.Namespace) -> Outcome:
    from boxpush_core.arena import load_arena
    from boxpush_core.description import load_description
    from boxpush_policy.model_file import read_model
    from boxpush_sim.world.conditions import named

    refuse_taken(options.out)
    arena = load_arena(options.task)
    description = load_description(options.description, options.finger_m)
    named(options.conditions)
    for model in filter(None, (options.kind == "dynamic" and options.model, options.pupil)):
        read_model(model)

    from boxpush_sim.demonstrations.collection import collect

    result = collect(
        options.kind,
        options.samples,
        options.out,
        robots=options.robots,
        seed=options.seed,
        view=options.view,
        rules=options.rules,
        model=options.model,
        pupil=options.pupil,
        arena=arena,
        description=description,
        conditions=options.conditions,
        every_robot=options.every_robot,
    )
    return Outcome(
        f"Recorded {result.samples} scripted {options.kind} samples in {result.bag} "
        f"(episodes: {result.episodes}, boxes delivered: {result.delivered}).",
        {**result._asdict(), "bag": str(result.bag), "kind": options.kind},
    )
