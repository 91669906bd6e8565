"""A scripted pad, and real node processes for it to talk to."""

import subprocess
import time
from pathlib import Path

import pytest
import rclpy
from ament_index_python import get_package_prefix
from rclpy.executors import SingleThreadedExecutor
from sensor_msgs.msg import Joy

from joy_reports import report

NAMESPACE = "/robot0"
PATIENCE_S = 30


def executable(package, name):
    return Path(get_package_prefix(package)) / "lib" / package / name


class Rig:
    def __init__(self, context):
        self.executor = SingleThreadedExecutor(context=context)
        self.nodes = []
        self.node = self.add_node("rig")
        self.processes = []
        self.trembles = True  # as a thumb does, unlike the repeated state of a lost pad
        self.joy = self.node.create_publisher(Joy, "joy", 10)

    def add_node(self, name, namespace=NAMESPACE):
        self.nodes.append(
            rclpy.create_node(name, namespace=namespace, context=self.executor.context)
        )
        self.executor.add_node(self.nodes[-1])
        return self.nodes[-1]

    def start(self, package, name, *arguments, namespace=NAMESPACE, **options):
        command = [executable(package, name), "--ros-args", "-r", f"__ns:={namespace}", *arguments]
        self.processes.append(subprocess.Popen(command, **options))
        return self.processes[-1]

    def listen(self, kind, topic, qos=100):
        messages = []
        self.node.create_subscription(kind, topic, lambda message: messages.append(message), qos)
        return messages

    def report(self, *pressed, **sticks):
        axes, buttons = report(*pressed, **sticks)
        axes[3] = time.monotonic() % 0.01 * self.trembles
        self.joy.publish(Joy(axes=axes, buttons=buttons))

    def wait(self, seconds=PATIENCE_S, until=None, doing=lambda: None):
        """Spins for `seconds`, or until a condition holds, `doing` something 20 times a second."""
        end_s = time.monotonic() + seconds
        while time.monotonic() < end_s:
            doing()
            next_s = time.monotonic() + 0.05
            while (left_s := next_s - time.monotonic()) > 0:
                self.executor.spin_once(timeout_sec=left_s)
            if until and until():
                return
        assert until is None, "waited in vain"

    def hold(self, *pressed, seconds=PATIENCE_S, until=None, **sticks):
        self.wait(seconds, until, lambda: self.report(*pressed, **sticks))


@pytest.fixture
def rig():
    context = rclpy.Context()
    context.init()
    made = Rig(context)
    yield made
    for process in made.processes:
        process.kill()
        process.wait()
    for node in made.nodes:
        node.destroy_node()
    context.shutdown()
