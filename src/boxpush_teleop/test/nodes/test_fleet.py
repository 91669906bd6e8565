import subprocess
import sys
import time

import pytest

from boxpush_policy.nodes.gate_node import GateNode
from boxpush_teleop.nodes.fleet_calls import FleetCalls
from ros_harness import Ros


@pytest.fixture
def ros(monkeypatch, tmp_path):
    monkeypatch.setenv("ROS_HOME", str(tmp_path))  # where emergency stops are latched
    with Ros() as ros:
        yield ros


def states(boxpush, *robots):
    listed = boxpush.json("fleet", "list", *robots, "--timeout", 30)["robots"]
    return [(robot["robot"], robot["state"]) for robot in listed]


def test_orders_reach_one_robot_a_set_or_all(ros, boxpush):
    names = ["/lab/mouse", "/robot2", "/robot10"]
    for name in names:
        ros.spin(GateNode(namespace=name, context=ros.context))
    boxpush.json("fleet", "start", "robot2", "/robot10/", "--timeout", 30)
    assert states(boxpush) == list(zip(names, ["stopped", "started", "started"], strict=True))

    assert len(boxpush.json("fleet", "emergency-stop", "--timeout", 30)["robots"]) == 3
    boxpush.json("fleet", "release", "--timeout", 30, "robot2")
    result = boxpush("fleet", "start", "robot2", "robot10", "--timeout", 30)
    assert result.returncode == 1
    assert "release it first" in result.stdout
    assert result.stdout.endswith("1 of 2 confirmed start. Did not: /robot10\n")


def test_a_frozen_or_absent_robot_is_named_and_holds_up_no_other(ros, boxpush):
    ros.spin(GateNode(namespace="/well", context=ros.context))
    frozen = GateNode(namespace="/frozen", context=ros.context)
    result = boxpush("fleet", "emergency-stop", "absent", "frozen", "well", "--timeout", 8)
    frozen.destroy_node()
    assert result.returncode == 1
    _, absent, frozen, well, total = result.stdout.splitlines()
    assert "not found" in absent and "no answer" in frozen and "yes" in well
    assert total.endswith("Did not: /absent /frozen")
    assert "/well: emergency stop is on" in result.stderr  # said at once, before the wait


def test_a_stop_waits_for_no_import_that_it_does_not_need():
    program = "import sys, boxpush_core.cli, boxpush_teleop.verbs.fleet"
    program += ", boxpush_teleop.nodes.fleet_calls; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "rclpy" in loaded and not {"pydantic", "ruamel.yaml", "rosbags"} & set(loaded)


def test_a_slow_order_does_not_cut_the_search_short():
    class Network:
        """Shows one more robot at each look."""

        looks = 0

        def robots(self):
            self.looks += 1
            return [f"/robot{number}" for number in range(min(self.looks, 3))]

        def spin_once(self, timeout_sec):
            time.sleep(timeout_sec)

    calls = FleetCalls(Network(), Network(), timeout_s=0.01)
    assert len(calls.find(lambda _: time.sleep(0.05), quiet_s=0.01)) == 3


def test_stopping_nobody_is_not_a_success(boxpush):
    result = boxpush("fleet", "stop", "--timeout", 0.2)
    assert (result.returncode, result.stdout[:14]) == (1, "No robot found")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["start"], "or --all"),
        (["stop", "robot1", "--all"], "not both"),
        (["stop", "robot-1"], "no ROS namespace"),
    ],
)
def test_an_unclear_order_is_refused(boxpush, arguments, words):
    assert words in boxpush.refusal("fleet", *arguments)
