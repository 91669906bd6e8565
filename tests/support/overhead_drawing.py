"""The collection arena drawn flat, as from far above: quick, for scenes whose score is known."""

import cv2
import numpy as np

from boxpush_eval.overhead import ROBOT_MARKER_BEHIND_AXLE_M
from boxpush_eval.overhead.markers import marker_cells
from boxpush_eval.video import video_writer

SIDE, PX_A_METRE = 760, 200
CORNERS = [(30, 30), (730, 30), (730, 730), (30, 730)]
CORNER_WORDS = [f"{x},{y}" for x, y in CORNERS]
ORANGE = (245, 125, 25)
BYSTANDER = (-1.2, -1.2)  # A box that is always there, to calibrate on.


def pixel(x, y):
    return round(SIDE / 2 + PX_A_METRE * x), round(SIDE / 2 - PX_A_METRE * y)


def draw(boxes=(), robots=(), cover=None, colour=ORANGE):
    """Boxes are (x, y), robots (marker, x, y, heading), and the cover (x, y, radius)."""
    rgb = np.full((SIDE, SIDE, 3), 240, np.uint8)

    def square(x, y, side_m, paint):
        half_m = side_m / 2
        (left, top), (right, bottom) = pixel(x - half_m, y + half_m), pixel(x + half_m, y - half_m)
        rgb[top:bottom, left:right] = paint

    for side_m, paint in (3.5, (176, 172, 164)), (1, 36), (0.5, 60), (0.24, (245, 215, 40)):
        square(0, 0, side_m, paint)
    for x, y in (BYSTANDER, *boxes):
        square(x, y, 0.08, colour)
    for marker, x, y, heading in robots:
        card = np.pad(marker_cells(marker).repeat(4, 0).repeat(4, 1), 3, constant_values=255)
        centre = complex(x, y) - ROBOT_MARKER_BEHIND_AXLE_M * np.exp(1j * heading)
        scale = 0.1 * PX_A_METRE / 24
        place = cv2.getRotationMatrix2D((14.5, 14.5), np.degrees(heading) - 90, scale)
        place[:, 2] += np.subtract(pixel(centre.real, centre.imag), 14.5)
        cv2.warpAffine(np.dstack([card] * 3), place, (SIDE, SIDE), rgb, 1, cv2.BORDER_TRANSPARENT)
    if cover:
        cv2.circle(rgb, pixel(*cover[:2]), round(cover[2] * PX_A_METRE), (40, 70, 150), -1)
    return rgb


def delivery():
    """Four seconds at 5 frames a second. Robot 7 drives 0.8 m, and its box arrives after 2 s."""
    xs = -0.89 + 0.04 * np.arange(21)
    return [draw([(x, 0.4)], [(7, x - 0.15, 0.4, 0)]) for x in xs]


def write_video(path, frames, fps=5):
    with video_writer(path, (SIDE, SIDE), fps) as write:
        for frame in frames:
            write(frame)
    return path
