"""From a bag to samples. Our cache is empty, and our time includes writing and syncing it."""

import contextlib
import io
import os
import shutil
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from boxpush_core.command import CONTROL_RATE_HZ, Command
from boxpush_core.images import RawImage, to_jpeg
from rows import VGA, Row, named, scenes
from rows.jpeg import QUALITY
from rows.timing import Race, Step

CAMERA_HZ, COMMAND_HZ = 30, 20
SECONDS = {"raw": 40, "JPEG": 200}  # 1.1 and 0.3 GB.
_COMPARED = 5


def _write_bag(path: Path, frames: list[Any], seconds: int) -> None:
    from boxpush_core.bag_writer import BagWriter

    ticks_hz = np.lcm(CAMERA_HZ, COMMAND_HZ)
    with BagWriter(path) as bag:
        for tick in range(ticks_hz * seconds):
            if tick % (ticks_hz // CAMERA_HZ) == 0:
                bag.frame(tick / ticks_hz, frames[tick * CAMERA_HZ // ticks_hz % len(frames)])
            if tick % (ticks_hz // COMMAND_HZ) == 0:
                bag.command(tick / ticks_hz, Command(0.1, tick % 7))
    os.sync()  # Now, and not while we are timed.


def _ours(bag: Path) -> Step:
    from boxpush_training.data.dataset import load_dataset

    def read(number: int) -> Any:
        os.environ["BOXPUSH_CACHE"] = f"{bag.parent}/cache-{number}"
        with contextlib.redirect_stderr(io.StringIO()):
            return load_dataset([str(bag)]).read(range(_COMPARED))

    return read


def _loop(half_size: bool, bag: Path) -> Step:
    import cv2
    from rosbags.rosbag2 import Reader

    from boxpush_core.bags.message_types import IMAGE, TWIST_STAMPED, typestore
    from rows.peers import shrink

    store, mode = typestore(), cv2.IMREAD_REDUCED_COLOR_2 if half_size else cv2.IMREAD_COLOR

    def read(_: int) -> Any:
        frames, commands, seen = [], [], 0
        with Reader(bag) as reader:
            for connection, time_ns, data in reader.messages():
                if connection.msgtype == TWIST_STAMPED:
                    twist = store.deserialize_cdr(data, TWIST_STAMPED).twist
                    commands.append((time_ns, twist.linear.x, twist.angular.z))
                    continue
                seen += 1
                if seen % (CAMERA_HZ // CONTROL_RATE_HZ) != 1:
                    continue
                image = store.deserialize_cdr(data, connection.msgtype)
                if connection.msgtype == IMAGE:
                    frames.append(shrink(image.data.reshape(image.height, image.width, 3)))
                else:
                    small = shrink(cv2.imdecode(image.data, mode))
                    frames.append(cv2.cvtColor(small, cv2.COLOR_BGR2RGB))
        return np.stack(frames[:_COMPARED])

    return read


def measure(folder: Path) -> list[Row]:
    rows, loop = [], "a `rosbags` and OpenCV loop over the needed frames"
    # An odd number, so that the frames taken go through all of them.
    pictures = scenes.load(scenes.pictures(folder, VGA))[:13]
    for kind, encode in ("raw", RawImage.from_rgb), ("JPEG", partial(to_jpeg, quality=QUALITY)):
        peers = {loop: partial(_loop, False)}
        if kind == "JPEG":
            peers["the same loop, decoding at half size"] = partial(_loop, True)
        costs, seconds = [], SECONDS[kind]
        with Race(_ours, *peers.values(), same_pixels=True) as race:
            for length_s in seconds // 10, seconds:
                _write_bag(folder / "bags/bag", list(map(encode, pictures)), length_s)
                costs.append(race.run(folder / "bags/bag", rounds=3, turn_s=0.2))
                shutil.rmtree(folder / "bags")
        (short, *_), (ours, *theirs) = costs
        work = f"bag to samples, {seconds} s of {kind} {named(VGA)} at {CAMERA_HZ} Hz"
        for peer, its in zip(peers, theirs, strict=True):
            rows.append(Row(work, ours, peer, its, 2, ours.seconds / short.seconds))
    return rows
