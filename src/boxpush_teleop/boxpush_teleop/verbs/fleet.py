"""boxpush fleet: lists robots, or gives them an order and names any that did not confirm."""

import argparse
import os
import sys
from typing import Any

from boxpush_core.arguments import between
from boxpush_core.cli import Outcome
from boxpush_core.errors import UserError
from boxpush_core.names import check_namespace
from boxpush_core.tables import table
from boxpush_teleop.names import natural_order

ACTIONS = {
    "list": "show each robot's state, and who drives it",
    "start": "let the policies drive",
    "stop": "stop the policies; an operator can still drive",
    "emergency-stop": "stop everything, until released",
    "release": "end an emergency stop",
}
DRIVERS = ("nobody", "policy", "operator")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True, metavar="ACTION")
    for action, summary in ACTIONS.items():
        add = actions.add_parser(action, help=summary, description=summary).add_argument
        add(
            "robots",
            nargs="*",
            type=check_namespace,
            metavar="ROBOT",
            help="namespaces; with none, list, stop and emergency-stop mean every robot found",
        )
        add("--all", action="store_true", help="every robot found")
        add(
            "--timeout",
            type=between(0.1, 600.0),
            default=5.0,
            metavar="SECONDS",
            help="how long to wait for a first robot, and for answers (default: %(default)s)",
        )
        add("--json", action="store_true", default=argparse.SUPPRESS, help="print JSON")


def run(options: argparse.Namespace) -> Outcome:
    action = options.action
    if options.all and options.robots:
        raise UserError("give either robots or --all, not both.")
    if action in ("start", "release") and not (options.all or options.robots):
        raise UserError(f"say which robots to {action}: give their namespaces, or --all.")
    from boxpush_teleop.nodes.fleet_calls import connect

    def tell(robot: str, answer: Any) -> None:
        # The table waits for the last robot, and whoever stops a fleet must know sooner.
        if action in ("stop", "emergency-stop"):
            print(f"{robot}: {answer.message}", file=sys.stderr)

    with connect(options.timeout) as fleet:
        if action == "list":
            rows = {name: _state(state) for name, state in fleet.states(options.robots).items()}
        else:
            answers = fleet.order(action.replace("-", "_"), options.robots, tell)
            rows = {name: answer._asdict() for name, answer in answers.items()}
    robots = [{"robot": name, **rows[name]} for name in sorted(rows, key=natural_order)]
    missing = [robot["robot"] for robot in robots if not robot["confirmed"]]
    document = {"action": action, "robots": robots, "unconfirmed": missing}
    return Outcome(_text(action, robots, missing), document, int(bool(missing) or not robots))


def _state(state: Any) -> dict[str, Any]:
    if state is None:
        return {"confirmed": False, "state": "silent", "driver": "", "message": "no answer"}
    mode = "started" if state.started else "stopped"
    return {
        "confirmed": True,
        "state": "emergency-stopped" if state.emergency_stopped else mode,
        "driver": DRIVERS[state.driver],
        "message": state.reason,
    }


def _text(action: str, robots: list[dict[str, Any]], missing: list[str]) -> str:
    if not robots:
        return (
            f"No robot found in ROS domain {os.environ.get('ROS_DOMAIN_ID') or 0}: check the "
            "network and ROS_DOMAIN_ID, and that onboard.launch.py is running."
        )
    if action == "list":
        header, cells = ["robot", "state", "driver"], [[r["state"], r["driver"]] for r in robots]
    else:
        header, cells = (
            ["robot", "confirmed"],
            [["yes" if r["confirmed"] else "NO"] for r in robots],
        )
    lines = table(header, ([r["robot"], *row] for r, row in zip(robots, cells, strict=True)))
    width = max(map(len, lines.splitlines()))
    messages = ["", *(robot["message"] for robot in robots)]
    text = [
        f"{line:<{width}}  {message}".rstrip()
        for line, message in zip(lines.splitlines(), messages, strict=True)
    ]
    verb = "answered" if action == "list" else f"confirmed {action}"
    total = f"{len(robots) - len(missing)} of {len(robots)} {verb}."
    return "\n".join([*text, total + (f" Did not: {' '.join(missing)}" if missing else "")])
