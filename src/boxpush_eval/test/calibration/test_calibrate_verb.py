"""`boxpush calibrate` with a real gate, over DDS, on a simulated robot."""

import functools
import json
import os
import pty
import signal
import subprocess
import time

import numpy as np
import pytest

from boxpush_core.command import Command
from boxpush_policy.onboard.robot import load_robot
from boxpush_sim.world.conditions import Conditions
from camera_ros_twin import CameraTwin
from misbuilt import Misbuilt
from ros_harness import Robot, Ros, node_command, wait_for

LIGHT = np.array([0.55, 0.45, 0.3])
STEP_S = 0.04


class LookingDown(Misbuilt):
    conditions = Conditions(tilt_offset_deg=4.0)  # The plain lab, whose walls are white.


class Rig:
    """The simulated robot does, in real time, what the gate sends to its base."""

    def __init__(self, ros):
        self.ros, self.truth, self._stepped_s = ros, LookingDown(1), time.monotonic()
        self.base = Robot(ros, "/mouse1")
        self.base.frame = None
        self._history = [(self._stepped_s, Command(0, 0))]
        self.base.create_subscription(self.base.command_type, "cmd_vel", self._on_command, 10)
        ros.start(node_command("gate_node", "/mouse1"))
        self.picture = functools.lru_cache(1)(lambda pose: self.truth.shoot())
        self.camera = CameraTwin(ros, "/mouse1", self._scene, LIGHT)

    def _on_command(self, message):
        self._history.append((time.monotonic(), Command(message.twist.linear.x, 0)))

    def _scene(self):
        while self._stepped_s + STEP_S < time.monotonic():
            self._stepped_s += STEP_S
            sent = next(it for at_s, it in reversed(self._history) if at_s <= self._stepped_s)
            if not sent.is_stop or self.base.wheel_log[-1][0] + 1 > self._stepped_s:
                self.truth.world.step([sent], STEP_S)
        return self.picture(tuple(self.truth.world.robot_poses[0].round(4)))


@pytest.fixture
def rig(tmp_path, monkeypatch):
    monkeypatch.setenv("ROS_HOME", str(tmp_path / "ros"))  # An emergency stop is kept there.
    with Ros() as ros:
        yield Rig(ros)


def test_a_fleet_gets_its_robot_file_and_each_robot_its_result(rig, tmp_path):
    before = rig.camera.controls
    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"\ns\ny\n")  # Enter alone agrees to nothing.
    command = ["boxpush", "calibrate", "mouse2", "mouse1", "--mains-hz", "60", "--timeout", "60"]
    done = subprocess.run(command, cwd=tmp_path, stdin=terminal, capture_output=True, text=True)
    os.close(keyboard), os.close(terminal)
    print(done.stderr, done.stdout)

    folder = tmp_path / "runs/calibrate-1"
    robots = json.loads((folder / "calibration.json").read_text())["robots"]
    found = robots["/mouse1"]
    assert (robots["/mouse2"]["problem"], found["problem"]) == ("skipped.", None)
    assert done.returncode == 1
    assert found["tilt_deg"] == pytest.approx(rig.truth.mounting.tilt_deg, abs=0.5)
    assert found["height_m"] == pytest.approx(rig.truth.mounting.height_m, abs=0.005)
    rig.truth.commanded_m = -0.4
    assert found["drift_deg_per_m"] == pytest.approx(rig.truth.motion.drift_deg_per_m, abs=2)
    assert found["speed_share"] == pytest.approx(rig.truth.motion.speed_share, abs=0.1)
    assert "Tilt the camera up by " in done.stdout
    assert (folder / "mouse1.png").exists()

    written = load_robot(str(folder / "robot.yaml")).camera.parameters
    assert written["ExposureTime"] in (8333, 16667)
    assert written["ExposureTime"] * written["AnalogueGain"] > 50_000  # The light is dim.
    assert written["ColourGains"][1] > written["ColourGains"][0]  # The light is yellow.
    assert found["wall_shares"] == pytest.approx([1, 1, 1], abs=0.03)
    assert rig.camera.controls == before
    assert not rig.base.moving


def test_a_killed_command_and_the_emergency_stop_both_leave_the_robot_still(rig, boxpush):
    command = ["boxpush", "calibrate", "mouse1", "--keep-exposure", "--yes", "--timeout", "60"]
    process = rig.ros.start(command, cwd=boxpush.folder)
    assert rig.base.seconds_to_stop(lambda: process.send_signal(signal.SIGKILL)) < 1.5

    rig.base.ask("gate/emergency_stop")
    done = boxpush("calibrate", "mouse1", "--mains-hz", 50, "--yes", "--timeout", 60, "--json")
    document = json.loads(done.stdout)
    assert "emergency stop is on" in document["robots"]["/mouse1"]["problem"]
    assert (done.returncode, document["robot_file"]) == (1, None)


@pytest.mark.parametrize("during", ["the drive", "the first picture"])
def test_a_stop_calls_the_drive_off(rig, boxpush, during):
    rig.base.ask("gate/stop")  # Connects now, so that the stop below is quick.
    command = ["boxpush", "calibrate", "mouse1", "--keep-exposure", "--yes", "--timeout", "60"]
    process = rig.ros.start(command, cwd=boxpush.folder, stdout=subprocess.PIPE, text=True)
    if during == "the drive":
        rig.base.wait_until_moving()
    else:
        # It asks for pictures once it and the gate have found each other.
        topics = "/mouse1/camera/image_raw", "/mouse1/camera/image_raw/compressed"
        wait_for(lambda: any(map(rig.base.count_subscribers, topics)))
    rig.base.ask("gate/stop")
    assert "told to stop" in process.communicate()[0]
    assert sum(turning for _, turning in rig.base.wheel_log) == (during == "the drive")
    assert not rig.base.moving


def test_nothing_is_driven_unasked(boxpush, monkeypatch):
    monkeypatch.setattr(subprocess, "run", functools.partial(subprocess.run, input=""))
    assert "--yes" in boxpush.refusal("calibrate", "mouse1", "--keep-exposure")
