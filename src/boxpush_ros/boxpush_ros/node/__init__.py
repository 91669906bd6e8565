"""How a node is set up, given its parameters, run and ended."""
