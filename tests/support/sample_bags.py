"""Bags whose right labels can be read off their frames.

Frame i is red on the left and blue on the right, under a band of grey level 5 i. While it is the
newest, the command is `command_of(i)`. recorded_bags.tar.xz holds such bags from the real
`ros2 bag record` (rosbag2 0.26.5), with the camera at 5 Hz and commands at 20 Hz.
"""

import tarfile
from pathlib import Path

import numpy as np

from boxpush_core.bag_writer import BagWriter
from boxpush_core.bags import message_types as types
from boxpush_core.bags.bag import find_bags
from boxpush_core.bags.recording import read_recording
from boxpush_core.bags.topics import TopicChoice
from boxpush_core.command import Command
from boxpush_core.images import RawImage
from boxpush_core.labels.marks import OperatorState


def recorded(name, folder):
    """A copy, in `folder`, of one bag from the real recorder."""
    with tarfile.open(Path(__file__).with_name("recorded_bags.tar.xz")) as archive:
        members = [member for member in archive if Path(member.name).parts[0] == name]
        archive.extractall(folder, members, filter="data")
    return folder / name


def picture(number, width=16, height=12):
    pixels = np.zeros((height, width, 3), np.uint8)
    pixels[:, : width // 2, 0] = pixels[:, width // 2 :, 2] = 255
    pixels[: height // 3] = 5 * number % 255
    return pixels


def image(number):
    return RawImage.from_rgb(picture(number))


def numbers_of(frames):
    return (frames[:, 1].mean(axis=(1, 2)) / 5).round().astype(int).tolist()


def command_of(number):
    return Command(0.005 * number, -0.01 * number)


def twist(command):
    new = types.typestore().types
    vector = new["geometry_msgs/msg/Vector3"]
    return new[types.TWIST](vector(command.linear, 0.0, 0.0), vector(0.0, 0.0, command.angular))


def drive(bag, numbers, start_s=0.0, command=command_of):
    """Writes 5 frames a second and `cmd_vel`."""
    for step, number in enumerate(numbers):
        bag.frame(start_s + step / 5, image(number))
        for delay_s in (0.015, 0.065, 0.115, 0.165):
            bag.command(start_s + step / 5 + delay_s, command(number))


def plain_bag(path, numbers=range(1, 11), command=command_of):
    with BagWriter(path) as bag:
        drive(bag, numbers, command=command)
    return path


def marked_bag(path, steps):
    """Frame i + 1 with the operator's state `steps[i]`: the fields that differ from driving."""
    with BagWriter(path) as bag:
        for step, fields in enumerate(steps):
            bag.frame(step / 5, image(step + 1))
            for time_s in (step / 5 + 0.05, step / 5 + 0.15):
                state = OperatorState(1, 100 + time_s, True, *command_of(step + 1))
                bag.operator(time_s, state._replace(**fields))
    return path


def read(path, **choice):
    """The recording, and the number on each of its raw RGB frames."""
    numbers = []
    (bag,) = find_bags(path)
    recording = read_recording(
        bag, TopicChoice(**choice), 5.0, lambda message: int(message.data[0]) // 5, numbers.append
    )
    return recording, np.array(numbers)


def rightly_labelled(path, **choice):
    """The numbers of the samples, after checking the label of each."""
    recording, numbers = read(path, **choice)
    samples = numbers[recording.labels.is_sample].tolist()
    expected = np.reshape([command_of(number) for number in samples], (-1, 2))
    np.testing.assert_allclose(recording.labels.actions[recording.labels.is_sample], expected, 1e-6)
    return samples


def snapshot(folder):
    """Equal only if nothing in the folder was written, made or removed."""
    paths = [folder, *folder.rglob("*")]
    return {path: (path.stat().st_ctime_ns, path.is_file() and path.read_bytes()) for path in paths}
