"""`fleet start` as a process, and every way in which it ends."""

import json
import os
import pty
import signal
import subprocess
import time

import pytest

from boxpush_policy.driving.gate import Cause
from boxpush_policy.nodes.gate_node import GateNode
from programs import needs
from ros_harness import Ros, node_command, wait_for
from wifi import ROBOT_SETTINGS, ROS_DEFAULTS, Wifi

START = ["boxpush", "fleet", "start", "--json", "--timeout", "30"]


class Lab:
    def __init__(self, ros):
        self.ros = ros
        self.gates = [ros.spin(GateNode(namespace=n, context=ros.context))._gate for n in "ab"]

    def start(self, *robots, before=(), **options):
        """Returns once it holds the robots' leases."""
        options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE} | options
        process = self.ros.start([*before, *START, *robots], **options)
        gates = [self.gates["ab".index(robot)] for robot in robots]
        wait_for(lambda: all(f":{process.pid}:" in gate.holder for gate in gates))
        self.wait_for_renewal(gates[-1])
        return process

    def wait_for_renewal(self, gate):
        for _ in range(3):
            wait_for(lambda end_s=gate._end_s: gate._end_s > end_s)

    @property
    def causes(self):
        return [gate.decide(time.monotonic()).cause for gate in self.gates]


@pytest.fixture
def lab(monkeypatch, tmp_path):
    monkeypatch.setenv("ROS_HOME", str(tmp_path))
    with Ros() as ros:
        yield Lab(ros)


def finish(process, exit_code=0):
    document = json.load(process.stdout)
    assert process.wait() == exit_code
    return document


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGHUP, signal.SIGTSTP])
def test_a_signal_stops_the_robots_by_an_order(lab, number):
    start = lab.start("a", "b")
    start.send_signal(number)
    assert finish(start)["ending"] == "interrupted"
    assert lab.causes == [Cause.STOPPED] * 2


def test_it_needs_no_terminal_nor_anyone_who_reads(lab):
    unread, full = os.pipe()
    os.write(full, bytes(65536))
    start = lab.start("a", before=["sh", "-c", 'exec nohup "$@" <&-', "sh"], stderr=full)
    start.send_signal(signal.SIGHUP)
    lab.wait_for_renewal(lab.gates[0])
    start.terminate()
    assert finish(start)["stop_unconfirmed"] == []
    assert lab.causes == [Cause.STOPPED] * 2
    os.close(unread)
    os.close(full)


def test_the_space_bar_is_an_emergency_stop(lab):
    keyboard, terminal = pty.openpty()
    start = lab.start("a", "b", stdin=terminal, stderr=terminal)
    shown = b""
    while b"2 waiting. Space: emergency stop" not in shown:
        shown += os.read(keyboard, 1000)
    os.write(keyboard, b" ")
    assert start.stdout.peek().startswith(b"{")  # A new line would keep "2 waiting" on the screen.
    assert finish(start)["ending"] == "emergency stop"
    assert lab.causes == [Cause.EMERGENCY_STOP] * 2
    os.close(keyboard)
    os.close(terminal)


def test_it_leaves_a_robot_to_a_later_holder_and_ends_with_its_last_robot(lab, boxpush):
    first, second = lab.start("a", "b"), lab.start("b")
    second.kill()
    wait_for(lambda: lab.causes == [Cause.POLICY_SILENT, Cause.LEASE_LAPSED])
    assert first.poll() is None
    boxpush.json("fleet", "stop", "a", "--timeout", 30)
    ends = [robot["message"] for robot in finish(first)["robots"]]
    assert ends == ["stopped", "stopped, as its lease was not renewed"]


@needs("ip")
def test_a_robot_out_of_range_stops_and_the_other_drives_on(tmp_path):
    def wait_for_log(robot, words):
        wait_for(lambda: words in (tmp_path / robot).read_text(), f"for '{words}'")

    with Wifi() as wifi:
        for robot in "ab":
            (log := tmp_path / robot).touch()
            logged = ["sh", "-c", 'exec "$@" 2>"$0"', log]
            wifi.start(robot, ROBOT_SETTINGS, *logged, *node_command("gate_node", f"/{robot}"))
        for robot in "ab":
            wait_for_log(robot, "stopped")
        start = wifi.start("laptop", ROS_DEFAULTS, *START[:-1], "4", "a", "b")
        for robot in "ab":
            wait_for_log(robot, "no policy node")
        time.sleep(0.5)  # For its answer to leave.
        wifi.cut("b")
        wait_for_log("b", "lease was not renewed")
        assert "lease" not in (tmp_path / "a").read_text()
        start.terminate()
        assert finish(start, 1)["stop_unconfirmed"] == ["/b"]
