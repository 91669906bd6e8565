"""From a published image to a received `cmd_vel`, over DDS on this machine, and the node's CPU."""

import os
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np
import rclpy
from geometry_msgs.msg import TwistStamped
from rclpy.executors import SingleThreadedExecutor
from rclpy.serialization import serialize_message
from sensor_msgs.msg import Image

from ros_harness import Ros, node_command
from rows import ROOT, VGA, Cost, Row, named, scenes
from rows.bags import CAMERA_HZ
from rows.models import models
from rows.timing import peak_mb

SECONDS = 41  # Over 200 commands, so that the 99th percentile is not the worst.
TENTH_VGA, TENTH_SECONDS = (192, 160), 5
_PATIENCE_S = 30


class _Bench:
    """One node's camera and base."""

    def __init__(self, node: Any, namespace: str, pid: int) -> None:
        self.pid, self.delays_s, self._sent_ns = pid, [], 0
        self._camera = node.create_publisher(Image, f"{namespace}/camera/image_raw", 1)
        node.create_subscription(TwistStamped, f"{namespace}/cmd_vel", self._heard, 10)

    def send(self, frame: bytes) -> None:
        self._sent_ns = time.time_ns()
        self._camera.publish(frame)

    def _heard(self, _: Any, info: dict[str, Any]) -> None:
        self.delays_s.append((info["received_timestamp"] - self._sent_ns) / 1e9)

    def cpu_s(self) -> float:
        """Of all its threads, to the nanosecond: the usual figure is sampled, and misses bursts."""
        threads = Path(f"/proc/{self.pid}/task").iterdir()
        return sum(int((each / "schedstat").read_text().split()[0]) for each in threads) / 1e9


def _messages(folder: Path, size: tuple[int, int]) -> list[bytes]:
    messages = []
    # A prime number, so that the frames between steps hide none and the camera is not frozen.
    for pixels in scenes.load(scenes.pictures(folder, size))[:13]:
        message = Image(width=size[0], height=size[1], encoding="rgb8", step=3 * size[0])
        message.data.frombytes(pixels.tobytes())
        messages.append(serialize_message(message))
    return messages


def _film(executor: Any, benches: list[_Bench], frames: list[bytes], seconds: int) -> list[float]:
    """Each node's share of a core. The cameras take turns, so the nodes never work at once."""
    for bench in benches:
        bench.delays_s.clear()
    before_s, due_s = [bench.cpu_s() for bench in benches], time.monotonic()
    for number in range(CAMERA_HZ * seconds):
        for bench in benches:
            bench.send(frames[number % len(frames)])
            due_s += 1 / CAMERA_HZ / len(benches)
            time.sleep(max(due_s - time.monotonic(), 0))
            executor.spin_once(0)
    return [
        (bench.cpu_s() - was_s) / seconds for bench, was_s in zip(benches, before_s, strict=True)
    ]


def measure(folder: Path) -> list[Row]:
    os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
    os.environ.setdefault("ROS_DOMAIN_ID", "101")
    os.environ["ROS_HOME"] = str(folder / "ros")
    plain = [sys.executable, "-m", "rows.plain_node", models(folder)]
    commands = {
        "/ours": node_command("policy_node", "/ours", model=models(folder) / "mobilenet.tflite"),
        "/plain": [*plain, "--ros-args", "-r", "__ns:=/plain"],
    }
    small, frames = _messages(folder, TENTH_VGA), _messages(folder, VGA)
    with Ros() as ros:
        node = rclpy.create_node("bench", context=ros.context)
        ros.callback(node.destroy_node)
        executor = SingleThreadedExecutor(context=ros.context)
        executor.add_node(node)
        options = {"cwd": ROOT / "benchmarks", "stderr": subprocess.DEVNULL}
        benches = [_Bench(node, name, ros.start(c, **options).pid) for name, c in commands.items()]
        deadline_s = time.monotonic() + _PATIENCE_S
        while not all(len(bench.delays_s) > 3 for bench in benches):
            if time.monotonic() > deadline_s:
                raise TimeoutError("a node does not answer")
            _film(executor, benches, frames, 1)
        shares = _film(executor, benches, frames, SECONDS)
        delays_s = [np.percentile(bench.delays_s, [50, 99]) for bench in benches]
        if abs(len(benches[0].delays_s) / len(benches[1].delays_s) - 1) > 0.05:
            raise ValueError("the nodes did not answer equally many frames")
        peaks_mb = [peak_mb(bench.pid) for bench in benches]
        small_share = _film(executor, benches, small, TENTH_SECONDS)[0]
        small_s = np.percentile(benches[0].delays_s, [50, 99])

    figures = np.c_[delays_s, shares]
    works = (
        f"{named(VGA)} image published to `cmd_vel` received, median",
        "the same, 99th percentile",
        f"the node's CPU time each second, with that camera at {CAMERA_HZ} Hz",
    )
    growths = figures[0, 0] / small_s[0], None, shares[0] / small_share
    peer = "a plain rclpy node with OpenCV and float TFLite over five frames"
    return [
        Row(work, Cost(ours, None, peaks_mb[0]), peer, Cost(its, None, peaks_mb[1]), 4, growth)
        for work, (ours, its), growth in zip(works, figures.T, growths, strict=True)
    ]
