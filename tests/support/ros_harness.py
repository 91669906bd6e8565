"""Real node processes, and a stand-in for the robot around them, over real DDS."""

import contextlib
import os
import signal
import subprocess
import threading
import time
from pathlib import Path

import numpy as np
import rclpy
from ament_index_python import get_package_prefix
from boxpush_msgs.msg import GateState, Operator, PolicyStatus
from geometry_msgs.msg import Twist, TwistStamped
from rclpy.executors import SingleThreadedExecutor
from rclpy.lifecycle import LifecycleNode
from sensor_msgs.msg import Image
from std_srvs.srv import SetBool, Trigger

from boxpush_ros.node.timers import steady_timer

PATIENCE_S = 60


def wait_for(condition, what="", timeout_s=PATIENCE_S):
    """The condition's first true value."""
    deadline_s = time.monotonic() + timeout_s
    while not (value := condition()):
        assert time.monotonic() < deadline_s, f"waited {timeout_s} s in vain {what}"
        time.sleep(0.02)
    return value


def node_command(executable, namespace="/", remap=(), package="boxpush_policy", **parameters):
    path = Path(get_package_prefix(package), "lib", package, executable)
    command = [str(path), "--ros-args", "-r", f"__ns:={namespace}"]
    for rule in remap:
        command += ["-r", rule]
    for name, value in parameters.items():
        command += ["-p", f"{name}:={value}"]
    return command


