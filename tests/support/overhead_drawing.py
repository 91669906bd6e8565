"""The arenas drawn from straight above: quick, for scenes whose score is known."""

import cv2
import numpy as np

from boxpush_core.arena import load_arena
from boxpush_core.description import pimouse
from boxpush_eval.overhead.detection.markers import marker_cells
from boxpush_eval.overhead.geometry.landmarks import rectangle
from boxpush_eval.results.video import video_writer

SIDE, PX_A_METRE = 760, 200
CORNERS = [(30, 30), (730, 30), (730, 730), (30, 730)]
CORNER_WORDS = [f"{x},{y}" for x, y in CORNERS]
COLOUR_CORNERS = [(80, 80), (680, 80), (680, 680), (80, 680)]
ORANGE = (245, 125, 25)
BYSTANDER = (-1.2, -1.2)  # A box that is always there, to calibrate on.


def pixel(x, y):
    return round(SIDE / 2 + PX_A_METRE * x), round(SIDE / 2 - PX_A_METRE * y)


def draw(boxes=(), robots=(), cover=None, colour=ORANGE, cover_colour=(40, 70, 150)):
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
        centre = complex(x, y) - pimouse().marker.behind_axle_m * np.exp(1j * heading)
        scale = 0.1 * PX_A_METRE / 24
        place = cv2.getRotationMatrix2D((14.5, 14.5), np.degrees(heading) - 90, scale)
        place[:, 2] += np.subtract(pixel(centre.real, centre.imag), 14.5)
        cv2.warpAffine(np.dstack([card] * 3), place, (SIDE, SIDE), rgb, 1, cv2.BORDER_TRANSPARENT)
    if cover:
        cv2.circle(rgb, pixel(*cover[:2]), round(cover[2] * PX_A_METRE), cover_colour, -1)
    return rgb


def draw_colour(yellow_boxes=(), light=1.0):
    """The colour task from 1.6 m up, so that sides show. `light` falls on the given boxes."""
    arena, rgb = load_arena("colour"), np.full((2 * SIDE, 2 * SIDE, 3), 240, np.uint8)

    def prism(centre_m, size_m, paint):
        corners = rectangle(centre_m, size_m[:2]) * (600, -600)
        foot, top = (SIDE + 0.5 + corners * 1.6 / (1.6 - height_m) for height_m in (0, size_m[2]))
        for points, shade in (np.r_[foot, top], 0.5), (top, 1):
            hull = cv2.convexHull((points * 16).round().astype(np.int32))
            cv2.fillConvexPoly(rgb, hull, np.multiply(paint, shade).tolist(), cv2.LINE_AA, 4)

    prism((0, 0), (*arena.size_m, 0), arena.floor_colour)
    for tower in (goal.tower for goal in arena.goals):
        prism(tower.centre_m, (*tower.size_m, tower.height_m), tower.colours[0])
    red, yellow = arena.boxes
    prism((-0.5, 0), red.size_m, red.colour)
    prism((0.5, -0.3), yellow.size_m, yellow.colour)
    for centre_m in yellow_boxes:
        prism(centre_m, yellow.size_m, np.multiply(yellow.colour, light))
    return cv2.resize(rgb, (SIDE, SIDE), interpolation=cv2.INTER_AREA)


def delivery():
    """Four seconds at 5 frames a second. Robot 7 drives 0.8 m, and its box arrives after 2 s."""
    xs = -0.89 + 0.04 * np.arange(21)
    return [draw([(x, 0.4)], [(7, x - 0.15, 0.4, 0)]) for x in xs]


def write_video(path, frames, fps=5):
    with video_writer(path, (SIDE, SIDE), fps) as write:
        for frame in frames:
            write(frame)
    return path
