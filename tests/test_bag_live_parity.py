"""The same messages give the network the same inputs from a bag as from live topics."""

import time

import numpy as np
import pytest
from sensor_msgs import msg

from boxpush_core.bag_writer import BagWriter
from boxpush_core.command import Command
from boxpush_core.images import RawImage, to_jpeg
from boxpush_policy.driving.pilot import Pilot
from boxpush_policy.nodes.policy_node import PolicyNode
from boxpush_policy.policy import Policy
from boxpush_training.data.dataset import load_dataset
from ros_harness import Robot, Ros, wait_for
from tiny_model import tiny_model


def padded_yuyv(random):
    patches = random.integers(1, 256, (6, 7, 4), np.uint8).repeat(20, 0).repeat(12, 1)
    return RawImage(120, 160, "yuv422_yuy2", 336, patches.ravel())


def jpeg(random):
    return to_jpeg(random.integers(0, 256, (12, 16, 3), np.uint8).repeat(40, 0).repeat(40, 1))


@pytest.mark.parametrize(
    ("make_image", "message_type"), [(padded_yuyv, msg.Image), (jpeg, msg.CompressedImage)]
)
def test_bag_and_live_topics_give_identical_inputs(tmp_path, monkeypatch, make_image, message_type):
    random = np.random.default_rng(0)
    images = [make_image(random) for _ in range(60)]
    policy = Policy.load(tiny_model(tmp_path / "policy.tflite"))
    received, inputs, fresh = [], [], []
    offer = Pilot.offer

    def spy(pilot, frame, time_s):
        before = getattr(policy, "last_input", None)
        command = offer(pilot, frame, time_s)
        if policy.last_input is not before:
            inputs.append(policy._views["image"]()[0].copy())  # The interpreter's own tensor.
            fresh.append(pilot.began_history)
        received.append((time_s, images[frame.stamp_ns - 1]))
        return command

    monkeypatch.setattr(Pilot, "offer", spy)
    with Ros() as ros:
        robot = Robot(ros, camera=(message_type, "camera/image_raw", 1), camera_hz=1e-3)
        ros.spin(PolicyNode(policy, namespace="/mouse", context=ros.context))
        wait_for(robot.camera.get_subscription_count)
        for number, image in enumerate(images, 1):
            message = message_type(**image._replace(data=bytes(image.data))._asdict())
            message.header.stamp.nanosec = number
            robot.camera.publish(message)
            time.sleep(0.7 if number == 30 else random.uniform(0.02, 0.06))

    with BagWriter(tmp_path / "bag") as bag:
        start_s, end_s = received[0][0], received[-1][0]
        commands = [(t, None) for t in np.arange(start_s - 0.1, end_s + 0.3, 0.05)]
        for time_s, image in sorted(received + commands, key=lambda event: event[0]):
            if image:
                bag.frame(time_s, image)
            else:
                bag.command(time_s, Command(0.1, 0.0))
    dataset = load_dataset([str(tmp_path / "bag")])

    assert 8 <= len(inputs) < len(received) and sum(fresh) >= 2
    assert np.array_equal(dataset.read(np.arange(len(dataset))), inputs)
    assert list(np.diff(dataset.segment, prepend=-1) != 0) == fresh
