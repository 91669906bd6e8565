"""Whether a robot, its computer and its camera are fit to drive."""
