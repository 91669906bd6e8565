"""Bag to samples, beside a rosbags + OpenCV loop that converts only the frames that it needs.

    ./run exec python benchmarks/bag_reading.py [--seconds 30] [--repeats 5] [--json]

The camera is 640x480 at 30 Hz. The bag is in the page cache for both. Our sample cache is empty,
and our time includes writing and syncing it; the peer only keeps its frames in memory. We decode
JPEG on all cores, so compare the CPU time too.
"""

import argparse
import contextlib
import io
import json
import os
import shutil
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from rosbags.rosbag2 import Reader

from boxpush_core.bag_writer import BagWriter
from boxpush_core.command import Command
from boxpush_core.images import RawImage, to_jpeg
from boxpush_core.message_types import IMAGE, TWIST_STAMPED, typestore
from boxpush_core.tables import table
from boxpush_training.dataset import load_dataset

CAMERA_HZ = 30


def write_bag(path: Path, seconds: int, jpeg: bool) -> None:
    """Smooth shapes and sensor noise, which give JPEGs of a real camera's size."""
    random = np.random.default_rng(0)
    images = []
    for _ in range(7):
        shapes = cv2.resize(random.uniform(0, 255, (12, 16, 3)), (640, 480))
        pixels = (shapes + random.normal(0, 4, (480, 640, 1))).clip(0, 255).astype(np.uint8)
        images.append(to_jpeg(pixels, quality=80) if jpeg else RawImage.from_rgb(pixels))
    with BagWriter(path) as bag:
        for tick in range(60 * seconds):
            if tick % 2 == 0:
                bag.frame(tick / 60, images[tick % len(images)])
            if tick % 3 == 0:
                bag.command(tick / 60, Command(0.1, tick % 7))


def peer(path: Path, jpeg_mode: int) -> np.ndarray:
    store = typestore()
    frames, commands, seen = [], [], 0
    with Reader(path) as reader:
        for connection, time_ns, data in reader.messages():
            if connection.msgtype == TWIST_STAMPED:
                twist = store.deserialize_cdr(data, TWIST_STAMPED).twist
                commands.append((time_ns, twist.linear.x, twist.angular.z))
                continue
            seen += 1
            if seen % (CAMERA_HZ // 5) != 1:
                continue
            image = store.deserialize_cdr(data, connection.msgtype)
            if connection.msgtype == IMAGE:
                pixels = image.data.reshape(image.height, image.width, 3)
                frames.append(cv2.resize(pixels, (96, 72), interpolation=cv2.INTER_AREA))
            else:
                pixels = cv2.imdecode(image.data, jpeg_mode)
                small = cv2.resize(pixels, (96, 72), interpolation=cv2.INTER_AREA)
                frames.append(cv2.cvtColor(small, cv2.COLOR_BGR2RGB))
    return np.stack(frames)


def measure(folder: Path, seconds: int, repeats: int, jpeg: bool) -> list[dict[str, Any]]:
    bag, cache = folder / "bag", folder / "cache"
    os.environ["BOXPUSH_CACHE"] = str(cache)
    write_bag(bag, seconds, jpeg)
    readers: dict[str, Callable[[], Any]] = {
        "boxpush": lambda: load_dataset([str(bag)]),
        "rosbags + OpenCV": lambda: peer(bag, cv2.IMREAD_COLOR),
    }
    if jpeg:
        readers["the same, half-size decoding"] = lambda: peer(bag, cv2.IMREAD_REDUCED_COLOR_2)
    ours = readers["boxpush"]().read(np.arange(5 * seconds))
    difference = np.abs(ours.astype(int) - readers["rosbags + OpenCV"]()).mean()
    assert difference < 1.5, "the two do not give the same frames"

    times: dict[str, list[tuple[float, float]]] = {name: [] for name in readers}
    for _ in range(repeats):
        shutil.rmtree(cache)
        for name, reader in readers.items():
            wall_s, cpu_s = time.perf_counter(), time.process_time()
            reader()
            times[name].append((time.perf_counter() - wall_s, time.process_time() - cpu_s))
    return [
        {
            "frames": "JPEG" if jpeg else "raw",
            "reader": name,
            "ms_per_sample": 1e3 * statistics.median(wall for wall, _ in runs) / len(ours),
            "cpu_ms_per_sample": 1e3 * statistics.median(cpu for _, cpu in runs) / len(ours),
        }
        for name, runs in times.items()
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seconds", type=int, default=30, help="the length of the bags")
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    rows = []
    for jpeg in (False, True):
        with tempfile.TemporaryDirectory() as folder, contextlib.redirect_stderr(io.StringIO()):
            own = measure(Path(folder), options.seconds, options.repeats, jpeg)
        rows += [
            {**row, "times_ours": row["ms_per_sample"] / own[0]["ms_per_sample"]} for row in own
        ]
    cells = [[f"{v:.2f}" if isinstance(v, float) else v for v in row.values()] for row in rows]
    print(json.dumps(rows) if options.json else table(list(rows[0]), cells))


if __name__ == "__main__":
    main()
