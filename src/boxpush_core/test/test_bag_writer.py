import subprocess
import sys
from pathlib import Path

import cv2
import numpy as np
import pytest
import yaml
from rosbags.highlevel import AnyReader

import sample_bags
from boxpush_core.bag_writer import BagWriter
from boxpush_core.command import Command
from boxpush_core.errors import UserError
from boxpush_core.images import to_jpeg
from boxpush_core.labels.marks import Action, OperatorState, Verdict

VERDICTS = Verdict(Action.SAVE, 2), Verdict(Action.ERASE, 0, 1.5, 4.5)
STATE = OperatorState(2**64 - 1, 9.5, True, 0.25, -1.0, 3, "static", "onboard", VERDICTS)


@pytest.fixture
def path(tmp_path):
    with BagWriter(tmp_path / "démo", "/mouse1/") as bag:
        bag.frame(0.0, sample_bags.image(3))
        bag.frame(0.2, to_jpeg(sample_bags.picture(3)))
        bag.operator(0.25, STATE)
        bag.command(1.5, Command(0.1, 0.2))
    return bag.path


def check(messages):
    assert [(topic, time_ns) for topic, time_ns, _ in messages] == [
        ("/mouse1/camera/image_raw", 0),
        ("/mouse1/camera/image_raw/compressed", 200_000_000),
        ("/mouse1/operator", 250_000_000),
        ("/mouse1/cmd_vel", 1_500_000_000),
    ]
    raw, jpeg, operator, command = (message for *_, message in messages)
    assert bytes(raw.data) == sample_bags.picture(3).tobytes()
    blue, _, red = cv2.imdecode(np.frombuffer(jpeg.data, np.uint8), cv2.IMREAD_COLOR)[-1, 0]
    assert red > 200 > 50 > blue
    assert OperatorState.from_message(operator) == STATE
    assert (command.twist.linear.x, command.twist.angular.z) == (0.1, 0.2)


def test_the_bag_carries_all_that_is_needed_to_read_it(path):
    with AnyReader([path]) as bag:
        check([(c.topic, t, bag.deserialize(data, c.msgtype)) for c, t, data in bag.messages()])


def test_rosbag2_itself_reads_the_bag(path):
    rosbag2_py = pytest.importorskip("rosbag2_py", reason="needs a ROS install with rosbag2")
    from boxpush_msgs.msg import Operator
    from geometry_msgs.msg import TwistStamped
    from rclpy.serialization import deserialize_message
    from sensor_msgs.msg import CompressedImage, Image

    reader = rosbag2_py.SequentialReader()
    reader.open(rosbag2_py.StorageOptions(uri=str(path)), rosbag2_py.ConverterOptions("", ""))
    messages = []
    for kind in (Image, CompressedImage, Operator, TwistStamped):
        topic, data, time_ns = reader.read_next()
        messages.append((topic, time_ns, deserialize_message(data, kind)))
    check(messages)
    assert not reader.has_next()
    assert rosbag2_py.Info().read_metadata(str(path), "mcap").message_count == 4


def test_the_metadata_has_the_real_recorders_keys_and_type_hashes(path, tmp_path):
    ours, real = (
        yaml.safe_load((bag / "metadata.yaml").read_bytes())["rosbag2_bagfile_information"]
        for bag in (path, sample_bags.recorded("mcap_jpeg_stamped", tmp_path))
    )
    assert list(ours) == list(real)
    our_hashes, real_hashes = (
        {t["topic_metadata"]["type_description_hash"] for t in bag["topics_with_message_count"]}
        for bag in (ours, real)
    )
    assert len(our_hashes & real_hashes) == 2  # CompressedImage and TwistStamped


def test_an_existing_bag_is_not_overwritten(path):
    with pytest.raises(UserError, match="already exists"):
        BagWriter(path)


def test_an_exception_still_closes_the_bag(tmp_path):
    with pytest.raises(KeyboardInterrupt), BagWriter(tmp_path / "bag") as bag:
        sample_bags.drive(bag, range(5))
        raise KeyboardInterrupt
    assert sample_bags.read(bag.path)[0].facts.notes == []


def test_a_kill_loses_only_what_came_after_the_last_flush(tmp_path):
    script = f"""
import os, time, sample_bags
bag = sample_bags.BagWriter({str(tmp_path / "bag")!r})
sample_bags.drive(bag, range(10))
time.sleep(1)
sample_bags.drive(bag, range(10, 12), 2.0)
os.kill(os.getpid(), 9)
"""
    result = subprocess.run([sys.executable, "-c", script], cwd=Path(sample_bags.__file__).parent)
    assert result.returncode == -9
    assert sample_bags.rightly_labelled(tmp_path / "bag")[:10] == list(range(10))
