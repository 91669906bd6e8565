"""One line of the robot file turns a camera's frames for recording, training and driving."""

import numpy as np
import pytest
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import Image

from boxpush_core.bag_writer import BagWriter
from boxpush_core.bags import message_types as types
from boxpush_core.camera.mount import MOUNT_TOPIC
from boxpush_core.command import Command
from boxpush_core.errors import UserError
from boxpush_core.images import RawImage
from boxpush_policy.frames import to_input
from boxpush_policy.onboard.bringup import bringup
from boxpush_policy.policy import Policy
from boxpush_ros.robot.topics import INPUT_TOPIC
from boxpush_training.data.dataset import load_dataset
from sample_bags import picture
from teleop_rig import rig
from tiny_model import tiny_model

__all__ = ["rig"]


def scene(number):
    """Of the input's shape, but not its size, and with no symmetry."""
    pixels = picture(number, 160, 120).copy()
    pixels[30:70, 3 * number : 3 * number + 25, 1] = 200
    return pixels


def record(path, *said, first=0):
    """Ten scenes as a camera that is upside down sends them."""
    with BagWriter(path, "robot0") as bag:
        for answer in said:
            bag.write(0.9, MOUNT_TOPIC, types.typestore().types[types.BOOL](answer))
        for step in range(10):
            bag.frame(1 + step / 5, RawImage.from_rgb(np.rot90(scene(first + step), 2).copy()))
            bag.command(1.1 + step / 5, Command(0.1, 0.0))
    return str(path)


def dataset_file(tmp_path, text):
    (tmp_path / "set.yaml").write_text(text)
    return str(tmp_path / "set.yaml")


def test_a_bag_and_a_robot_give_the_same_upright_input(rig, tmp_path):
    parameters = launched(tmp_path, True, True).policy
    options = [f"{name}:={parameters[name]}" for name in ("model", "upside_down")]
    rig.start("boxpush_policy", "policy_node", "-p", options[0], "-p", options[1])
    camera = rig.node.create_publisher(Image, "camera/image_raw", 1)
    inputs = rig.listen(Image, INPUT_TOPIC, qos_profile_sensor_data)
    frame = RawImage.from_rgb(np.rot90(scene(3), 2).copy())
    message = Image(**frame._replace(data=frame.data.tobytes())._asdict())
    rig.wait(until=lambda: inputs, doing=lambda: camera.publish(message))

    dataset = load_dataset([record(tmp_path / "bag", True)])
    assert dataset.upside_down is True
    assert dataset.read(3).tobytes() == bytes(inputs[0].data)
    assert np.abs(dataset.read(3) - to_input(RawImage.from_rgb(scene(3))).astype(int)).max() <= 1


@pytest.mark.parametrize("said", [(), (False,), (True, False)])
def test_a_dataset_file_speaks_for_a_bag(tmp_path, said):
    told = load_dataset([record(tmp_path / "told", True)])
    record(tmp_path / "old", *said)
    old = load_dataset([dataset_file(tmp_path, "bags: {path: old, upside_down: true}")])
    assert old.upside_down and np.array_equal(old.read(range(10)), told.read(range(10)))


def test_bags_that_may_lie_different_ways_up_are_refused(tmp_path, boxpush):
    new, old = record(tmp_path / "new", True), record(tmp_path / "old", first=10)
    upright = record(tmp_path / "upright", False, first=20)
    with pytest.raises(UserError, match=r"new was upside down, and .*old does not say"):
        load_dataset([new, old])
    with pytest.raises(UserError, match="does not say clearly"):
        load_dataset([record(tmp_path / "both", True, False)])
    says = [load_dataset(bags).upside_down for bags in ([upright], [upright, old], [upright, new])]
    assert says == [False, None, True]
    model = tiny_model(tmp_path / "policy.tflite", upside_down=True)
    assert "these bags do not say" in boxpush.refusal("replay", "--model", model, "--bags", old)


def launched(tmp_path, robot_says, model_says):
    (tmp_path / "robot.yaml").write_text(
        "" if robot_says is None else f"upside_down: {str(robot_says).lower()}"
    )
    model = tiny_model(tmp_path / "policy.tflite", upside_down=model_says)
    return bringup({"robot": str(tmp_path / "robot.yaml"), "model": str(model)})


@pytest.mark.parametrize(
    ("robot", "model"), [(None, None), (None, False), (False, None), (False, True), (True, False)]
)
def test_a_model_runs_where_it_gets_frames_the_way_up_that_it_knows(tmp_path, robot, model):
    nodes = launched(tmp_path, robot, model)
    assert nodes.gate.get("upside_down") is nodes.policy.get("upside_down") is robot
    pixels = np.random.default_rng(0).integers(0, 256, (72, 96, 3), np.uint8)
    policy = Policy.load(tmp_path / "policy.tflite", robot)
    policy.step(RawImage.from_rgb(pixels))
    assert np.array_equal(policy.last_input, np.rot90(pixels, 2 * bool(robot)))


@pytest.mark.parametrize(
    ("robot", "model", "fix"), [(None, True, "in the robot file"), (True, None, "train again")]
)
def test_where_that_is_in_doubt_it_is_refused(tmp_path, robot, model, fix):
    with pytest.raises(UserError, match=fix):
        launched(tmp_path, robot, model)
