"""From a JPEG frame to the network's input."""

from pathlib import Path

import numpy as np

from boxpush_core.images import CompressedImage, to_jpeg
from rows import TEN_VGA, VGA, Row, named, scenes
from rows.timing import Race, Step

QUALITY = 90
PI_MOUSE = (384, 216)  # What its camera records, at that quality.


def _ours(files: list[bytes]) -> Step:
    from boxpush_policy.frames import to_input

    frames = [CompressedImage("jpeg", data) for data in files]
    return lambda number: to_input(frames[number % len(frames)])


def _opencv(files: list[bytes]) -> Step:
    import cv2

    from rows.peers import shrink

    frames = [np.frombuffer(data, np.uint8) for data in files]
    return lambda number: cv2.cvtColor(
        shrink(cv2.imdecode(frames[number % len(frames)], cv2.IMREAD_COLOR)), cv2.COLOR_BGR2RGB
    )


def measure(folder: Path) -> list[Row]:
    costs = {}
    with Race(_ours, _opencv, same_pixels=True) as race:
        for size in PI_MOUSE, VGA, TEN_VGA:
            frames = scenes.load(scenes.pictures(folder, size))
            costs[size] = race.run([to_jpeg(frame, QUALITY).data for frame in frames])
    growths = {VGA: costs[TEN_VGA][0].seconds / costs[VGA][0].seconds, PI_MOUSE: None}
    peer = "OpenCV's full `imdecode` and `INTER_AREA`"
    return [
        Row(f"{named(size)} JPEG to input", costs[size][0], peer, costs[size][1], 2, growth)
        for size, growth in growths.items()
    ]