def image_message(rgb=(60, 60, 60), width=96, height=72):
    """An unstamped frame: three quarters of one colour, beside a grey bar."""
    pixels = np.full((height, width, 3), rgb, np.uint8)
    pixels[:, : width // 4] = 200
    message = Image(height=height, width=width, encoding="rgb8", step=3 * width)
    message.data.frombytes(pixels.tobytes())
    return message


def pan(message):
    """Moves an rgb8 frame's picture sideways, as driving would. Its mean colour stays."""
    pixels = np.frombuffer(message.data, np.uint8).reshape(message.height, message.width, 3)
    pixels[:] = np.roll(pixels, 7 * message.width // 96, axis=1)


class Ros(contextlib.ExitStack):
    """A ROS context that spins in the background. On exit it ends the processes that it started."""

    def __enter__(self):
        super().__enter__()
        self.context = rclpy.Context()
        rclpy.init(context=self.context)
        self.callback(self.context.shutdown)
        self.environment = dict(os.environ)
        self._nodes = []
        self.callback(lambda: [node.destroy_node() for node in self._nodes])
        return self

    def spin(self, node):
        """Spins a node that was made with `context=self.context`, and returns it."""
        executor, done = SingleThreadedExecutor(context=self.context), threading.Event()
        executor.add_node(node)
        self._nodes.append(node)

        def run():
            while not done.is_set():
                executor.spin_once(0.1)
            executor.shutdown()

        thread = threading.Thread(target=run)
        thread.start()
        self.callback(thread.join)
        self.callback(done.set)
        return node

    def start(self, command, **options):
        options.setdefault("env", self.environment)
        process = subprocess.Popen(command, start_new_session=True, **options)
        self.callback(self._end, process)
        return process

    @staticmethod
    def _end(process):
        # Gently first: a killed process leaves its shared memory behind.
        with contextlib.suppress(ProcessLookupError, subprocess.TimeoutExpired):
            os.killpg(process.pid, signal.SIGCONT)
            os.killpg(process.pid, signal.SIGINT)
            process.wait(5)
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


class Robot(LifecycleNode):
    """A camera, a teleop, and a base that holds its last command as the Pi Mouse does.

    `frame` and `operator` are sent over and over until set to None, and `change_view` is
    applied to each rgb8 frame. As a lifecycle node, it switches its motors off when activated,
    like the Pi Mouse.
    """

    def __init__(
        self,
        ros,
        namespace="/mouse",
        stamped=True,
        camera_hz=10,
        camera=(Image, "camera/image_raw", 1),
        frame=None,
        power_switch=True,
    ):
        super().__init__("base", namespace=namespace, context=ros.context)
        self.frame, self.restamp, self.operator = frame or image_message(), True, None
        self.change_view = pan
        self.frames_sent = self.activations = 0
        self.powered, self.command = True, (0.0, 0.0)
        self.commands, self.states, self.statuses = [], [], []
        self.wheel_log = [(time.monotonic(), False)]  # Whether they turn, at each change.
        self.command_type = TwistStamped if stamped else Twist
        self.create_subscription(self.command_type, "cmd_vel", self._on_command, 10)
        self.create_subscription(GateState, "gate/state", lambda m: self.states.append(m), 10)
        self.create_subscription(
            PolicyStatus, "policy/status", lambda m: self.statuses.append(m), 10
        )
        if power_switch:
            self.create_service(SetBool, "motor_power", self._on_power)
        self.camera = self.create_publisher(*camera)
        self._teleop = self.create_publisher(Operator, "operator", 1)
        steady_timer(self, 1 / camera_hz, self._send_frame)
        steady_timer(self, 0.05, self._send_operator)
        self._callers = {}
        ros.spin(self)

    @property
    def moving(self):
        return self.wheel_log[-1][1]

    def on_activate(self, state):
        self.powered = False
        self.activations += 1
        return super().on_activate(state)

    def _log_wheels(self):
        turning = self.powered and self.command != (0.0, 0.0)
        if turning != self.moving:
            self.wheel_log.append((time.monotonic(), turning))

    def _on_command(self, message):
        twist = getattr(message, "twist", message)
        self.command = (twist.linear.x, twist.angular.z)
        self.commands.append(message)
        self._log_wheels()

    def _on_power(self, request, response):
        self.powered, response.success = request.data, True
        self._log_wheels()
        return response

    def _send_frame(self):
        if (frame := self.frame) is not None:
            if self.restamp:
                frame.header.stamp = self.get_clock().now().to_msg()
            if getattr(frame, "encoding", "") == "rgb8":
                self.change_view(frame)
            self.camera.publish(frame)
            self.frames_sent += 1

    def _send_operator(self):
        if (operator := self.operator) is not None:
            self._teleop.publish(operator)

    def ask(self, name, service_type=Trigger, **fields):
        """Calls a service. Asks again, since DDS can lose the answer to a new client."""
        if name not in self._callers:
            self._callers[name] = self.create_client(service_type, name)
        client = self._callers[name]
        wait_for(client.service_is_ready, f"for {name}")
        return wait_for(lambda: client.call(service_type.Request(**fields), timeout_sec=3), name)

    def wait_until_moving(self):
        wait_for(lambda: self.moving, "for the wheels to turn")

    def wait_for_status(self, words):
        wait_for(lambda: self.statuses and words in self.statuses[-1].reason, f"for '{words}'")

    def wait_for_state(self, words):
        wait_for(lambda: self.states and words in self.states[-1].reason, f"for '{words}'")

    def seconds_to_stop(self, fault):
        """From `fault()` until the wheels stopped for good."""
        self.wait_until_moving()
        fault_s = time.monotonic()
        fault()
        wait_for(
            lambda: (
                not self.moving and time.monotonic() > max(self.wheel_log[-1][0], fault_s) + 0.5
            ),
            "for the wheels to stop",
            timeout_s=10,
        )
        return self.wheel_log[-1][0] - fault_s


class Onboard:
    """The three processes of onboard.launch.py, for a `Robot` in the namespace /mouse."""

    def __init__(self, ros, model, **gate_parameters):
        remap = ["cmd_vel:=policy/cmd_vel"]
        self.policy = ros.start(node_command("policy_node", "/mouse", remap, model=model))
        self.gate = ros.start(node_command("gate_node", "/mouse", **gate_parameters))
        self.watchdog = ros.start(node_command("watchdog_node", "/mouse"))


def assert_stops_in_time(robot, fault, repair, limit_s=0.6):
    """The wheels stop within `limit_s` of `fault()`.

    A busy test machine can hold up any process, so after `repair()` there are up to two more
    tries. Stops in time must outnumber late ones, or a time limit that is only sometimes kept
    would pass. Wheels that do not stop at all fail at once.
    """
    delays_s, lead = [], 0
    while len(delays_s) < 3:
        delays_s.append(robot.seconds_to_stop(fault))
        if delays_s[-1] >= 0:  # Wheels that had stopped before the fault show nothing.
            lead += 1 if delays_s[-1] <= limit_s else -1
        if lead > 0:
            print(f"stopped after {delays_s[-1]:.3f} s")
            return
        repair()
    raise AssertionError(f"the wheels stopped after {delays_s} s")
