"""A Pi's YUV is read as full range, unless a model learnt from another reading of it."""

import pytest
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import Image
from std_msgs.msg import Empty

from boxpush_core.bag_writer import BagWriter
from boxpush_core.bags import message_types as types
from boxpush_core.camera.yuv import FULL_RANGE_TOPIC
from boxpush_core.command import Command
from boxpush_core.images import RawImage, to_jpeg
from boxpush_policy.onboard.bringup import bringup
from boxpush_policy.policy import Policy
from boxpush_ros.robot.qos import LATCHED
from boxpush_ros.robot.topics import INPUT_TOPIC
from boxpush_training.data.dataset import load_dataset
from sample_bags import picture
from teleop_rig import rig
from tiny_model import tiny_model

__all__ = ["rig"]

LIMITED, FULL = 255, 235  # What each range makes of the brightest pixel below.
FRAMES = {
    "yuv": lambda step: RawImage(2, 2, "yuyv", 4, bytes([235, 128, 90 + step, 128] * 2)),
    "rgb": lambda step: RawImage.from_rgb(picture(step, 96, 72)),
    "jpeg": lambda step: to_jpeg(picture(step, 96, 72)),
}


def record(path, frames, said_by=None):
    with BagWriter(path) as bag:
        for step in range(10):
            bag.frame(step / 5, FRAMES[frames](step))
            bag.command(step / 5 + 0.1, Command(0.1, 0.0))
        if said_by is not None:  # After the frames, as a recorder may hear it.
            bag.write(
                2, said_by + FULL_RANGE_TOPIC, types.typestore().types["std_msgs/msg/Empty"]()
            )
    return str(path)


def launched(tmp_path, camera, **model):
    (tmp_path / "robot.yaml").write_text(f"camera: {{executable: node, {camera}}}")
    model = tiny_model(tmp_path / "policy.tflite", **model)
    return bringup({"robot": str(tmp_path / "robot.yaml"), "model": str(model)})


@pytest.mark.parametrize(
    ("camera", "is_full"),
    [
        ("package: camera_ros", True),
        ("package: camera_ros, parameters: {format: YUYV}", True),
        ("package: camera_ros, parameters: {format: RGB888}", False),
        ("package: v4l2_camera", False),
    ],
)
def test_the_robot_file_knows(tmp_path, camera, is_full):
    assert launched(tmp_path, camera).gate["full_range_yuv"] is is_full


def test_the_gate_tells_the_recorder_and_a_robot_sees_what_the_bag_gives(rig, tmp_path):
    nodes = launched(tmp_path, "package: camera_ros", yuv_range="camera")
    options = [f"{name}:={nodes.policy[name]}" for name in ("model", "robot")]
    rig.start("boxpush_policy", "policy_node", "-p", options[0], "-p", options[1])
    rig.start("boxpush_policy", "gate_node", "-p", "full_range_yuv:=true")
    camera = rig.node.create_publisher(Image, "camera/image_raw", 1)
    inputs = rig.listen(Image, INPUT_TOPIC, qos_profile_sensor_data)
    said = rig.listen(Empty, FULL_RANGE_TOPIC, LATCHED)
    message = Image(**FRAMES["yuv"](0)._asdict())
    rig.wait(until=lambda: inputs and said, doing=lambda: camera.publish(message))
    pixels = load_dataset([record(tmp_path / "bag", "yuv", "")]).read(0)
    assert pixels.max() == FULL and pixels.tobytes() == bytes(inputs[0].data)


@pytest.mark.parametrize("said_by", [None, "another_robot/"])
def test_a_bag_that_does_not_say_is_read_as_limited(tmp_path, said_by):
    assert load_dataset([record(tmp_path / "bag", "yuv", said_by)]).read(0).max() == LIMITED


@pytest.mark.parametrize(
    ("frames", "said_by", "level"),
    [
        ("rgb", None, FULL),
        ("jpeg", None, FULL),
        ("yuv", "", FULL),
        ("yuv", None, LIMITED),
        ("jpeg", "", LIMITED),  # camera_ros made those from its YUV, read as limited.
    ],
)
def test_a_model_reads_a_pi_as_its_bags_did(tmp_path, frames, said_by, level):
    rule = load_dataset([record(tmp_path / "bag", frames, said_by)]).yuv_rule
    model = tiny_model(tmp_path / "policy.tflite", yuv_range=rule)
    for is_pi, expected in [(True, level), (False, LIMITED)]:
        policy = Policy.load(model, full_range_yuv=is_pi)
        policy.step(FRAMES["yuv"](0))
        assert policy.last_input.max() == expected


def test_a_model_that_does_not_say_reads_a_pi_as_limited(tmp_path):
    model = tiny_model(tmp_path / "policy.tflite")
    assert b"yuv_range" not in model.read_bytes()
    policy = Policy.load(model, full_range_yuv=True)
    policy.step(FRAMES["yuv"](0))
    assert policy.last_input.max() == LIMITED
