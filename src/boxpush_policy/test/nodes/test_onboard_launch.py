import os
import shutil
import signal
import subprocess

import psutil
import pytest

from ros_harness import Robot, assert_stops_in_time, wait_for

pytestmark = pytest.mark.skipif(not shutil.which("ros2"), reason="needs ROS's own `ros2 launch`")
LAUNCH = ["ros2", "launch", "boxpush_policy", "onboard.launch.py", "namespace:=mouse"]


def children(launch, word=""):
    found = psutil.Process(launch.pid).children()
    return [child for child in found if word in " ".join(child.cmdline())]


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
def test_ending_the_launch_stops_the_wheels_and_leaves_no_node(ros, model, number):
    robot, command = Robot(ros), [*LAUNCH, f"model:={model}", "autostart:=true"]
    launches = [ros.start(command)]
    robot.wait_until_moving()
    nodes = children(launches[0])
    assert_stops_in_time(
        robot,
        lambda: os.kill(launches[-1].pid, number),
        lambda: launches.append(ros.start(command)),
    )
    assert len(nodes) == 3
    wait_for(lambda: all(map(has_ended, nodes)))


def test_a_killed_gate_comes_back_stopped_and_says_how_to_start(ros, model, tmp_path):
    robot, log = Robot(ros), tmp_path / "log"
    with log.open("w") as output:
        launch = ros.start([*LAUNCH, f"model:={model}", "autostart:=true"], stdout=output)
    robot.wait_until_moving()
    children(launch, "gate_node")[0].kill()
    robot.wait_for_state("stopped")
    wait_for(lambda: "boxpush fleet start /mouse" in log.read_text())
    assert not robot.moving


def test_a_robots_drivers_run_in_its_namespace_and_a_dead_one_loses_power(ros, tmp_path):
    # The watchdog stands in for a driver: it is a node that ships with us.
    switch, robot_file = tmp_path / "switch", tmp_path / "mon robot é.yaml"
    switch.write_text("1\n")
    robot_file.write_text(
        "base: {package: boxpush_policy, executable: watchdog_node, name: wheels,"
        f" power_switch: {switch}, parameters: {{mode: '16:9', gains: [1.5, 2.0], empty: ''}}}}"
    )
    robot, launch = Robot(ros), ros.start([*LAUNCH, f"robot:={robot_file}"])
    wait_for(lambda: ("wheels", "/mouse") in robot.get_node_names_and_namespaces())
    robot.wait_for_state("stopped")
    assert not children(launch, "policy_node")
    children(launch, "wheels")[0].kill()
    wait_for(lambda: switch.read_text() == "0\n")


def test_a_file_that_is_no_model_starts_nothing():
    result = subprocess.run([*LAUNCH, f"model:={__file__}"], capture_output=True, text=True)
    assert result.returncode != 0
    assert "not a TFLite model" in result.stdout.splitlines()[-1]
    assert "Traceback" not in result.stdout + result.stderr
