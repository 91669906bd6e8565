"""The simulated Raspberry Pi Mouse. Its frame: x forwards and y left, from the axle's middle."""

import math

from boxpush_core.command import Limits

WIDTH_M = 0.14
TREAD_M = 0.0925
MASS_KG = 0.8  # With its camera and pusher.
TOP_SPEEDS = Limits(0.5, 2 * math.pi)

# The pusher: a plate across the front, with a finger at each end.
PLATE_X_M = 0.065
FINGER_M = 0.05
MAX_FINGER_M = 0.06  # Longer ones would outgrow the room that a layout leaves round a robot.
FINGER_GAP_M = 0.124
FINGER_WIDTH_M = (WIDTH_M - FINGER_GAP_M) / 2

# Above the axle, and high enough to see over a pushed box.
CAMERA_HEIGHT_M = 0.17
CAMERA_TILT_DEG = 18.0
FIELD_OF_VIEW_DEG = (102.0, 67.0)  # Camera Module 3 Wide.
