"""From a raw frame in each encoding to the network's input."""

import dataclasses
import itertools
from pathlib import Path
from typing import Any

import numpy as np

from boxpush_core.images import RawImage
from rows import TEN_VGA, VGA, Row, named, scenes
from rows.timing import Race, Step

# OpenCV has a faster path for whole multiples of the input, such as 384x216 and 2304x1296.
SIZES = (320, 240), (384, 216), VGA, (800, 600), (1456, 1088), (2304, 1296)
_PACKED = {"rgb8": [0, 1, 2], "bgr8": [2, 1, 0], "rgba8": [0, 1, 2, 0], "bgra8": [2, 1, 0, 0]}
ENCODINGS = *_PACKED, "yuyv", "uyvy", "nv12", "nv21", "nv24", "mono8", "mono16"

# BT.601 with limited range.
_TO_RGB = np.array([[1.164, 0, 1.596], [1.164, -0.392, -0.813], [1.164, 2.017, 0]], np.float32)
_YUV_ZERO = np.array([16, 128, 128], np.float32)


def _write_frame(path: Path, rgb: Any, encoding: str) -> tuple[int, int]:
    """Returns its height and width."""
    import cv2

    if encoding in _PACKED:
        planes = [rgb[..., _PACKED[encoding]]]
    elif encoding.startswith("mono"):
        planes = [rgb[..., [1] if encoding == "mono8" else [1, 1]]]
    else:
        y, u, v = cv2.split(cv2.transform(rgb, np.c_[np.linalg.inv(_TO_RGB), _YUV_ZERO]))
        planes = {
            "yuyv": lambda: [np.dstack([y[:, ::2], u[:, ::2], y[:, 1::2], v[:, ::2]])],
            "uyvy": lambda: [np.dstack([u[:, ::2], y[:, ::2], v[:, ::2], y[:, 1::2]])],
            "nv12": lambda: [y, np.dstack([u[::2, ::2], v[::2, ::2]])],
            "nv21": lambda: [y, np.dstack([v[::2, ::2], u[::2, ::2]])],
            "nv24": lambda: [y, np.dstack([u, v])],
        }[encoding]()
    path.write_bytes(b"".join(np.ascontiguousarray(plane) for plane in planes))
    return rgb.shape[:2]


def _ours(path: Path, encoding: str, height: int, width: int) -> Step:
    from boxpush_policy.frames import to_input

    data = np.fromfile(path, np.uint8)
    step = width if encoding.startswith("nv") else len(data) // height
    frame = RawImage(height, width, encoding, step, data)
    return lambda _: to_input(frame)


def _opencv(path: Path, encoding: str, height: int, width: int) -> Step:
    """Shrinks first wherever it can, which leaves few pixels for the colour conversion."""
    import cv2

    from rows.peers import shrink

    data = np.fromfile(path, np.uint8)
    if encoding.startswith("nv"):
        luma, chroma = np.split(data, [height * width])
        luma = luma.reshape(height, width)
        chroma = chroma.reshape(-1, width if encoding == "nv24" else width // 2, 2)
        order = [0, 2, 1] if encoding == "nv21" else [0, 1, 2]
        matrix = np.c_[_TO_RGB[:, order], -_TO_RGB @ _YUV_ZERO]
        return lambda _: cv2.transform(cv2.merge([shrink(luma), shrink(chroma)]), matrix)
    pixels = data.reshape(height, width, -1)
    if encoding == "rgb8":
        return lambda _: shrink(pixels)
    if encoding in ("yuyv", "uyvy"):
        code = getattr(cv2, f"COLOR_YUV2RGB_{encoding.upper()}")
        return lambda _: shrink(cv2.cvtColor(pixels, code))
    if encoding == "mono16":
        deep = pixels.view(np.uint16)
        return lambda _: cv2.cvtColor(
            cv2.convertScaleAbs(shrink(deep), alpha=1 / 257), cv2.COLOR_GRAY2RGB
        )
    code = getattr(cv2, f"COLOR_{'GRAY' if encoding == 'mono8' else encoding[:-1].upper()}2RGB")
    return lambda _: cv2.cvtColor(shrink(pixels), code)


def measure(folder: Path) -> list[Row]:
    cells, path = {}, folder / "frame"
    cases = [*itertools.product(SIZES, ENCODINGS), (TEN_VGA, "rgb8")]
    with Race(_ours, _opencv, same_pixels=True) as race:
        for size, encoding in cases:
            shape = _write_frame(path, scenes.load(scenes.pictures(folder, size))[0], encoding)
            ours, theirs = race.run(path, encoding, *shape, rounds=4, turn_s=0.01)
            work = f"{named(size)} `{encoding}` frame to input"
            peer, target = "OpenCV's `cvtColor` and `INTER_AREA`", 8 if size == VGA else 4
            cell = encoding, named(size)
            cells[size, encoding] = Row(work, ours, peer, theirs, target, cell=cell)
    growth = cells.pop((TEN_VGA, "rgb8")).ours.seconds / cells[VGA, "rgb8"].ours.seconds

    def worst(rows: Any, among: str) -> Row:
        row = min(rows, key=lambda row: row.ratio)
        return dataclasses.replace(row, work=f"{row.work}, the worst {among}", cell=None)

    return [
        dataclasses.replace(cells[VGA, "rgb8"], growth=growth, cell=None),
        worst((cells[VGA, encoding] for encoding in ENCODINGS), "at that size"),
        worst(cells.values(), "of all"),
        *cells.values(),
    ]
