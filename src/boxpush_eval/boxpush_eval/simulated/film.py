"""The video of a simulated run: the arena from above, the score, and what three robots see."""

import contextlib
from collections.abc import Callable, Iterator
from pathlib import Path

import cv2
import numpy as np

from boxpush_core.command import CONTROL_RATE_HZ
from boxpush_core.images import Pixels
from boxpush_eval.results.video import video_writer
from boxpush_sim.simulation import Simulation

SPEED = 4
_ARENA_PX = 560
_VIEW_PX = (192, 120)
_MARGIN_PX = 12
_SIZE = (_ARENA_PX + _VIEW_PX[0] + 2 * _MARGIN_PX, _ARENA_PX)


def picture(simulation: Simulation) -> Pixels:
    canvas = np.full((_SIZE[1], _SIZE[0], 3), 32, np.uint8)
    canvas[:, :_ARENA_PX] = simulation.top_view(_ARENA_PX)
    left = _ARENA_PX + _MARGIN_PX

    def write(text: str, y: int, scale: float, grey: int) -> None:
        font = cv2.FONT_HERSHEY_SIMPLEX
        cv2.putText(canvas, text, (left, y), font, scale, (grey,) * 3, 1, cv2.LINE_AA)

    out_of = "" if simulation.steady else f"/{simulation.arena.box_count}"
    write(f"{simulation.delivered}{out_of} boxes", 38, 0.85, 255)
    write(f"{simulation.time_s:.0f} s, at {SPEED}x speed", 66, 0.5, 200)
    write(f"robots: {simulation.robots}, lost: {simulation.lost.sum()}", 88, 0.5, 200)
    width, height = _VIEW_PX
    for robot in range(min(3, simulation.robots)):
        top = 132 + robot * (height + 28)
        write(f"robot {robot}'s camera", top - 6, 0.42, 160)
        view = cv2.resize(simulation.pixels(robot), _VIEW_PX)
        canvas[top : top + height, left : left + width] = view
    return canvas


@contextlib.contextmanager
def filming(path: Path | None, simulation: Simulation) -> Iterator[Callable[[], None]]:
    """Yields the function to call after every step. With no path, it does nothing."""
    if path is None:
        yield lambda: None
        return
    with video_writer(path, _SIZE, SPEED * CONTROL_RATE_HZ) as write:
        write(picture(simulation))
        yield lambda: write(picture(simulation))
