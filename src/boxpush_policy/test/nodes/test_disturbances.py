"""A started robot drives on. Each scenario runs this file as a program, in its own surroundings."""

import os
import struct
import subprocess
import sys
import time
from pathlib import Path

import pytest

import ros_harness
from ros_harness import Onboard, Robot, Ros, assert_stops_in_time, image_message, wait_for

ISOLATED = ["unshare", "--map-root-user", "--net", "--mount"]


def assert_drives_through(model, disturb):
    with Ros() as ros:
        robot = Robot(ros)
        Onboard(ros, model, autostart=True)
        for attempt in (1, 2, 3):  # A busy test machine can stop a robot too.
            robot.wait_until_moving()
            time.sleep(1.0)
            changes = len(robot.wheel_log)
            disturb(robot)
            if len(robot.wheel_log) == changes and robot.moving:
                break
            assert attempt < 3, robot.wheel_log
        robot.frame = image_message((255, 0, 0))
        wait_for(lambda: robot.command[1] > 1, "for it to steer")
        grey = image_message()
        assert_stops_in_time(
            robot, lambda: setattr(robot, "frame", None), lambda: setattr(robot, "frame", grey)
        )


def shell(script):
    subprocess.run(script, shell=True, check=True)


def lose_the_network(model):
    plug = "ip link add wifi type veth peer name router && ip addr add 192.0.2.2/24 dev wifi"
    plug += " && ip link set router up && ip link set wifi up && ip route add default dev wifi"
    shell(f"mount -t tmpfs none /dev/shm && ip link set lo up && {plug}")
    # As on a real robot. This network namespace leads nowhere.
    os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "SUBNET"

    def unplug(robot):
        shell(f"ip link show wifi || ({plug}); ip link delete wifi")
        time.sleep(3.0)

    assert_drives_through(model, unplug)


def step_the_clock(model):
    def step(robot):
        for offset_s in (-3600, 86400, -2):
            with Path(os.environ["CLOCK_OFFSET_FILE"]).open("r+b") as file:
                file.write(struct.pack("q", offset_s))
            time.sleep(1.0)
            assert abs(time.time() - Path(file.name).stat().st_mtime - offset_s - 1) < 1
            stamp_s = robot.commands[-1].header.stamp.sec
            assert abs(stamp_s - robot.get_clock().now().nanoseconds / 1e9) < 60

    assert_drives_through(model, step)


def run_scenario(scenario, model, prefix=(), **environment):
    support = str(Path(ros_harness.__file__).parent)
    environment |= {"PYTHONPATH": f"{support}:{os.environ['PYTHONPATH']}", "ROS_HOME": "ros_home"}
    command = [*prefix, sys.executable, __file__, scenario.__name__, model]
    subprocess.run(command, env=os.environ | environment, cwd=model.parent, check=True)


def test_the_network_goes_away(model):
    if subprocess.run([*ISOLATED, "ip", "link", "add", "type", "veth"]).returncode:
        pytest.skip("this machine cannot make a network namespace with a virtual cable")
    run_scenario(lose_the_network, model, ISOLATED)


def test_the_wall_clock_steps(model, tmp_path):
    library, offset = tmp_path / "stepped_clock.so", tmp_path / "offset"
    source = Path(__file__).with_name("stepped_clock.cpp")
    subprocess.run(["c++", "-shared", "-fPIC", "-o", library, source], check=True)
    offset.write_bytes(bytes(8))
    run_scenario(step_the_clock, model, LD_PRELOAD=str(library), CLOCK_OFFSET_FILE=str(offset))


if __name__ == "__main__":
    globals()[sys.argv[1]](sys.argv[2])
