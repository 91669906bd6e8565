"""The comparison of runs, real or simulated."""
