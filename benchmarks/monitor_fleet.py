"""How responsive a page stays with a large fleet, in rqt (--rqt) or in `boxpush monitor`.

One other process stands in for all robots: their topics, rates and sizes, with no physics or
network to run. A timer in the window's thread measures how long each gap between its turns lasts.
"""

import argparse
import multiprocessing
import os
import random
import tempfile
import time
from functools import partial

import numpy as np
from boxpush_msgs.msg import GateState, PolicyStatus
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from PyQt5.QtCore import Qt, QTimer
from PyQt5.QtTest import QTest
from PyQt5.QtWidgets import QApplication
from sensor_msgs.msg import CompressedImage, Image
from std_srvs.srv import Trigger

from boxpush_core.images import to_jpeg
from boxpush_eval.simulated.ros_fleet import isolate
from boxpush_ros.fleet.client import EMERGENCY_STOP, STOPS
from boxpush_ros.node.context import ros
from boxpush_ros.node.link import Link
from boxpush_rqt.application import application, run_window
from boxpush_rqt.monitor.fleet_page import FleetPage
from boxpush_rqt.monitor.page import TICK_S, Page
from boxpush_rqt.monitor.window import MonitorWindow
from boxpush_teleop.recording.recorder import CAMERA_TOPIC

PARTS = ("gate", "base", "policy", "power", "temperature", "camera")
SETTLE_S = 3.0


def stand_in(count):
    def confirm(_, response):
        response.success = True
        return response

    rng = np.random.default_rng(0)
    picture = Image(width=96, height=72, encoding="rgb8", step=288, data=rng.bytes(96 * 72 * 3))
    jpeg = to_jpeg(rng.integers(100, 130, (240, 320, 3), np.uint8))
    camera = CompressedImage(format=jpeg.format, data=jpeg.data)
    with ros():
        link = Link("robots")

        def every(period_s, kind, topic, make):
            publisher = link.node.create_publisher(kind, topic, 1)
            jobs.setdefault(period_s, []).append((publisher, make))

        def publish(period_s):
            for publisher, make in jobs[period_s]:
                if publisher.get_subscription_count():
                    publisher.publish(make())

        def state():
            return GateState(driver=1, started=True, linear=random.random() / 4)

        def status():
            weights, latency_s = rng.dirichlet([1] * 4).tolist(), random.random() / 100
            return PolicyStatus(
                driving=True, model_sha256="0" * 64, latency_s=latency_s, expert_weights=weights
            )

        def health(robot):
            parts = [DiagnosticStatus(name=f"{robot}: {it}", hardware_id=robot) for it in PARTS]
            return DiagnosticArray(status=parts)

        jobs = {}
        for robot in (f"/mouse{number}" for number in range(count)):
            every(0.2, GateState, f"{robot}/gate/state", state)
            every(0.2, PolicyStatus, f"{robot}/policy/status", status)
            every(0.2, Image, f"{robot}/policy/_input", lambda: picture)
            every(1 / 15, CompressedImage, f"{robot}/{CAMERA_TOPIC}", lambda: camera)
            every(1.0, DiagnosticArray, f"{robot}/health", partial(health, robot))
            for service in STOPS:
                link.node.create_service(Trigger, f"{robot}/gate/{service}", confirm)
        for period_s in jobs:
            link.node.create_timer(period_s, partial(publish, period_s))
        while True:
            time.sleep(0.03)
            link.drain()


def measure(options):
    """A generator that the window's thread resumes every 10 ms."""
    page = None
    while not page or len(page.table.robots if is_fleet(page) else page.robots) < options.robots:
        yield
        pages = (it for it in QApplication.allWidgets() if isinstance(it, Page) and it.isVisible())
        page = next(pages, None)
    settled_s = time.monotonic() + SETTLE_S
    while time.monotonic() < settled_s:
        yield
    turns, process_s = [(time.monotonic(), time.thread_time())], time.process_time()
    while turns[-1][0] - turns[0][0] < options.seconds:
        yield
        turns.append((time.monotonic(), time.thread_time()))
    gap_s, work_s = np.diff(turns, axis=0).max(axis=0)
    share = (time.process_time() - process_s) / options.seconds
    print(f"{options.page}, {options.robots} robots: {share:.0%} of a core")
    print(f"longest gap: {1000 * gap_s:.0f} ms, of processor time {1000 * work_s:.0f} ms")
    if is_fleet(page):
        pressed_s, pressed_work_s = time.monotonic(), time.thread_time()
        QTest.mousePress(page.for_all[EMERGENCY_STOP], Qt.LeftButton)
        work_s = time.thread_time() - pressed_work_s
        print(f"emergency stop sent in {1000 * work_s:.1f} ms of processor time")
        while page.orders.unconfirmed_stops():
            yield
        print(f"all confirmed after {1000 * (time.monotonic() - pressed_s):.0f} ms")
    page.window().close()
    while True:
        yield


def is_fleet(page):
    return isinstance(page, FleetPage)


def attach_probe(qt, options):
    timer = QTimer(qt)
    timer.timeout.connect(partial(next, measure(options)))
    timer.start(10)
    return qt


def show_in_rqt(options):
    from rqt_gui.main import Main

    class Probed(Main):
        def create_application(self, argv):
            return attach_probe(super().create_application(argv), options)

    with tempfile.TemporaryDirectory() as settings:
        os.environ["XDG_CONFIG_HOME"] = settings
        Probed().main(["rqt", "--standalone", f"boxpush_rqt/{options.page}"])


def show_in_monitor(options):
    qt = attach_probe(application(), options)
    with ros():
        window = MonitorWindow(CAMERA_TOPIC)
        window.setCurrentWidget(getattr(window, options.page.lower()))
        run_window(window, window.tick, TICK_S)
        window.shutdown()
    qt.quit()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--page", choices=("Fleet", "Policy", "Recording"), default="Fleet")
    parser.add_argument("--robots", type=int, default=40)
    parser.add_argument("--seconds", type=float, default=10.0)
    parser.add_argument("--rqt", action="store_true")
    options = parser.parse_args()
    # It presses the emergency stop, which no real robot may hear.
    isolate()
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    spawn = multiprocessing.get_context("spawn")
    spawn.Process(target=stand_in, args=[options.robots], daemon=True).start()
    (show_in_rqt if options.rqt else show_in_monitor)(options)


if __name__ == "__main__":
    main()
