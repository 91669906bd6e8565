"""boxpush monitor: the rqt plugins' pages, where rqt is not installed."""

import argparse

from boxpush_core.cli import Outcome
from boxpush_ros.names import check_namespace, check_topic
from boxpush_teleop.recording.recorder import CAMERA_TOPIC


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--namespace", type=check_namespace, help="the robot that Policy and Recording show first")
    add(
        "--camera-topic",
        type=check_topic,
        default=CAMERA_TOPIC,
        help="for Recording, and for thumbnails of robots with no policy (default: %(default)s)",
    )


def run(options: argparse.Namespace) -> Outcome:
    from boxpush_ros.node.context import ros
    from boxpush_rqt.application import application, run_window
    from boxpush_rqt.monitor.page import TICK_S
    from boxpush_rqt.monitor.window import MonitorWindow

    qt = application()
    with ros():
        window = MonitorWindow(options.camera_topic)
        if options.namespace:
            window.policy.choose(options.namespace)
            window.recording.choose(options.namespace)
        try:
            run_window(window, window.tick, TICK_S)
        finally:
            window.shutdown()  # It stops the robots that it started.
    qt.quit()
    robots, unconfirmed = window.fleet.table.robots, window.fleet.orders.unconfirmed_stops()
    warning = f" These did not confirm their stop: {' '.join(unconfirmed)}" if unconfirmed else ""
    document = {"robots": robots, "unconfirmed": unconfirmed}
    return Outcome(f"Robots seen: {len(robots)}.{warning}", document, int(bool(unconfirmed)))
