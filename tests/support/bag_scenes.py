"""Bags in which something went wrong, written from a list of events in any order.

hard_bags.tar.xz holds seven more, each with 12 s of a moving view and a plain `cmd_vel`.
"""

import tarfile
from collections import Counter
from pathlib import Path

import numpy as np

from boxpush_core.bag_writer import BagWriter
from boxpush_core.bags import message_types as types
from boxpush_core.bags.bag import find_bags
from boxpush_core.bags.recording import read_recording
from boxpush_core.bags.topics import TopicChoice
from boxpush_core.labels.fates import Fate
from boxpush_core.labels.marks import OperatorState

START_S = 1_800_000_000.0
FORWARD, ZERO = (0.2, 0.3), (0.0, 0.0)
_WIDTH, _HEIGHT = 48, 36
_WALL = np.random.default_rng(0).integers(40, 220, (6, 4000, 3), np.uint8).repeat(6, 0).repeat(6, 1)


def hard_bag(name, folder):
    with tarfile.open(Path(__file__).with_name("hard_bags.tar.xz")) as archive:
        members = [member for member in archive if Path(member.name).parts[0] == name]
        archive.extractall(folder, members, filter="data")
    return folder / name


def new(type_name, *fields):
    return types.typestore().types[type_name](*fields)


def stamp(time_s):
    return new("builtin_interfaces/msg/Time", *divmod(round(time_s * 1e9), 10**9))


def view(travelled_s, noise=None):
    """What a robot sees after so long on the move."""
    left = round(travelled_s * 20)
    pixels = _WALL[:, left : left + _WIDTH]
    return pixels + noise.integers(0, 3, pixels.shape, np.uint8) if noise else pixels


def frame(time_s, pixels, stamp_s=0.0):
    header = new("std_msgs/msg/Header", stamp(stamp_s), "")
    image = new(types.IMAGE, header, _HEIGHT, _WIDTH, "rgb8", 0, 3 * _WIDTH, pixels.ravel())
    return time_s, "camera/image_raw", image


def camera(until_s, travelled=lambda time_s: time_s):
    noise = np.random.default_rng(1)
    return [frame(t, view(travelled(t), noise)) for t in np.arange(0, until_s - 0.01, 0.2)]


def twist(time_s, command, sideways=0.0, topic="cmd_vel", stamp_s=None, frame_id=""):
    vector = "geometry_msgs/msg/Vector3"
    linear, angular = new(vector, command[0], sideways, 0.0), new(vector, 0.0, 0.0, command[1])
    message = new(types.TWIST, linear, angular)
    if stamp_s is not None:
        header = new("std_msgs/msg/Header", stamp(stamp_s), frame_id)
        message = new(types.TWIST_STAMPED, header, message)
    return time_s, topic, message


def beats(until_s, from_s=0.0, rate_hz=20):
    return np.arange(from_s + 0.01, until_s, 1 / rate_hz).tolist()


def sender(times_s, command=lambda _: FORWARD, **options):
    return [twist(time_s, command(time_s), **options) for time_s in times_s]


def operator(times_s, command=lambda _: FORWARD):
    states = [(t, OperatorState(1, 50 + t, True, *command(t))) for t in times_s]
    return [(t, "operator", new(types.OPERATOR, *state[:-1], [])) for t, state in states]


def read_events(folder, events):
    """The recording of a bag of these (time, topic, message)."""
    with BagWriter(folder / "bag") as writer:
        for time_s, topic, message in sorted(events, key=lambda event: event[0]):
            writer.write(START_S + time_s, topic, message)
    (bag,) = find_bags(writer.path)
    return read_recording(
        bag, TopicChoice(), 5.0, lambda image: image.data.reshape(_HEIGHT, _WIDTH, 3)
    )


def fates(recording):
    return Counter(Fate(fate).name.lower() for fate in recording.labels.fate)


def samples(recording):
    """Their times and their labels."""
    kept = recording.labels.is_sample
    return recording.frames_s[kept], recording.labels.actions[kept]
