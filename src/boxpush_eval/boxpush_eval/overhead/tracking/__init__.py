"""Boxes and robots, followed from frame to frame."""
