"""The simulated world: where things stand, how they move, and how they look."""
