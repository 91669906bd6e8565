"""The simulated arena, its cameras and its scripted operators."""

MAX_ROBOTS = 60
