"""Measuring a robot's camera and base against the arena. Only `link` needs ROS."""

MAINS_HZ = (50, 60)
# The test drive goes backwards, since the hole is in front. The camera is read after each leg.
SPEED_M_S, LEG_S, LEGS = -0.1, 2.0, 2
DRIVE_M = abs(SPEED_M_S) * LEG_S * LEGS
