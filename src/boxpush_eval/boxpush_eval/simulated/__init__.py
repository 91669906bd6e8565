"""Fleets in the simulator: one run, its film, and many runs on all cores."""
