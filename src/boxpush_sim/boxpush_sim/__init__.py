"""The simulated arena, its cameras and its scripted operators."""

MAX_ROBOTS = 60
RULES = ("plain", "traffic")  # That a scripted operator follows.
