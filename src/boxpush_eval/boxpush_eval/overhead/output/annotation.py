"""A frame with the scorer's view drawn on it, so that a person can check the count."""

import cv2
import numpy as np

from boxpush_core.arena import Floats
from boxpush_core.images import Pixels
from boxpush_eval.overhead.geometry import landmarks
from boxpush_eval.overhead.geometry.camera_model import at_height
from boxpush_eval.overhead.scorer import Scorer

_MOST_ROWS = 720
_WAITING, _COUNTED, _HIDDEN, _LINES = (255, 255, 255), (60, 255, 90), (255, 80, 255), (0, 220, 255)
_LEGEND = [
    ("not delivered", _WAITING),
    ("delivered", _COUNTED),
    ("hidden, last seen here", _HIDDEN),
]


def annotated(scorer: Scorer, rgb: Pixels) -> Pixels:
    scale = min(1.0, _MOST_ROWS / min(rgb.shape[:2]))
    size = [2 * round(side * scale / 2) for side in rgb.shape[1::-1]]  # H.264 wants even sides.
    canvas: Pixels = np.asarray(cv2.resize(rgb, size))

    def write(text: str, at: tuple[int, int], height: float, colour: tuple[int, ...]) -> None:
        (width, rise), drop = cv2.getTextSize(text, cv2.FONT_HERSHEY_SIMPLEX, height, 1)
        cv2.rectangle(
            canvas, (at[0] - 1, at[1] - rise - 1), (at[0] + width, at[1] + drop), (0,), -1
        )
        cv2.putText(canvas, text, at, cv2.FONT_HERSHEY_SIMPLEX, height, colour, 1, cv2.LINE_AA)

    if view := scorer.view:
        camera = view.plan.camera

        def pixels(points_m: Floats, height_m: float) -> list[tuple[int, int]]:
            shown = camera.project(at_height(np.reshape(points_m, (-1, 2)), height_m)) * scale
            return [(round(x), round(y)) for x, y in shown.tolist()]

        areas = [((0.0, 0.0), scorer.arena.size_m)]
        for area in areas + [(goal.centre_m, goal.size_m) for goal in scorer.arena.goals]:
            line = np.array(pixels(landmarks.outline(landmarks.rectangle(*area), 12), 0))
            cv2.polylines(canvas, [line], True, _LINES, 1, cv2.LINE_AA)
        robots = [robot for robot in scorer.robots if robot.visible]
        places = pixels(np.array([(r.x, r.y) for r in robots]), scorer.setup.marker_height_m)
        for robot, (x, y) in zip(robots, places, strict=True):
            write(str(robot.marker), (x - 6, y + 4), 0.33, _LINES)
        for boxes in view.boxes:
            shown = [box for box in boxes.known if box.fit or box.delivered_s is None]
            places = pixels(np.array([box.centre_m for box in shown]), boxes.kind.size_m[2])
            for box, place in zip(shown, places, strict=True):
                colour = _WAITING if box.delivered_s is None else _COUNTED
                cv2.circle(canvas, place, 9, colour if box.fit else _HIDDEN, 2)
    out_of = "" if scorer.setup.steady else f"/{scorer.boxes}"
    write(f"{scorer.delivered}{out_of} boxes", (10, 32), 0.9, _COUNTED)
    write(f"{scorer.seconds:.1f} s", (10, 62), 0.7, _WAITING)
    for row, (text, colour) in enumerate(_LEGEND):
        write(f"o {text}", (10, 88 + 20 * row), 0.45, colour)
    return canvas
