"""`boxpush check`: is this robot ready? Exits 1 if not."""

import argparse
import os
from pathlib import Path

from boxpush_core.cli import Outcome
from boxpush_core.cli.arguments import between
from boxpush_ros.names import check_namespace, check_topic


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--namespace", default="", help="the robot's name")
    parser.add_argument(
        "--robot",
        default=os.environ.get("BOXPUSH_ROBOT", "none"),
        help="pimouse, turtlebot3 or a YAML file (default: a provisioned robot's own)",
    )
    parser.add_argument("--model", type=Path, help="a policy.tflite (default: the one that runs)")
    parser.add_argument("--camera-topic", help="if not the robot's usual one")
    parser.add_argument(
        "--wait",
        type=between(0.0, 60.0),
        default=3.0,
        metavar="SECONDS",
        help="how long to look for the camera and the gate (default: %(default)s)",
    )


def run(options: argparse.Namespace) -> Outcome:
    namespace = check_namespace(options.namespace)

    from boxpush_policy.model_file import read_model
    from boxpush_policy.onboard.robot import load_robot

    robot = load_robot(options.robot)
    camera_topic = check_topic(options.camera_topic or robot.camera_topic)
    if options.model:
        read_model(options.model)  # A wrong argument is refused before the wait.

    from boxpush_policy.health.board import Level
    from boxpush_policy.health.readiness import judge
    from boxpush_policy.nodes.probe import observe

    seen = observe(namespace, camera_topic, robot, options.wait)
    findings = judge(robot, seen, options.model)

    ready = all(finding.level is not Level.ERROR for finding in findings)
    checks = [
        {"name": name, "level": level.name.lower(), "text": text} for name, level, text in findings
    ]
    lines = ["{level:<6}{name:<13}{text}".format(**check) for check in checks]
    lines.append("\nReady." if ready else "\nNot ready.")
    return Outcome("\n".join(lines), {"ready": ready, "checks": checks}, 0 if ready else 1)
