"""What share of its frames does each of 40 namespaced policy nodes answer, at 5 Hz?

    ./run exec python benchmarks/policy_fleet.py --model policy.tflite

Cameras run on the wall clock, all at the same instant, and wait for nobody. A frame is answered if
a command of the policy's comes before the next frame is due. Exits 1 if a node is below 95%.
"""

import argparse
import bisect
import os
import sys
import time
from pathlib import Path

import numpy as np
import psutil
from geometry_msgs.msg import TwistStamped
from rclpy.node import Node
from sensor_msgs.msg import Image

from boxpush_core.command import CONTROL_RATE_HZ, POLICY_FRAME_ID

sys.path.insert(0, str(Path(__file__).parents[1] / "tests/support"))
from ros_harness import Ros, image_message, node_command, pan, wait_for

PERIOD_S = 1 / CONTROL_RATE_HZ


class SimulatedRobots(Node):
    """Every robot's camera and base."""

    def __init__(self, ros: Ros, names: list[str]) -> None:
        super().__init__("fleet", context=ros.context)
        self.sent_s: dict[str, list[float]] = {name: [] for name in names}
        self.answered_s: dict[str, list[float]] = {name: [] for name in names}
        self._frame = image_message((200, 120, 40))
        self._cameras = {n: self.create_publisher(Image, f"{n}/camera/image_raw", 1) for n in names}
        for name in names:
            self._listen(name)
        self.create_timer(PERIOD_S, self._send)

    def _listen(self, name: str) -> None:
        def heard(message: TwistStamped) -> None:
            if message.header.frame_id == POLICY_FRAME_ID:
                self.answered_s[name].append(time.monotonic())

        self.create_subscription(TwistStamped, f"{name}/cmd_vel", heard, 10)

    def _send(self) -> None:
        self._frame.header.stamp = self.get_clock().now().to_msg()
        pan(self._frame)
        for name, camera in self._cameras.items():
            self.sent_s[name].append(time.monotonic())
            camera.publish(self._frame)

    def delays_s(self, name: str, from_s: float, to_s: float) -> list[float]:
        answers_s = [*self.answered_s[name], np.inf]
        frames_s = [sent_s for sent_s in self.sent_s[name] if from_s <= sent_s < to_s]
        return [answers_s[bisect.bisect(answers_s, sent_s)] - sent_s for sent_s in frames_s]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", required=True)
    parser.add_argument("--robots", type=int, default=40)
    parser.add_argument("--processes", type=int, default=4)
    parser.add_argument("--seconds", type=float, default=30.0)
    parser.add_argument("--domain", default="101", help="a ROS domain that nothing else uses")
    options = parser.parse_args()
    os.environ.update(ROS_AUTOMATIC_DISCOVERY_RANGE="LOCALHOST", ROS_DOMAIN_ID=options.domain)
    names = [f"robot{number}" for number in range(options.robots)]
    with Ros() as ros:
        fleet = ros.spin(SimulatedRobots(ros, names))
        processes = []
        for first in range(options.processes):
            some = ",".join(names[first :: options.processes])
            command = node_command("policies_node", model=options.model, namespaces=f"[{some}]")
            processes.append(psutil.Process(ros.start(command).pid))
        wait_for(lambda: all(fleet.answered_s.values()), "for every node to answer", 180)
        time.sleep(2)
        began_s = time.monotonic()
        for process in processes:
            process.cpu_percent()
        time.sleep(options.seconds + PERIOD_S)
        cpu = sum(process.cpu_percent() for process in processes)
        memory_mb = max(process.memory_info().rss for process in processes) / 1e6
    delays_s = [np.array(fleet.delays_s(n, began_s, began_s + options.seconds)) for n in names]
    shares = [np.mean(delays < PERIOD_S) for delays in delays_s]
    print(
        f"{options.robots} nodes in {options.processes} processes, {len(delays_s[0])} frames each: "
        f"the worst answered {min(shares):.1%}, the mean {np.mean(shares):.1%}. "
        f"Median delay {1000 * np.median(np.concatenate(delays_s)):.0f} ms, "
        f"{cpu:.0f}% of a core, at most {memory_mb:.0f} MB a process."
    )
    return int(min(shares) < 0.95)


if __name__ == "__main__":
    sys.exit(main())
