"""A study with your own bags and real robots, in the place of the simulator."""
