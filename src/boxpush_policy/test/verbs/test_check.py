import json

import numpy as np
import pytest
from sensor_msgs.msg import Image

from boxpush_policy.health.board import Level
from boxpush_policy.health.fitness import camera_fit
from boxpush_policy.health.readiness import Seen, judge
from boxpush_policy.model_file import ModelInfo
from boxpush_policy.nodes.probe import observe
from boxpush_policy.onboard.robot import Robot as RobotFile
from boxpush_policy.onboard.robot import load_robot
from boxpush_ros.robot.wire import Frame
from ros_harness import Onboard, Robot, image_message, node_command, wait_for
from tiny_model import tiny_model


def by_name(result):
    return {check["name"]: check for check in json.loads(result.stdout)["checks"]}


def test_a_ready_robot_is_ready_and_stays_still(ros, model, boxpush):
    robot = Robot(ros, camera_hz=20)
    Onboard(ros, model)
    robot.wait_for_state("stopped")
    for _ in range(3):  # A busy test machine can starve the camera.
        result = boxpush("check", "--namespace", "mouse", "--wait", 30, "--json")
        if result.returncode == 0:
            break
    assert result.returncode == 0, result.stdout
    checks = by_name(result)
    assert "96x72 rgb8 at" in checks["camera"]["text"]
    assert str(model) in checks["model"]["text"]
    assert checks["fit"]["level"] == checks["latency"]["level"] == "ok"
    assert len(robot.wheel_log) == 1


def test_it_says_all_that_is_wrong(ros, boxpush, tmp_path):
    Robot(ros, stamped=False, camera=(Image, "image_raw", 1))
    (tmp_path / "robot.yaml").write_text("devices: {/dev/no_such_motor: load the module}")
    result = boxpush("check", "--namespace", "mouse", "--robot", "robot.yaml", "--json")
    errors = {name: c["text"] for name, c in by_name(result).items() if c["level"] == "error"}
    assert result.returncode == 1
    assert errors["device"] == "/dev/no_such_motor is missing: load the module."
    assert "stamped:=false" in errors["base"]
    assert "/mouse/image_raw with --camera-topic" in errors["camera"]
    assert "not running" in errors["gate"] and "not running" in errors["watchdog"]


def test_wrong_arguments_are_refused(boxpush):
    assert "no ROS namespace" in boxpush.refusal("check", "--namespace", "mouse-1")
    assert "not a TFLite model" in boxpush.refusal("check", "--model", __file__)


@pytest.mark.parametrize(
    ("size", "level"), [((640, 480), Level.OK), ((320, 240), Level.WARN), ((640, 360), Level.ERROR)]
)
def test_the_camera_is_compared_with_the_one_in_training(size, level):
    assert camera_fit(ModelInfo(experts=1, camera_sizes=((640, 480),)), size).level == level


def test_squashed_simulated_frames_do_not_vouch_for_a_camera_of_their_shape():
    info = ModelInfo(experts=1, camera_sizes=((96, 72), (384, 216)))
    levels = [camera_fit(info, size).level for size in [(96, 72), (384, 216), (640, 480)]]
    assert levels == [Level.OK, Level.OK, Level.ERROR]


@pytest.mark.parametrize(
    ("arrivals_s", "encoding", "level", "words"),
    [
        ([0, 0.2, 0.4], "rgb8", Level.OK, "5.0 Hz"),
        ([0, 0.4, 0.8], "rgb8", Level.ERROR, "raise its rate to 5 Hz"),
        ([0, 0.03, 0.06, 0.6], "rgb8", Level.WARN, "gaps"),
        ([0, 0.2, 0.4], "mono8", Level.WARN, "colour"),
    ],
)
def test_the_cameras_rate_and_encoding_are_judged(model, arrivals_s, encoding, level, words):
    image = image_message()
    if encoding == "mono8":
        image = Image(width=96, height=72, encoding=encoding, step=96, data=image.data[::3])
    findings = judge(RobotFile(), Seen(arrivals_s=arrivals_s, frame=Frame(0, image)), model)
    (camera,) = (finding for finding in findings if finding.name == "camera")
    assert camera.level == level and words in camera.text


@pytest.mark.parametrize(("robot", "level"), [("none", Level.WARN), ("pimouse", Level.ERROR)])
def test_one_picture_at_rest_is_an_error_only_from_a_real_camera(ros, robot, level):
    Robot(ros).change_view = lambda frame: None
    robot = load_robot(robot)

    def judged():
        findings = judge(robot, observe("/mouse", robot.camera_topic, robot, wait_s=0), None)
        return [it.level for it in findings if it.name == "camera" and "picture" in it.text]

    assert wait_for(judged) == [level]  # A busy machine may need a second look.


def test_a_model_that_gives_nan_is_not_ready(tmp_path):
    seen = Seen(arrivals_s=[0, 0.2], frame=Frame(0, image_message()))
    findings = judge(RobotFile(), seen, tiny_model(tmp_path / "m", forward=float("nan")))
    (model,) = (finding for finding in findings if finding.name == "model")
    assert model.level is Level.ERROR and "NaN" in model.text


def test_a_black_picture_and_a_second_publisher_are_named(ros, boxpush):
    robot = Robot(ros)
    robot.change_view = lambda frame: np.frombuffer(frame.data, np.uint8).fill(3)
    robot.create_publisher(robot.command_type, "cmd_vel", 1)
    ros.start(node_command("gate_node", "/mouse"))
    checks = by_name(boxpush("check", "--namespace", "mouse", "--wait", 30, "--json"))
    assert checks["camera"]["level"] == "error" and "black" in checks["camera"]["text"]
    assert "base also publishes /mouse/cmd_vel" in checks["base"]["text"]
