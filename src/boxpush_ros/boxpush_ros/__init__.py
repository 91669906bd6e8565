"""What every program that talks to robots needs: nodes, a robot's topics, the fleet client."""

import os

# Noted before any slow import, during which the parent may die.
FIRST_PARENT = os.getppid()
