import subprocess
import sys
import time

import pytest

from boxpush_policy.nodes.gate_node import GateNode
from boxpush_ros.fleet.calls import FleetCalls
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
    boxpush.json("fleet", "start", "robot2", "/robot10/", "--for", 600, "--timeout", 30)
    assert states(boxpush) == list(zip(names, ["stopped", "started", "started"], strict=True))

    assert len(boxpush.json("fleet", "emergency-stop", "all", "--timeout", 30)["robots"]) == 3
    boxpush.json("fleet", "release", "--timeout", 30, "robot2")
    result = boxpush("fleet", "start", "robot2", "robot10", "--for", 600, "--timeout", 30)
    assert result.returncode == 1
    assert "release it first" in result.stdout
    assert result.stdout.endswith("1 of 2 confirmed start. Did not: /robot10\n")


def test_a_frozen_or_absent_robot_is_named_and_holds_up_no_other(ros, boxpush):
    ros.spin(GateNode(namespace="/well", context=ros.context))
    frozen = GateNode(namespace="/frozen", context=ros.context)
    result = boxpush("fleet", "emergency-stop", "absent", "frozen", "well", "--timeout", 4)
    frozen.destroy_node()
    assert result.returncode == 1
    _, absent, frozen, well, total = result.stdout.splitlines()
    assert "not found" in absent and "no answer" in frozen and "yes" in well
    assert total.endswith("Did not: /absent /frozen")
    assert "/well: emergency stop is on" in result.stderr  # said at once, before the wait


def test_a_mistyped_stop_stops_what_it_can_and_complains_afterwards(ros, boxpush):
    gates = [ros.spin(GateNode(namespace=n, context=ros.context)) for n in ("a1", "a2", "a3", "b")]
    result = boxpush("fleet", "estop", "a1,a-2", "A03", "--force", "--timeout", 2)
    assert [gate._gate.emergency_stopped for gate in gates] == [True, True, True, False]
    assert result.returncode == 1
    assert "'a-2' is no ROS namespace" in result.stdout and "'--force'" in result.stdout


def test_another_make_of_dds_is_stopped_by_topic_and_never_started(ros, boxpush, monkeypatch):
    monkeypatch.setattr("rclpy.get_rmw_implementation_identifier", lambda: "rmw_cyclonedds_cpp")
    gate = GateNode(namespace="/mouse", context=ros.context)
    for service in list(gate.services):
        if "stop" in service.srv_name:  # As good as gone, to a caller of another make.
            gate.destroy_service(service)
    ros.spin(gate)
    for how in ([], ["--for", 60]):
        result = boxpush("fleet", "start", "mouse", *how, "--timeout", 30)
        assert result.returncode == 1 and "RMW_IMPLEMENTATION=rmw_cyclonedds_cpp" in result.stdout
        assert not gate._gate.started
    gate._gate.start(time.monotonic(), 600)
    boxpush.json("fleet", "stop", "mouse", "--timeout", 30)
    assert not (gate._gate.started or gate._gate.emergency_stopped)
    boxpush.json("fleet", "emergency-stop", "mouse", "--timeout", 30)
    assert gate._gate.emergency_stopped


def test_a_stop_waits_for_no_import_that_it_does_not_need():
    program = "import sys, boxpush_core.cli, boxpush_teleop.verbs.fleet"
    program += ", boxpush_ros.fleet.calls; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "rclpy" in loaded and not {"pydantic", "ruamel.yaml", "rosbags"} & set(loaded)


def test_a_slow_order_does_not_cut_the_search_short():
    class Network:
        """Shows one more robot at each look."""

        looks = 0

        def robots(self):
            self.looks += 1
            return [f"/robot{number}" for number in range(min(self.looks, 3))]

    calls = FleetCalls(Network(), lambda: None, timeout_s=0.01)
    assert len(calls.find(lambda _: time.sleep(0.05), quiet_s=0.01)) == 3


def test_stopping_nobody_is_not_a_success(boxpush):
    result = boxpush("fleet", "stop", "--timeout", 0.2)
    assert (result.returncode, result.stdout[:14]) == (1, "No robot found")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["start"], "or --all"),
        (["start", "all"], "start --all"),
        (["start", "robot1", "--all"], "not both"),
        (["start", "robot1", "--for", "inf"], "not a number from"),
        (["release", "robot-1"], "no ROS namespace"),
    ],
)
def test_an_unclear_order_is_refused(boxpush, arguments, words):
    assert words in boxpush.refusal("fleet", *arguments)
