"""Drives the three onboard processes for ten minutes, and shows whether memory or latency grow.

./run exec python benchmarks/policy_soak.py --model policy.tflite
"""

import argparse
import os
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil

from boxpush_core.cli.tables import table

sys.path.insert(0, str(Path(__file__).parents[1] / "tests/support"))
from ros_harness import Onboard, Robot, Ros, image_message

ROW_MINUTES = 2


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", required=True)
    parser.add_argument("--minutes", type=float, default=10.0)
    parser.add_argument("--domain", default="101", help="a ROS domain that nothing else uses")
    options = parser.parse_args()
    parts = max(1, round(options.minutes / ROW_MINUTES))
    rows = []
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(ROS_AUTOMATIC_DISCOVERY_RANGE="LOCALHOST", ROS_DOMAIN_ID=options.domain)
        os.environ["ROS_HOME"] = home
        with Ros() as ros:
            robot = Robot(ros, camera_hz=30, frame=image_message((200, 120, 40), 640, 480))
            nodes = vars(Onboard(ros, options.model, autostart=True))
            processes = [psutil.Process(node.pid) for node in nodes.values()]
            robot.wait_until_moving()
            for part in range(1, parts + 1):
                robot.statuses, robot.commands, robot.states = [], [], []
                processes[0].cpu_percent()
                time.sleep(60 * options.minutes / parts)
                latencies_ms = [1000 * s.latency_s for s in robot.statuses if s.driving]
                rows.append(
                    [
                        f"{part * options.minutes / parts:g}",
                        *(f"{process.memory_info().rss / 1e6:.1f}" for process in processes),
                        len(latencies_ms),
                        *(f"{value:.2f}" for value in np.percentile(latencies_ms, [50, 99])),
                        f"{processes[0].cpu_percent():.1f}",
                    ]
                )
    memory = [f"{name} MB" for name in nodes]
    print(table(["minute", *memory, "steps", "median ms", "99% ms", "policy CPU %"], rows))


if __name__ == "__main__":
    main()
