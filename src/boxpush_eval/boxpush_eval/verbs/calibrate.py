"""`boxpush calibrate`: exposure for the fleet, and what to adjust on each robot."""

import argparse
import contextlib
import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

from boxpush_core.cli import Outcome
from boxpush_core.cli.arguments import between
from boxpush_core.errors import UserError
from boxpush_core.files.outputs import atomic, claimed_folder
from boxpush_eval.calibration import DRIVE_M, MAINS_HZ, SPEED_M_S
from boxpush_ros.names import check_namespace

if TYPE_CHECKING:
    from boxpush_eval.calibration.session import Session
    from boxpush_policy.onboard.robot import Robot

_DRIVE = f"back {DRIVE_M:g} m away from the tower, at {abs(SPEED_M_S):g} m/s"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("robots", nargs="+", metavar="ROBOT", help="namespaces, measured in this order")
    light = parser.add_mutually_exclusive_group(required=True).add_argument
    light(
        "--mains-hz",
        type=int,
        choices=MAINS_HZ,
        help="of the lamps, for an exposure free of flicker",
    )
    light("--keep-exposure", action="store_true", help="leave exposure and colour as they are")
    add("--robot", default="pimouse", help="the robot file that they run (default pimouse)")
    add("--arena", default="collection", help="collection (default), colour or a YAML file")
    add("--description", default="pimouse", help="a YAML file of how the camera should sit")
    add("--yes", action="store_true", help=f"ask nothing: each robot is in place and may {_DRIVE}")
    add("--no-drive", action="store_true", help="measure only the cameras")
    add(
        "--timeout",
        type=between(1.0, 600.0),
        default=10.0,
        metavar="SECONDS",
        help="for each answer (default 10)",
    )
    add("--out", type=Path, help="a new folder (default runs/calibrate-N)")


def run(options: argparse.Namespace) -> Outcome:
    names = list(dict.fromkeys(map(check_namespace, options.robots)))
    if not options.yes and not sys.stdin.isatty():
        raise UserError("there is no terminal to ask on: put the robots in place and give --yes.")

    from boxpush_core.arena import load_arena
    from boxpush_core.description import load_description
    from boxpush_eval.calibration.session import Session
    from boxpush_eval.calibration.spot import describe_spot
    from boxpush_policy.onboard.robot import load_robot

    robot = load_robot(options.robot)
    if options.mains_hz and not (robot.camera and robot.camera.is_libcamera):
        raise UserError(
            f"'{options.robot}' starts no camera_ros, whose exposure is the only one that can be "
            "set from here: use --keep-exposure."
        )
    arena, description = load_arena(options.arena), load_description(options.description)
    print(describe_spot(arena))
    with claimed_folder(options.out, "calibrate") as folder:
        return _measure(
            names, robot, Session(arena, description, options.mains_hz), options, folder
        )


def _agreement(name: str, options: argparse.Namespace) -> str:
    """'drive', 'look' or 'skip'."""
    if options.yes:
        return "look" if options.no_drive else "drive"
    answers = {"y": "look", "s": "skip"}
    question = "[y]es, or [s]kip it"
    if not options.no_drive:
        answers |= {"y": "drive", "c": "look"}
        question = f"It will {_DRIVE}, so keep that free. [y]es, [c]amera only, or [s]kip it"
    while True:
        try:
            typed = input(f"Is {name} on the spot? {question}: ").strip().lower()
        except EOFError:
            return "skip"
        if answer := answers.get({"yes": "y", "n": "s", "no": "s", "skip": "s"}.get(typed, typed)):
            return answer


def _measure(
    names: list[str], robot: "Robot", session: "Session", options: argparse.Namespace, folder: Path
) -> Outcome:
    import cv2

    from boxpush_eval.calibration.advice import Result
    from boxpush_eval.calibration.exposure import rewritten
    from boxpush_eval.calibration.link import Stops, connected
    from boxpush_policy.onboard.robot import robot_path
    from boxpush_ros.node.context import ros

    robots: dict[str, Any] = {}
    document = {"out": str(folder), "robot_file": None, "controls": None, "robots": robots}
    lines, robot_file = [], folder / "robot.yaml"
    with ros(), contextlib.closing(Stops(names)) as stops:
        for name in names:
            result = Result(problem="skipped.")
            if (agreed := _agreement(name, options)) != "skip":
                if not options.yes:
                    stops.forget(name)
                with connected(name, robot, stops, options.timeout) as live:
                    result = session.measure(live, drive=agreed == "drive")
                if session.drawing is not None:
                    picture = folder / f"{name.strip('/').replace('/', '-') or 'robot'}.png"
                    picture.write_bytes(cv2.imencode(".png", session.drawing[..., ::-1])[1].data)
            if session.controls and not robot_file.exists():
                with atomic(robot_file) as path:
                    path.write_text(rewritten(robot_path(options.robot), session.controls), "utf-8")
                document |= {"robot_file": str(robot_file), "controls": session.controls.parameters}
            robots[name] = result.document(session.description)
            with atomic(folder / "calibration.json") as path:
                path.write_text(json.dumps(document, indent=2))
            said = [name, *(f"  {line}" for line in result.lines(session.description))]
            if not options.yes and name != names[-1]:
                print("\n".join(said))  # Now, while the robot is at hand.
            lines += said
    lines += ["", *_closing(session, robot_file), f"Results and pictures are in {folder}."]
    good = not any(it["problem"] or it["adjustments"] for it in robots.values())
    return Outcome("\n".join(lines), document, 0 if good else 1)


def _closing(session: "Session", robot_file: Path) -> list[str]:
    if not session.controls or not session.mains_hz:
        return []
    exposure_us, gain, (red, blue) = session.controls
    lines = [
        f"Exposure {exposure_us} microseconds, gain {gain:g}, red {red:g}, blue {blue:g}.",
        f"Give the fleet {robot_file} as its robot_file, and provision it again.",
    ]
    if session.controls.may_flicker(session.mains_hz):
        lines.append("The light is too bright for a flicker-free exposure: dim it if bands show.")
    return lines
