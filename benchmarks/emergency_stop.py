"""Times `boxpush fleet emergency-stop`, from its start until the first and last motors are off.

./run exec python benchmarks/emergency_stop.py [--robots 3] [--runs 5]

The gates are real processes on loopback, and the bases are stand-ins. Wi-Fi adds its own delay.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests/support"))
from ros_harness import Robot, Ros, node_command, wait_for


def seconds_to_stop(ros: Ros, robots: list[Robot], names: list[str]) -> tuple[float, float]:
    for robot in robots:
        robot.ask("gate/release")
    wait_for(lambda: all(robot.powered for robot in robots))
    started_s = time.monotonic()
    command = ros.start(["boxpush", "fleet", "emergency-stop", *names], stdout=subprocess.DEVNULL)
    wait_for(lambda: not all(robot.powered for robot in robots))
    first_s = time.monotonic() - started_s
    wait_for(lambda: not any(robot.powered for robot in robots))
    last_s = time.monotonic() - started_s
    command.wait()
    return first_s, last_s


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--robots", type=int, default=3)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--domain", default="101", help="a ROS domain that nothing else uses")
    options = parser.parse_args()
    names = [f"/robot{number}" for number in range(options.robots)]
    with tempfile.TemporaryDirectory() as home:
        # Never the network, where a lab's real robots may be.
        os.environ.pop("ROS_STATIC_PEERS", None)
        os.environ.update(
            ROS_HOME=home, ROS_DOMAIN_ID=options.domain, ROS_AUTOMATIC_DISCOVERY_RANGE="LOCALHOST"
        )
        with Ros() as ros:
            robots = [Robot(ros, name, camera_hz=0.1) for name in names]
            for name in names:
                ros.start(node_command("gate_node", name), stderr=subprocess.DEVNULL)
            for how, given in (("named", names), ("found", [])):
                runs = [seconds_to_stop(ros, robots, given) for _ in range(options.runs)]
                for which, times_s in zip(("first", "last"), zip(*runs, strict=True), strict=True):
                    median_s, worst_s = statistics.median(times_s), max(times_s)
                    print(f"robots {how}, {which}: {median_s:.2f} s (worst {worst_s:.2f} s)")


if __name__ == "__main__":
    main()
