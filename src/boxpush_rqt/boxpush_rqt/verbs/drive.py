"""boxpush drive: a person drives one simulated robot, into the same bags as a real one gives."""

import argparse
import secrets
import shutil
from pathlib import Path

from boxpush_core.cli import Outcome
from boxpush_core.cli.arguments import between, seed
from boxpush_core.cli.tables import for_shell
from boxpush_core.command import Limits
from boxpush_core.errors import UserError
from boxpush_core.labels.marks import KINDS, VIEWS
from boxpush_sim import MAX_ROBOTS
from boxpush_sim.arguments import add_arena_arguments, add_conditions_argument
from boxpush_teleop.operating.episodes import Episodes
from boxpush_teleop.recording.mix import USUAL_MIX, kind, mix
from boxpush_teleop.recording.recorder import next_bag


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--kind",
        type=kind,
        help=f"{', '.join(KINDS)} or your own (default: single; dynamic with --model)",
    )
    add(
        "--view",
        choices=VIEWS,
        default="direct",
        help="the whole arena (default), or the robot's camera alone",
    )
    add(
        "--robots",
        type=between(2, MAX_ROBOTS),
        help="yours and the others, for every kind but single (default: 10; 5 for colour)",
    )
    add(
        "--model", type=Path, help="the policy that drives the others in dynamic and your own kinds"
    )
    add_arena_arguments(parser)
    add_conditions_argument(parser)
    add("--pad", default="standard", help="a shipped layout (standard, one_stick) or a YAML file")
    add("--mix", type=mix, default=USUAL_MIX, help="the samples wanted (default: %(default)s)")
    add("--seed", type=seed, help="of the scenes (default: new ones each time)")
    add(
        "--out",
        type=Path,
        default=Path("runs/drive"),
        help="a folder of bags, to which each run adds one (default: %(default)s)",
    )


def run(options: argparse.Namespace) -> Outcome:
    kinds = [each for each in KINDS if options.model or each != "dynamic"]
    first = options.kind or ("dynamic" if options.model else "single")
    if first == "dynamic" and not options.model:
        raise UserError("in the dynamic kind the other robots run a policy: give --model.")
    from boxpush_core.arena import load_arena
    from boxpush_core.description import load_description
    from boxpush_policy.model_file import read_model
    from boxpush_sim.world.conditions import named
    from boxpush_teleop.devices.pad import load_layout

    layout, arena = load_layout(options.pad), load_arena(options.task)
    robot, conditions = (
        load_description(options.description, options.finger_m),
        named(options.conditions),
    )
    if options.model:
        read_model(options.model)

    from boxpush_core.bag_writer import BagWriter
    from boxpush_policy.policy import Policy
    from boxpush_rqt.application import application, run_window
    from boxpush_rqt.drive.controls import Controls
    from boxpush_rqt.drive.gamepad import Gamepad
    from boxpush_rqt.drive.simulated_drive import TICK_S, Scenes, SimulatedDrive
    from boxpush_rqt.drive.window import DriveWindow
    from boxpush_sim.drivers import PolicyDriver
    from boxpush_teleop.recording.tally import Tally, count_earlier

    controls = Controls(layout, Limits())
    policy = PolicyDriver(Policy.load(options.model, upside_down=False)) if options.model else None
    scene_seed = secrets.randbits(31) if options.seed is None else options.seed
    robots = options.robots or arena.defaults.demonstration_robots
    scenes = Scenes(arena, robots, scene_seed, policy, conditions, robot)
    scenes.make("static", 0)  # too many robots for the arena are refused now, not in mid drive
    qt = application()
    path = next_bag(options.out, "drive")
    tally = Tally(options.mix)
    tally.earlier = count_earlier(path)
    with BagWriter(path) as bag:
        drive = SimulatedDrive(
            scenes, controls, Episodes(first, options.view, kinds=kinds), tally, bag
        )
        window = DriveWindow(drive, controls, Gamepad())
        run_window(window, window.tick, TICK_S)
        drive.finish()
    qt.quit()
    if not drive.was_driven:
        shutil.rmtree(path)
        return Outcome("Nothing was driven, so no bag was kept.", {"bag": None, "samples": 0})
    counts = tally.samples_by_kind()
    samples = sum(counts.values())
    return Outcome(
        f"Recorded {samples} samples in {path}. "
        f"Next: boxpush inspect --bags {for_shell(options.out)}",
        {"bag": str(path), "samples": samples, "kinds": counts, "seed": scene_seed},
    )
