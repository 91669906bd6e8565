"""boxpush fleet: lists robots, or gives them an order and names any that did not confirm."""

import argparse
import contextlib
import os
import sys
from collections.abc import Mapping, Sequence
from typing import Any

from boxpush_core.cli import Outcome
from boxpush_core.cli.arguments import between
from boxpush_core.cli.tables import printable, table
from boxpush_core.errors import UserError
from boxpush_ros.names import check_namespace, natural_order
from boxpush_teleop.fleet.stop_arguments import TIMEOUT_S, Stop, read_stop, timeout

ACTIONS = {
    "list": "show each robot's state, and who drives it",
    "start": "let the policies drive for as long as this command runs",
    "stop": "stop the policies and stock teleops; whoever holds a dead-man can still drive",
    "emergency-stop": "stop everything, until released",
    "release": "end an emergency stop",
}
DRIVERS = ("nobody", "policy", "operator")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(stop=None, seconds=None)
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
        if action == "start":
            add(
                "--for",
                dest="seconds",
                type=between(1.0, 86_400.0),
                help="return at once: they drive this long, even with no network",
            )
        add(
            "--timeout",
            type=timeout,
            default=TIMEOUT_S,
            metavar="SECONDS",
            help="how long to wait for a first robot, and for answers (default: %(default)s)",
        )
        add("--json", action="store_true", default=argparse.SUPPRESS, help="print JSON")


def read_arguments(parser: argparse.ArgumentParser, arguments: Sequence[str]) -> argparse.Namespace:
    if stop := read_stop(arguments):
        return argparse.Namespace(stop=stop, json=stop.json)
    return parser.parse_args(arguments)


def run(options: argparse.Namespace) -> Outcome:
    if options.stop:
        return _stop(options.stop)
    action, robots = options.action, options.robots
    if options.all and robots:
        raise UserError("give either robots or --all, not both.")
    if "/all" in robots:
        raise UserError(f"for every robot, write 'boxpush fleet {action} --all'.")
    if action != "list" and not (options.all or robots):
        raise UserError(f"say which robots to {action}: give their namespaces, or --all.")
    if action == "start" and options.seconds is None:
        return _supervise(robots, options.timeout)
    from boxpush_ros.fleet.calls import connect

    with connect(options.timeout) as fleet:
        if action == "list":
            return _outcome(action, {name: _state(it) for name, it in fleet.states(robots).items()})
        if action == "start":
            answers = fleet.order("start_for", robots, seconds=options.seconds)
        else:
            answers = fleet.order(action, robots)
    return _outcome(action, _rows(answers))


def _stop(stop: Stop) -> Outcome:
    from boxpush_ros.fleet.calls import connect

    def tell(robot: str, answer: Any) -> None:
        # The table waits for the last robot, and whoever stops a fleet must know sooner.
        with contextlib.suppress(OSError):
            print(printable(f"{robot}: {answer.message}"), file=sys.stderr)

    action = "emergency-stop" if stop.is_emergency else "stop"
    with connect(stop.timeout_s) as fleet:
        service = action.replace("-", "_")
        answers = fleet.stop(service, stop.robots, stop.everyone, stop.misspelt, tell)
    text, document, exit_code = _outcome(action, _rows(answers))
    lines = [text, *(f"Also: {printable(complaint)}" for complaint in stop.complaints)]
    document["complaints"] = stop.complaints
    return Outcome("\n".join(lines), document, exit_code or int(bool(stop.complaints)))


def _supervise(robots: list[str], timeout_s: float) -> Outcome:
    from boxpush_teleop.fleet.supervision import supervise

    record = supervise(robots, timeout_s)
    ends = record.ended_before | {robot: stop.message for robot, stop in record.stops.items()}
    rows = _rows(record.starts)
    for robot, row in rows.items():
        if row["confirmed"]:
            row["message"] = ends[robot]
    text, document, exit_code = _outcome("start", rows)
    unsure = [robot for robot, stop in record.stops.items() if not stop.confirmed]
    lines = [text, f"Ended: {record.ending}."] if rows else [text]
    if unsure:
        names = " ".join(unsure)
        lines.append(f"DID NOT CONFIRM THE STOP: {names}. A lease ends by itself in 5 s: look.")
    document |= {"ending": record.ending, "stop_unconfirmed": unsure}
    return Outcome("\n".join(lines), document, exit_code or int(bool(unsure)))


def _rows(answers: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
    return {name: answer._asdict() for name, answer in answers.items()}


def _outcome(action: str, rows: Mapping[str, dict[str, Any]]) -> Outcome:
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
    messages = ["", *(printable(robot["message"]) for robot in robots)]
    text = [
        f"{line:<{width}}  {message}".rstrip()
        for line, message in zip(lines.splitlines(), messages, strict=True)
    ]
    verb = "answered" if action == "list" else f"confirmed {action}"
    total = f"{len(robots) - len(missing)} of {len(robots)} {verb}."
    return "\n".join([*text, total + (f" Did not: {' '.join(missing)}" if missing else "")])
