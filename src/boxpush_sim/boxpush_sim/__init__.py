"""The simulated arena, its cameras and its scripted operators."""
