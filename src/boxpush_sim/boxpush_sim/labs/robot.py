"""What a robot looks like: the printed parts, its marker, and the Pi Mouse under them."""

from pathlib import Path

import cv2
import numpy as np

from boxpush_core.arena import Floats
from boxpush_core.description import Description
from boxpush_sim.labs import shapes
from boxpush_sim.labs.lab import Paints
from boxpush_sim.labs.shapes import WHEEL_RADIUS_M, Faces, Finish, block, circle, faces, prism

MESHES = Path(__file__).parent / "meshes"  # hardware/export_meshes writes them.

_STL_FACET = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])
_BOARD, _METAL = Finish((30, 105, 65), 0.3), Finish((165, 167, 170), 0.5)
_BLACK, _PAPER = Finish((32, 32, 34)), Finish((238, 238, 234))


def read_mesh(path: Path) -> Floats:
    """The triangles of a binary STL file, in metres."""
    facets = np.fromfile(path, _STL_FACET, offset=84)
    return facets["corners"].astype(np.float64) / 1000


def body(description: Description, paints: Paints) -> Faces:
    pusher = read_mesh(MESHES / "pusher.stl")
    x = pusher[..., 0]
    x[x == x.max()] = description.pusher.plate_x_m + description.pusher.finger_m
    wheel = prism(circle((0, 0), WHEEL_RADIUS_M, 10), (-0.004, 0.004), _BLACK)
    parts = [
        faces(pusher, Finish(paints.pusher, 0.15)),
        faces(read_mesh(MESHES / "mast.stl"), Finish(paints.mast, 0.15)),
        faces(read_mesh(MESHES / "marker_plate.stl"), _PAPER),
        # The rest follows `robot_outline` in hardware/attachments.scad.
        prism(circle((0, 0), 0.064, 12).clip((-1, -0.05), (1, 0.05)), (0.052, 0.0536), _BOARD),
        block((0.026, -0.027, 0.064, 0.027), (0.033, 0.0346), _BOARD),
        block((-0.053, -0.028, 0.032, 0.028), (0.0656, 0.0672), _BOARD),
        block((-0.053, -0.035, 0.026, 0.035), (0.002, 0.045), _METAL),
        block((-0.056, -0.026, -0.036, 0.026), (0.0672, 0.0827), _METAL),
        block((-0.009, -0.0125, -0.007, 0.0125), (0.161, 0.185), _BOARD),
        block((-0.007, -0.005, -0.002, 0.005), (0.166, 0.176), _BLACK),
    ]
    for side in (-1, 1):
        axle_end_m = 0, side * description.tread_m / 2, WHEEL_RADIUS_M
        parts.append(shapes.moved(wheel, axle_end_m, shapes.about(0, np.pi / 2)))
        for x_m in (-0.029, 0.029):
            parts.append(prism(circle((x_m, side * 0.0245), 0.003, 3), (0.045, 0.09), _METAL))
    return np.vstack(parts)


def marker_print(description: Description, robot: int) -> Faces:
    """The black cells of the robot's ArUco marker, whose top edge is forwards."""
    marker = description.marker
    dictionary = cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_100)
    cells, cell_m, z_m = (
        dictionary.generateImageMarker(robot, 6),
        marker.size_m / 6,
        marker.height_m,
    )
    centres_m = (2.5 - np.argwhere(np.equal(cells, 0))) * cell_m - (marker.behind_axle_m, 0)
    square = np.array([(-1, -1), (1, -1), (1, 1), (-1, -1), (1, 1), (-1, 1)]) * cell_m / 2
    return faces(np.insert(centres_m[:, None] + square, 2, z_m + 2e-4, axis=2), _BLACK)
