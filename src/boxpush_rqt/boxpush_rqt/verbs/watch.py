"""boxpush watch: a live robot's onboard stream, to drive by."""

import argparse

from boxpush_core.cli import Outcome
from boxpush_ros.names import check_namespace, check_topic
from boxpush_teleop.recording.recorder import CAMERA_TOPIC

REFRESH_PERIOD_S = 0.02


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--namespace", type=check_namespace, default="/", help="the robot to watch")
    parser.add_argument(
        "--camera-topic",
        type=check_topic,
        default=CAMERA_TOPIC,
        help="ends in /compressed for JPEG, else raw frames (default: %(default)s)",
    )


def run(options: argparse.Namespace) -> Outcome:
    from boxpush_ros.node.context import ros
    from boxpush_ros.node.link import Link
    from boxpush_rqt.application import application, run_window
    from boxpush_rqt.watch.robot_feed import RobotFeed
    from boxpush_rqt.watch.window import WatchWindow

    qt = application()
    with ros():
        link = Link("watch")
        feed = RobotFeed(link.node, options.namespace, options.camera_topic)
        window = WatchWindow(feed)
        window.setWindowTitle(f"boxpush watch: {feed.topic}")

        def tick() -> None:
            link.drain()
            window.refresh()

        run_window(window, tick, REFRESH_PERIOD_S)
    qt.quit()
    return Outcome(f"Showed {window.frames_shown} frames.", {"frames": window.frames_shown})
