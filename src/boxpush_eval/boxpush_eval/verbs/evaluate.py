"""`boxpush evaluate`: a simulated fleet's throughput."""

import argparse
import itertools
from pathlib import Path

from boxpush_core.cli import Outcome
from boxpush_core.cli.arguments import between, seed
from boxpush_core.files.outputs import claimed_folder, refuse_taken
from boxpush_eval import STEADY_S
from boxpush_policy.shipped import BY_TASK
from boxpush_sim import MAX_ROBOTS
from boxpush_sim.arguments import add_arena_arguments


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--model", type=Path, help="a policy.tflite (default: base, or base-colour for that task)")
    add(
        "--robots",
        nargs="+",
        type=between(1, MAX_ROBOTS),
        metavar="N",
        help="fleet sizes (default 10; 3 and 6 for the colour task)",
    )
    add("--runs", type=between(1, 1000), default=3, help="runs of each fleet (default 3)")
    add("--seed", type=seed, default=0, help="the first run's arena; the next count up (default 0)")
    add_arena_arguments(parser)
    add("--steady", action="store_true", help="put boxes back, so that the work never runs out")
    add(
        "--seconds",
        type=between(0.2, 36_000.0),
        help=f"time limit (default 120; 180 for the colour task; {STEADY_S:g} with --steady)",
    )
    add(
        "--driver",
        nargs="+",
        default=["model"],
        help="who drives every robot: model (default), onboard, privileged, traffic or random",
    )
    add(
        "--conditions",
        nargs="+",
        default=["usual"],
        metavar="NAME",
        help="usual (default); varied, a lab drawn by each seed; or one change: "
        "dim, bright, green-floor, camera-up, camera-down, delay",
    )
    add(
        "--lab",
        nargs="+",
        default=[],
        metavar="NAME",
        help="run in these test labs, a second simulator that nothing is trained in: "
        "all (the eight for reporting), practice (three for tuning), or single names",
    )
    add("--no-video", action="store_true", help="do not film each fleet's first run")
    add("--workers", type=between(1, 1024), help="processes (default: one a core)")
    add("--out", type=Path, help="a new or empty folder (default runs/evaluate-N)")


def run(options: argparse.Namespace) -> Outcome:
    from dataclasses import replace

    from boxpush_core.arena import load_arena
    from boxpush_policy.model_file import read_model
    from boxpush_sim.labs.lab import lab_names
    from boxpush_sim.world.conditions import named

    refuse_taken(options.out)
    arena = load_arena(options.task)
    for name in options.conditions:
        named(name)
    options.lab = lab_names(options.lab) or [None]
    if options.model:
        read_model(options.model)

    from boxpush_core.description import load_description
    from boxpush_eval import results
    from boxpush_eval.simulated.evaluation import evaluate
    from boxpush_eval.simulated.scenario import Scenario
    from boxpush_sim.tasks import task_of

    options.robots = options.robots or arena.defaults.robots
    choices = map(dict.fromkeys, (options.driver, options.conditions, options.lab, options.robots))
    fleets = [
        Scenario(
            robots=robots,
            seed=options.seed,
            driver=driver,
            model=options.model or Path(BY_TASK[task_of(arena).name]),
            task=options.task,
            loaded=arena,
            steady=options.steady,
            seconds=options.seconds or (STEADY_S if options.steady else arena.defaults.seconds),
            conditions=conditions,
            lab=lab,
            description=load_description(options.description, options.finger_m),
        )
        for driver, conditions, lab, robots in itertools.product(*choices)
    ]
    for fleet in fleets:  # Whatever is refused, is refused before any work.
        driver, _ = fleet.make_driver()
        driver.command(fleet.simulation(), 0)
    with claimed_folder(options.out, "evaluate") as out:
        scenarios = []
        for fleet in fleets:
            video = out / f"{fleet.label.replace(', ', '-')}-{fleet.robots}.mp4"
            scenarios.append(replace(fleet, video=None if options.no_video else video))
            scenarios += [replace(fleet, seed=fleet.seed + n) for n in range(1, options.runs)]
        runs = evaluate(scenarios, out, options.workers)

        from boxpush_eval.results.charts import plot_progress
        from boxpush_eval.results.tables import interval_note, summary_table

        plot_progress(runs, out / "progress.png")
    return Outcome(
        f"{summary_table(runs)}\n\n{interval_note(runs)}Results are in {out}.",
        results.as_document(runs) | {"out": str(out)},
    )
